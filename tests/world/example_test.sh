# The program in docs/api.md compiles without a warning, and prints what the page says.
source tests/support/check.sh

block() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" docs/api.md | sed '1d; $d'
}

build=$(dirname "$program")
setting() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

block c >"$tmp/example.c"
read -ra flags <<<"$(setting CMAKE_C_FLAGS)"
exits 0 "$(setting CMAKE_C_COMPILER)" "${flags[@]}" -std=c17 -Wall -Wextra -Wpedantic -Werror -Iinclude \
    "$tmp/example.c" "$build/libphysim.a" -pthread -lm -o "$tmp/example"
exits 0 "$tmp/example"
same "$(cat "$out")" "$(block text)"
