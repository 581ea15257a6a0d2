# What the measuring scripts share. They start with `source "$(dirname "$0")/common.sh"`.
set -euo pipefail
export LC_ALL=C

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=${PHYSIM_BUILD:-$root/build}
physim=$build/physim
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

die() {
    echo "$0: $*" >&2
    exit 2
}

# The comment at the head of the script.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

need_tools() {
    command -v jq >/dev/null || die "jq is needed"
    [[ -x $physim ]] || die "no program at $physim; build it, or set PHYSIM_BUILD"
}

# For jq: rounding to significant digits, and Markdown tables.
# shellcheck disable=SC2016,SC2034
jq_tables='
def digits($n): if . == null then "–" elif . == 0 then 0 else
    pow(10; [$n - 1 - (fabs | log10 | floor), 0] | max) as $scale | (. * $scale | round) / $scale end;
def row: "| " + (map(tostring | gsub("[|]"; "\\|")) | join(" | ")) + " |";
def table($head): ($head | row), ($head | map("---") | row), (.[] | row), "";
def in_order(key): . as $all | reduce (.[] | key) as $k ([]; if index([$k]) then . else . + [$k] end)
    | map(. as $k | $all | map(select(key == $k)));
'
