apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: hitstop
spec:
  replicas: 2
  template:
    spec:
      ports:
        # Joining is over TCP and the game over UDP, on one port number.
        - name: game
          portPolicy: Dynamic
          protocol: TCPUDP
          containerPort: 7777
      counters:
        rooms: { count: 0, capacity: 100 }
        players: { count: 0, capacity: 800 }
      template:
        spec:
          # Longer than the drain, so that running matches can end.
          terminationGracePeriodSeconds: 320
          containers:
            - name: hitstop
              image: hitstop:latest
              imagePullPolicy: IfNotPresent
              args: [serve, --agones, --max-rooms=100, --max-clients=800, --drain-seconds=300, --workers=1]
              env:
                - name: HITSTOP_JOIN_KEY
                  valueFrom:
                    secretKeyRef: { name: hitstop, key: join-key }
              resources:
                requests: { cpu: "1", memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
