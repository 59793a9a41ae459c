"""Loads a real server over loopback, and judges it by its metrics.

Without --monsters the clients play duels. With it they share one zone. They are bots that each run a full Session, or
with --gateway, those of the server's example `guests`.
"""

import argparse
import json
import math
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

# The replication benchmark has 18, at which a thousand Sessions need most of two cores for themselves.
SQUARE_METRES_EACH = 100
JOIN_PATIENCE_S = 120


def write_zone(pack: Path, clients: int, monsters: int, square_metres: float) -> None:
    shutil.copytree(Path(__file__).parent.parent / "crates/hitstop-pack/default", pack)
    side = math.sqrt((clients + monsters) * square_metres)
    steps = [side * ((step + 0.5) / 32 - 0.5) for step in range(32)]
    herd = f"at = [0, 0, 0], count = {monsters // 2}, patrol = [[3, 0, 0]]"
    (pack / "arenas/load.toml").write_text(f"""
        modes = "world"
        floor.size = [{side + 40}, {side + 40}]
        spawns = {[[x, 0, z] for x in steps for z in steps]}
        monsters = [
            {{ character = "golem", spread = [{side}, {side}], {herd} }},
            {{ character = "spitter", spread = [{side - 5}, {side - 5}], {herd} }},
        ]""")


def sample(address: str, pid: int) -> dict[str, float]:
    """The server's metrics, its memory and its CPU time."""
    connection = HTTPConnection(address)
    connection.request("GET", "/metrics")
    lines = (line.rsplit(" ", 1) for line in connection.getresponse().read().decode().splitlines() if line[0] != "#")
    stat = Path(f"/proc/{pid}/stat").read_text().split()
    return {name.removeprefix("hitstop_"): float(value) for name, value in lines} | {
        "megabytes": int(stat[23]) * resource.getpagesize() / 1e6,
        "cpu_s": (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK"),
    }


def judge(idle_megabytes: float, samples: list[dict[str, float]], tally: dict[str, float], clients: int) -> bool:
    first, early, last = samples[0], samples[len(samples) // 3], samples[-1]
    spent = {name: last[name] - first[name] for name in first}
    late_ticks = spent["late_ticks_total"] / spent["ticks_total"]
    late_inputs = spent["late_inputs_total"] / max(spent["inputs_total"], 1)
    disconnects = (
        tally.get("disconnects", 0) + last["disconnects_total"] + clients - min(it["players"] for it in samples)
    )
    desyncs = tally.get("desyncs", 0) + last["desyncs_total"]
    checks = {
        f"{tally['clients_that_hit']} of {clients} clients hit": tally["clients_that_hit"] == clients,
        f"{disconnects:.0f} disconnects": disconnects == 0,
        f"{desyncs:.0f} desyncs": desyncs == 0,
        f"{late_ticks:.2%} of ticks late": late_ticks <= 0.01,
        f"{late_inputs:.2%} of inputs late": late_inputs < 0.01,
        f"{early['megabytes']:.0f} MB after a third, {last['megabytes']:.0f} MB at the end": (
            last["megabytes"] <= early["megabytes"] * 1.1
        ),
    }
    client_ticks = spent["ticks_total"] / last["rooms"] * clients
    print(
        f"{last['rooms']:.0f} rooms: {spent['cpu_s'] / (len(samples) - 1):.1%} of a core,",
        f"{spent['cpu_s'] / client_ticks * 1e6:.1f} µs per client and tick,",
        f"{(last['megabytes'] - idle_megabytes) / clients * 1e3:.0f} kB per client",
    )
    for text, holds in checks.items():
        print("ok    " if holds else "FAILED", text)
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hitstop", type=Path)
    parser.add_argument("--gateway", choices=["websocket", "plain"])
    parser.add_argument("--clients", type=int, required=True)
    parser.add_argument("--monsters", type=int, default=0)
    parser.add_argument("--square-metres", type=float, default=SQUARE_METRES_EACH, help="for each character")
    parser.add_argument("--seconds", type=int, default=300)
    args = parser.parse_args()
    # Each client has a socket of its own.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:

        def start(*words: object) -> subprocess.Popen[bytes]:
            process = subprocess.Popen([*map(str, words)], stdout=subprocess.PIPE)
            stack.callback(process.kill)
            return process

        game: list[object] = ["--mode", "duel"]
        if args.monsters:
            pack = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "pack"
            write_zone(pack, args.clients, args.monsters, args.square_metres)
            game = ["--pack", pack, "--mode", "world", "--arena", "load"]
        server = start(args.hitstop, "serve", "--json", "--port", 0, "--plain-udp", 0, "--log", "warn", *game)
        assert server.stdout
        serving = json.loads(server.stdout.readline())
        address, seconds = serving["listen"], args.seconds + 5
        idle = sample(address, server.pid)
        if args.gateway:
            gateway = serving["plain_udp"] if args.gateway == "plain" else address
            bots = start(args.hitstop.parent / "examples/guests", args.gateway, gateway, args.clients, seconds)
        else:
            bots = start(args.hitstop, "bots", "--json", address, "--count", args.clients, "--seconds", seconds, *game)
        deadline = time.monotonic() + JOIN_PATIENCE_S
        while (players := sample(address, server.pid)["players"]) < args.clients:
            if time.monotonic() > deadline:
                sys.exit(f"only {players:.0f} bots got in: the machine is too slow, or busy")
            if bots.poll() is not None:
                sys.exit(f"the bots did not all get in: {bots.communicate()[0].decode()}")
            time.sleep(1)
        samples = []
        for _ in range(args.seconds + 1):
            samples.append(sample(address, server.pid))
            time.sleep(1)
        tally = json.loads(bots.communicate()[0] or sys.exit("the bots failed"))
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"the bots took {usage.ru_utime + usage.ru_stime:.0f} s of CPU: {tally}")
        sys.exit(not judge(idle["megabytes"], samples, tally, args.clients))


if __name__ == "__main__":
    main()
