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
# To jq a missing value is null, which is less than any number and equal to another missing one. So
# what stands beside <, <=, > or >= is first multiplied by 1, which is an error for null, and a path
# after == must lead to something. Write these operators with a space on each side.
holds() {
    local strict
    strict=$(sed -E 's/ ([<>]=?) / * 1 \1 1 * /g
        s/ == (\.[][A-Za-z0-9_.]+)/ == (\1 | if . == null then error("missing") else . end)/g' <<<"$1")
    [[ $(jq "$strict" "${2:-$out}") == true ]] || fail "not true: $1"
}

# Two values that jq did not find are not the same.
same() {
    [[ $1 != null ]] || fail "the value is missing"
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
