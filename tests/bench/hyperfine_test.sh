# bench/hyperfine.sh takes the user's own options in place of its defaults.
source tests/support/check.sh
command -v hyperfine >/dev/null || exit 77

printf '#!/bin/sh\necho >>"%s"\n' "$tmp/calls" >"$tmp/counter"
chmod +x "$tmp/counter"

# calls COUNT OPTION...: the three commands are run so many times in all.
calls() {
    : >"$tmp/calls"
    exits 0 env "PHYSIM=$tmp/counter" bench/hyperfine.sh tests/run/wall.json -- --runs 2 "${@:2}"
    same "$(wc -l <"$tmp/calls")" "$1"
}
calls 9
calls 15 --warmup 3
calls 6 -N -w0
calls 12 --shell=sh --warmup=2
