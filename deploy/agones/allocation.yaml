# Finds a server for one match: one in use that has space, or else an empty one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: { agones.dev/fleet: hitstop }
      gameServerState: Allocated
      counters:
        # An allocated server with no room is about to shut down. The margin covers players who are still on their way.
        rooms: { minCount: 1, minAvailable: 10 }
    - matchLabels: { agones.dev/fleet: hitstop }
      gameServerState: Ready
