# After check.sh, for the tests that compile a user's program against this build's libraries.
build=$(dirname "$program")

cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# With the build's own compiler and flags, so that sanitizers match.
compile_c() {
    local flags
    read -ra flags <<<"$(cached CMAKE_C_FLAGS)"
    "$(cached CMAKE_C_COMPILER)" "${flags[@]}" "$@"
}
