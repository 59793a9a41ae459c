#!/bin/bash
# Runs each fuzz target, or those named, for this long: `bash .ci/fuzz/run.sh SECONDS [TARGET...]`.
# What it finds is left in .ci/fuzz/artifacts.

set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- packets events plain packs rigs replays
command -v cargo-fuzz >/dev/null || cargo install --locked cargo-fuzz

# The workspace's versions of the dependencies.
cp ../../Cargo.lock .
mkdir -p corpus/{events,packs,plain,rigs}
cp seeds/*.toml ../../crates/hitstop-pack/builtin/modes/*.toml corpus/packs
cp ../../crates/hitstop-pack/default/rigs/{bomb,spitter}.glb corpus/rigs
printf '\0\11\1\2\22\5\15\0\0\200\77\6\61\2\10\1\20\1\0\6\61\2\10\2\20\2' >corpus/events/walk-and-attack
printf '\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\201\0' >corpus/plain/walk-and-attack

# Our code is all safe Rust, so a sanitizer would add little, and would need a nightly toolchain.
options=(--fuzz-dir . --dev --sanitizer none)
cargo fuzz build "${options[@]}"
failed=0
for target in "$@"; do
    if cargo fuzz run "${options[@]}" "$target" -- -max_total_time="$seconds" -timeout=20 -len_control=50 &>"target/$target.log"; then
        echo "$target: $(grep -o 'DONE.*cov: [0-9]*' "target/$target.log"), $(tail -1 "target/$target.log")"
    else
        tail -60 "target/$target.log"
        failed=1
    fi
done
exit $failed
