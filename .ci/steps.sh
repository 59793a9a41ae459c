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
