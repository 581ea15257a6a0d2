#!/usr/bin/env bash
# Times whole physim processes with hyperfine: what a user waits for, loading and output included.
#   bench/hyperfine.sh [SCENARIO...] [-- HYPERFINE OPTION...]
# Each scenario is only loaded, then run without the referee, then run in full. $PHYSIM names the
# program to time; otherwise build/physim is built.
source "$(dirname "$0")/../scripts/common.sh"

scenarios=()
while (($# > 0)) && [[ $1 != -- ]]; do
    scenarios+=("$1")
    shift
done
((${#scenarios[@]} > 0)) || scenarios=("$root/scenarios/drawer.json")

need hyperfine=hyperfine
[[ -n ${PHYSIM:-} ]] || build_program
program=${PHYSIM:-$root/build/physim}

# With no shell, hyperfine still splits a command into words by a shell's rules for quotes.
quoted() {
    local quote="'\\''"
    printf "'%s'" "${1//\'/"$quote"}"
}

commands=()
for scenario in "${scenarios[@]}"; do
    name=$(basename -- "$scenario" .json | tr -d '[:cntrl:]')
    run="$(quoted "$program") run --no-expect $(quoted "$(realpath -e -- "$scenario")")"
    commands+=("--command-name=$name: load" "$run --no-referee --steps 0"
        "--command-name=$name: step" "$run --no-referee"
        "--command-name=$name: step and referee" "$run")
done

# hyperfine refuses an option that is given twice, so a default gives way to the user's own.
shell=(--shell=none) warmup=(--warmup 1)
for word in "${@:2}"; do
    [[ ! $word =~ ^(--shell(=|$)|-[iN]*[NS]) ]] || shell=()
    [[ ! $word =~ ^(--warmup(=|$)|-[iN]*w) ]] || warmup=()
done
hyperfine "${shell[@]}" "${warmup[@]}" "${@:2}" "${commands[@]}"
