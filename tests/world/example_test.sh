# The code in docs/api.md compiles without a warning, its program prints what the page says, and
# every function that the page names exists.
source tests/support/check.sh
source tests/support/compile.sh

blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" docs/api.md | grep -v '^```'
}

blocks c >"$tmp/example.c"
exits 0 compile_c -std=c17 -Wall -Wextra -Wpedantic -Werror -Iinclude "$tmp/example.c" \
    "$build/libphysim_loader.a" "$build/libphysim.a" -lcjson -pthread -lm -o "$tmp/example"
exits 0 "$tmp/example"
same "$(cat "$out")" "$(blocks text)"

grep -rhoP '\bphysim_\K\w+(?=\()' include | sort -u >"$tmp/declared"
grep -oP '`\K(world|body|soft|shapes?|joint|scenario|point|vector|same)_\w+(?=`)' docs/api.md |
    sort -u >"$tmp/named"
same "$(comm -13 "$tmp/declared" "$tmp/named")" ""
grep -rhoP '\bphysim3_\w+(?=\()' include | sort -u >"$tmp/declared"
grep -oP '`\Kphysim3_\w+(?=`)' docs/api.md | sort -u >"$tmp/named"
same "$(comm -13 "$tmp/declared" "$tmp/named")" ""
