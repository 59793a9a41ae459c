"""Walks, jumps and attacks over plain UDP. Start `hitstop serve --mode world --plain-udp 9876` first.

Usage: python plain.py [PORT]
"""

import socket
import struct
import sys

ENTITY = 1
JUMP, ATTACK = 1 << 4, 1 << 7
STATES = ["idle", "dashing", "in hitstun", "sliding", "attacking", "air-dodging"]
INPUT = struct.Struct("<QIffBB")
OUTPUT = struct.Struct("<QII3f3fBBH")

with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
    server.connect(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 9876))
    server.settimeout(5)
    for tick in range(90):
        move_x = 0.5 if tick < 20 else 0.0
        flags = {20: JUMP, 60: ATTACK}.get(tick, 0)
        server.send(INPUT.pack(ENTITY, tick, move_x, 0.0, flags, 0))
        # Each server tick brings one datagram for each character in view. Our own sets the pace.
        entity = None
        while entity != ENTITY:
            entity, played, _, x, y, z, _, _, _, state, grounded, _ = OUTPUT.unpack(server.recv(64))
        print(f"tick {played}: at {x:.2f} {y:.2f} {z:.2f}, {STATES[state]}{'' if grounded else ', in the air'}")
