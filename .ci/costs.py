"""Prints the CPU time and peak memory of each command, on small and large inputs. It stops at any that fails."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from load import SQUARE_METRES_EACH, write_zone

ROSTER = 100
ZONE: list[object] = ["--mode", "world", "--arena", "load", "--players", 20]


def run(*words: object) -> str:
    """Runs `hitstop`, and says what it took."""
    # A child's peak memory includes that of whoever started it, so something smaller than Python does.
    command = ["time", "--format", "%M", "hitstop", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed: {errors}")
    return f"{usage.ru_utime + usage.ru_stime:.3f} s, {int(errors.split()[-1]) * 1024 / 1e6:.0f} MB"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def example(*words: object) -> str:
    return subprocess.check_output([*map(str, words)], text=True).strip().replace("\n", "; ")


@contextmanager
def serving(*words: object) -> Iterator[str]:
    command = ["hitstop", "serve", "--json", "--port", 0, "--log", "warn", "--max-load", 1, *words]
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            yield json.loads(server.stdout.readline())["listen"]
        finally:
            server.kill()


def write_roster(pack: Path, rigged: list[Path]) -> None:
    """The default pack's two fighters and 98 more: brawlers, or each with its own copy of one of the `rigged`."""
    run("new", pack)
    for index in range(ROSTER - 2):
        text = f'extends = "brawler"\nweight = {80 + index}\n'
        if rigged:
            (rig,) = (it for it in (rigged[index % len(rigged)] / "rigs").iterdir() if it.is_dir())
            shutil.copytree(rig, pack / f"rigs/{index}")
            text = (rig.parent.parent / f"characters/{rig.name}.toml").read_text()
            text = text.replace(f"rigs/{rig.name}/", f"rigs/{index}/")
        (pack / f"characters/f{index}.toml").write_text(text)


def packs(rigs: list[Path]) -> None:
    def time(pack: Path, made: str, rig: str) -> None:
        start = run("sim", "--pack", pack, "--seconds", 0.02)
        row(pack, made, rig, start, run("check", pack), run("test", pack), run("frames", "--pack", pack))

    row("Pack", "new", "rig", "First tick", "check", "test", "frames")
    time(Path("default"), run("new", "default"), run("rig", "default/rigs/brawler.glb"))
    for rig in rigs:
        time(Path(rig.stem), run("new", rig.stem, "--rig", rig), run("rig", rig))
    rosters: dict[str, list[Path]] = {"one-rig": []} | (
        {"many-rigs": [Path(rig.stem) for rig in rigs if rig.suffix == ".glb"]} if rigs else {}
    )
    for name, rigged in rosters.items():
        write_roster(Path(name), rigged)
        time(Path(name), "", "")
    row("Joining, with the pack's download", "")
    for name in ["default", *rosters]:
        with serving("--pack", name, "--bots", 1) as address:
            row(name, example("frames", address))


def balance(rigs: list[Path]) -> None:
    row("Pack", "balance")
    for mode in ["duel", "arena"]:
        row(f"default, {mode}", run("balance", "--mode", mode))
    for rig in rigs:
        run("new", rig.stem, "--rig", rig)
        row(f"{rig.stem}, 90 matches", run("balance", "--pack", rig.stem, "--matches", 90))
    write_roster(Path("one-rig"), [])
    row("one-rig, one character", run("balance", "--pack", "one-rig", "--character", "pyro"))


def replays(_: list[Path]) -> None:
    write_zone(Path("zone"), 20, 500, SQUARE_METRES_EACH)
    write_zone(Path("large"), 20, 50_000, SQUARE_METRES_EACH)
    run("new", "default")
    games: list[tuple[str, list[object]]] = [
        ("default", ["--mode", "duel"]),
        ("default", ["--mode", "arena", "--players", 8]),
        ("zone", ZONE),
    ]
    row("Match", "Seconds", "sim", "with --record", "File", "info", "verify", "export", "explain", "Seeking")
    for (pack, game), seconds in [*((game, s) for game in games for s in [360, 3600]), (("large", ZONE), 20)]:
        sim, file = ["sim", "--pack", pack, *game, "--seconds", seconds], Path("match.replay")
        made = [run(*sim), run(*sim, "--record", file), f"{file.stat().st_size / 1e6:.2f} MB"]
        commands = [["info"], ["verify", "--pack", pack], ["export"], ["explain"]]
        row(f"{pack} {game[1]}", seconds, *made, *(run("replay", *it, file) for it in commands), example("seek", file))
        file.unlink()


def sessions(_: list[Path]) -> None:
    write_zone(Path("zone"), 1, 5000, 18)
    row("Session", "")
    for game in [["duel", 1], ["arena", 7], ["shootout", 127], ["world", 0, "zone", "load"]]:
        row(f"offline {game}", example("frames", *game))
        place = ["--pack", game[2], "--arena", game[3]] if game[2:] else []
        with serving("--mode", game[0], "--bots", game[1], *place) as address:
            row(f"online {game}", example("frames", address))
    with serving() as address:
        row("bots, 8 for 10 s", run("bots", address, "--count", 8, "--seconds", 10))
    row("demo", run("demo"))
    row("token", run("token", "--join-key", "k" * 32))


def main() -> None:
    parts = {part.__name__: part for part in [packs, balance, replays, sessions]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the folder with `hitstop` and its examples")
    parser.add_argument("--rigs", type=Path, help="a folder of glTF files to make packs from")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    release = args.release.resolve()
    os.environ["PATH"] = os.pathsep.join([str(release), str(release / "examples"), os.environ["PATH"]])
    rigs = sorted(it for it in args.rigs.resolve().iterdir() if it.suffix in {".glb", ".gltf"}) if args.rigs else []
    for name in [args.only] if args.only else parts:
        with tempfile.TemporaryDirectory() as work:
            os.chdir(work)
            parts[name](rigs)


if __name__ == "__main__":
    main()
