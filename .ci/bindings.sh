# shellcheck shell=bash
# What the steps for the C library and the C# binding share.

FFI=crates/hitstop-ffi
C_FLAGS=(-Wall -Wextra -Wpedantic -Werror -I "$FFI/include")

# Puts .NET 8 on the path. Its SDK carries the netstandard2.1 reference assemblies, so no package is fetched.
need_dotnet() {
    local prefix=${TMPDIR:-/tmp}/hitstop-dotnet-8
    export DOTNET_ROOT=$prefix/lib/dotnet
    [ -x "$DOTNET_ROOT/dotnet" ] || micromamba create -yq -p "$prefix" -c conda-forge dotnet-sdk=8
    export PATH=$DOTNET_ROOT:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    export DOTNET_GENERATE_ASPNET_CERTIFICATE=0
}

# Builds a C# project or solution into target/csharp. A folder with no package stands in for NuGet.
build_csharp() {
    dotnet build "$1" -c Release --source "$PWD/.ci" --disable-build-servers -v quiet
}

# Builds the frame benchmark in C against the shared library in a folder, and compares it with those in Rust and C#.
compare_frames() {
    local library=$PWD/$1 rust=$2
    gcc -std=c99 -O2 "${C_FLAGS[@]}" $FFI/examples/frame.c -L "$library" -lhitstop_ffi -o target/frame-c
    LD_LIBRARY_PATH=$library python3 .ci/frames.py "$rust" target/frame-c target/csharp/bin/Bench/release/Bench "${@:3}"
}
