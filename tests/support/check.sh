# Helpers for the tests that drive the program. A test starts with
#   source tests/support/check.sh
# and stops at its first failure. $tmp is a folder that is removed when it ends.
set -euo pipefail

program=$(realpath "${1:?usage: bash $0 PHYSIM}")
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
out=$tmp/stdout
err=$tmp/stderr
touch "$out" "$err"

physim() {
    "$program" "$@"
}

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    tail -n 40 "$out" "$err" >&2
    exit 1
}

# exits STATUS COMMAND...: runs the command, and keeps what it prints in $out and $err.
exits() {
    local status=0
    "${@:2}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "exit status $status, not $1, from: ${*:2}"
}

# has FILE TEXT...: the file holds each of the texts.
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || fail "no '$text' in $1"
    done
}

lacks() {
    [[ -e $1 ]] || fail "no file $1"
    ! grep -qF -- "$2" "$1" || fail "'$2' is in $1"
}

# holds FILTER [FILE]: the jq filter is true of the file, or of the last command's output.
holds() {
    [[ $(jq "$1" "${2:-$out}") == true ]] || fail "not true: $1"
}

same() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

differ() {
    [[ $1 != "$2" ]] || fail "both are '$1'"
}

# refuses TEXT ARGUMENT...: physim takes it for bad input, and its message holds the text.
refuses() {
    exits 2 physim "${@:2}"
    has "$err" "$1"
}
