#!/bin/bash
# Builds a release for this platform, as target/dist/NAME.tar.gz: `bash .ci/package.sh NAME [FEATURES]`.
# It needs cargo and dotnet.

set -euo pipefail
cd "$(dirname "$0")/.."
name=${1:?give the name of the archive} built=target/release
out=target/dist/$name

cargo build --locked --release --features "${2:-}"
# A crate that is also built as an rlib gets no link-time optimisation, so that kind is left out.
cargo rustc --locked --release -p hitstop-ffi --crate-type cdylib,staticlib

rm -rf "$out"
mkdir -p "$out"/{lib,csharp}
case $OSTYPE in
linux*) program=hitstop libraries=(libhitstop_ffi.{so,a}) ;;
darwin*)
    program=hitstop libraries=(libhitstop_ffi.{dylib,a})
    # Otherwise a game would look for it where it was built.
    install_name_tool -id @rpath/libhitstop_ffi.dylib $built/libhitstop_ffi.dylib
    ;;
*) program=hitstop.exe libraries=(hitstop_ffi.{dll,dll.lib,lib}) ;;
esac
cp -r "$built/$program" crates/hitstop-ffi/include LICENSE "$out"
cp "${libraries[@]/#/$built/}" "$out/lib"
dotnet build bindings/csharp/Hitstop -c Release --source "$out"
cp target/csharp/bin/Hitstop/release/Hitstop.{dll,xml} "$out/csharp"
tar -czf "$out.tar.gz" -C target/dist "$name"
