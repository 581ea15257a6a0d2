# Help, the man page, completion, and mistakes on the command line.
source tests/support/check.sh
wall=tests/run/wall.json

exits 0 physim --version
grep -qE '^physim [0-9]+\.[0-9]+\.[0-9]+ \(physics [0-9]+\)$' "$out" || fail "no version"
exits 2 physim
has "$err" "usage:"

physim help --man >"$tmp/man"
physim help --completion bash >"$tmp/bash"
physim help --completion zsh >"$tmp/zsh"
physim help --completion fish >"$tmp/fish"
for command in run verify determinism diff compare judge shrink sweep merge tune bench report validate \
    expand import help; do
    exits 0 physim --help
    has "$out" "  $command "
    exits 0 physim "$command" --help
    has "$out" "usage: physim $command" "examples:" "physim $command "
    has "$tmp/man" ".SS \"$command"
    has docs/cli.md "\`$command"
    for option in $(grep -oP '^  (-., )?--\K[a-z-]+' "$out"); do
        has "$tmp/man" "\\-\\-${option//-/\\-}"
        has "$tmp/zsh" "--${option}["
        has "$tmp/fish" "from $command' -l $option"
    done
done
exits 0 physim help methods
has "$out" guarded velocity_iterations

offers() {
    local COMP_WORDS=(physim "$@") COMP_CWORD=$# COMPREPLY=()
    _physim
    echo "${COMPREPLY[*]}"
}
source "$tmp/bash"
same "$(offers ver)" verify
same "$(offers run --no-r)" --no-referee
same "$(offers run --method cl)" clamp
same "$(offers run scen)" ""

refuses "did you mean verify?" verfy
refuses "physim run $wall" $wall
refuses "did you mean --threads?" run $wall --thread 2
refuses "too few arguments" run
refuses "one argument too many" run $wall $wall
refuses "--log needs a value" run $wall --log
refuses "--log needs a value" run $wall --log --json
refuses "--json takes no value" run $wall --json=yes
refuses "--threads takes a whole number from 1 to 64" run $wall --threads 0
refuses "--steps takes a whole number" run $wall --steps 1.5
refuses "--steps takes a whole number" run $wall --steps -1
refuses "--hz takes a number" run $wall --hz nan
refuses "--simd takes auto, scalar" run $wall --simd mmx
refuses "this machine lacks" run $wall --simd "$([[ $(uname -m) == aarch64 ]] && echo sse2 || echo neon)"
refuses "clamp" run $wall --method clmap
refuses "missing.json" run missing.json

# Nothing is written twice, or over an input.
cp $wall "$tmp/own.json"
refuses "would replace the input" run "$tmp/own.json" --log "$tmp/./own.json"
cmp $wall "$tmp/own.json"
refuses "both write to -" run $wall --log - --trace -
refuses "only one input" judge - -

# Values may be attached, options may come first, and the later of two wins.
exits 0 physim run --steps=7 --set gravity=0,0 --json --steps 1 --set hz=30 -- $wall
holds '.steps == 1 and .hz == 30'

# Users' text never reaches the terminal raw.
jq '.name = "a\u001b[31mb" | .bodies[1].name = "c\u0007" | del(.expect[1])' $wall >"$tmp/named.json"
exits 1 physim run "$tmp/named.json" --method discrete
has "$out" 'a\x1b[31mb' 'c\x07 went through wall'
lacks "$out" $'\e'
