"""Plays the same frames through Rust, C and C#, and checks that all three read the same, and what they cost."""

import argparse
import subprocess
import sys

# Mode, bots, frames per second, frames. At 1,000 a second, few frames have a tick to hide the binding's cost behind.
MATCHES = [
    ("duel", 1, 60, 30_000),
    ("duel", 1, 1000, 100_000),
    ("arena", 7, 60, 10_000),
    ("shootout", 127, 60, 1_000),
    ("shootout", 127, 1000, 3_000),
]
LANGUAGES = ["Rust", "C", "C#"]


def play(programs: list[str], match: tuple[str, int, int, int], runs: int) -> tuple[str, list[float]]:
    """How many characters are in view, and each program's least CPU time per frame."""
    seen, times = set(), [float("inf")] * len(programs)
    for _ in range(runs):
        for index, program in enumerate(programs):
            characters, checksum, us = subprocess.check_output([program, *map(str, match)], text=True).split()
            seen.add((characters, checksum))
            times[index] = min(times[index], float(us))
    if len(seen) > 1:
        sys.exit(f"they read different numbers in {match}: {seen}")
    return characters, times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs=3, help="the Rust, C and C# programs")
    parser.add_argument("--untimed", action="store_true", help="play a little, and only compare what they read")
    options = parser.parse_args()
    if options.untimed:
        for match in [("arena", 7, 60, 600), ("shootout", 15, 144, 600), ("world", 3, 60, 600)]:
            print(f"{match[0]}: all three read the same of {play(options.programs, match, runs=1)[0]} characters")
        return
    failed = False
    for match in MATCHES:
        characters, times = play(options.programs, match, runs=7)
        limit = 1.2 * times[0] + 1
        failed |= max(times) > limit
        costs = ", ".join(f"{language} {us:.2f}" for language, us in zip(LANGUAGES, times, strict=True))
        print(f"{match[0]}, {characters} in view, {match[2]} frames/s: {costs} µs; limit {limit:.2f}", flush=True)
    sys.exit("a binding costs more than its limit" if failed else 0)


if __name__ == "__main__":
    main()
