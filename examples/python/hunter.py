"""Joins a world through the event API, walks to the nearest monster and kills it.

Usage: python hunter.py [URL [TOKEN]]
It needs hitstop_pb2.py, which docs/gateways.md says how to generate.
"""

import math
import struct
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

import hitstop_pb2 as pb
from google.protobuf.message import Message
from websockets.sync.client import ClientConnection, connect

REACH_M = 1.8
THINK_EVERY_S = 0.1


@dataclass
class Track:
    """A character's last movement, which goes on until the server says otherwise."""

    position: pb.Vec3
    velocity: pb.Vec3
    since: float = field(default_factory=time.monotonic)

    def now(self) -> tuple[float, float]:
        age = time.monotonic() - self.since
        return self.position.x + self.velocity.x * age, self.position.z + self.velocity.z * age


class Hunter:
    def __init__(self, socket: ClientConnection, token: str) -> None:
        self.socket = socket
        self.send(pb.C_JOIN_REQ, pb.C_JoinReq(token=token, mode="world"))
        ack = pb.S_JoinAck.FromString(socket.recv(decode=False)[2:])
        if not ack.success:
            sys.exit(f"refused: {ack.message}")
        self.id = ack.you.id
        self.me = Track(ack.you.position, ack.you.velocity)
        monsters = (it for it in ack.characters if it.type == pb.ENTITY_TYPE_MONSTER)
        self.monsters = {it.id: Track(it.position, it.velocity) for it in monsters}
        self.sequence = 0
        self.next_step = 1
        self.has_killed = False

    def send(self, message_id: int, message: Message) -> None:
        self.socket.send(struct.pack("<H", message_id) + message.SerializeToString())

    def hear(self, frame: bytes) -> None:
        body = frame[2:]
        match int.from_bytes(frame[:2], "little"):
            case pb.S_SPAWN_MONSTER:
                monster = pb.S_SpawnMonster.FromString(body).monster
                self.monsters[monster.id] = Track(monster.position, monster.velocity)
            case pb.S_DESPAWN_MONSTER:
                del self.monsters[pb.S_DespawnMonster.FromString(body).id]
            case pb.S_MONSTER_MOVE_NOTIFY:
                move = pb.S_MonsterMoveNotify.FromString(body)
                self.monsters[move.id] = Track(move.position, move.velocity)
            case pb.S_ACTION_NOTIFY if (action := pb.S_ActionNotify.FromString(body)).id == self.id:
                self.me = Track(action.position, action.velocity)
                if action.state != pb.STATE_ATTACKING:
                    self.next_step = 1
            case pb.S_ATTACK_NOTIFY if (attack := pb.S_AttackNotify.FromString(body)).attacker_id == self.id:
                self.next_step = attack.combo_step + 1
            case pb.S_ENTITY_HP_CHANGED if (hp := pb.S_EntityHpChanged.FromString(body)).attacker_id == self.id:
                print(f"{'killed' if hp.dead else 'hit'} monster {hp.entity_id}: {hp.current_hp}/{hp.max_hp}")
                self.has_killed |= hp.dead

    def think(self) -> None:
        if not self.monsters:
            return
        here = self.me.now()
        there = min((it.now() for it in self.monsters.values()), key=lambda at: math.dist(here, at))
        way = pb.Vec3(x=there[0] - here[0], z=there[1] - here[1])
        if math.dist(here, there) > REACH_M:
            self.send(pb.C_ACTION_REQ, pb.C_ActionReq(action=pb.ACTION_MOVE, direction=way))
            return
        # The server refuses a step that comes too soon, so asking again does no harm.
        self.sequence += 1
        self.send(pb.C_ACTION_REQ, pb.C_ActionReq(action=pb.ACTION_STOP))
        self.send(pb.C_ATTACK_REQ, pb.C_AttackReq(attack_sequence=self.sequence, combo_step=self.next_step, facing=way))


def main(url: str = "ws://127.0.0.1:7777/ws", token: str = "") -> None:
    with connect(url, proxy=None) as socket:
        hunter = Hunter(socket, token)
        while not hunter.has_killed:
            hunter.think()
            deadline = time.monotonic() + THINK_EVERY_S
            with suppress(TimeoutError):
                while (left := deadline - time.monotonic()) > 0:
                    hunter.hear(socket.recv(left, decode=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
