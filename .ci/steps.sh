# shellcheck shell=bash
# What `run` and `long` share. Each defines its steps as functions named step_NAME, and ends with `main`.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Nothing is compiled twice here, so incremental state and debug information would only cost time.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0

# Installs those of the Debian packages that are missing.
need() {
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Starts `hitstop serve` with these arguments until the step ends, and sets INVITE. SERVING is all that it printed.
serve() {
    coproc SERVER { exec target/debug/hitstop serve --json --port 0 --max-load 1 "$@"; }
    # shellcheck disable=SC2064 # The name is gone by the time that the trap runs.
    trap "kill -KILL $SERVER_PID" EXIT
    read -r SERVING <&"${SERVER[0]}"
    [[ $SERVING =~ \"listen\":\"([0-9.:]+) ]]
    # shellcheck disable=SC2034 # The caller reads it.
    INVITE=${BASH_REMATCH[1]}
}

# Runs the steps that the script's arguments name, or else all in STEPS. A failure does not stop the later ones.
main() {
    local name started status failed=0 summary=()
    [ $# -gt 0 ] || set -- "${STEPS[@]}"
    for name in "$@"; do
        declare -F "step_$name" >/dev/null || { echo "no step '$name'; there are: ${STEPS[*]}" >&2; exit 2; }
    done
    for name in "$@"; do
        echo "=== $name"
        started=$SECONDS
        # Bash ignores `set -e` inside a command whose status is tested, so the status is read afterwards.
        set +e
        (set -e; "step_$name")
        status=$?
        set -e
        if [ $status -eq 0 ]; then status=ok; else status=FAILED failed=1; fi
        summary+=("$(printf '%-12s %5d s  %s' "$name" $((SECONDS - started)) "$status")")
        echo "=== ${summary[-1]}"
    done
    printf '\n'
    printf '%s\n' "${summary[@]}"
    printf '%-12s %5d s\n' total $SECONDS
    return $failed
}
