# The matrix's builds for Windows and WebAssembly. scripts/matrix sources it.
#
# Only the library is ported. So the program records the calls that it makes for each golden file,
# with snapshots along the way, and the port replays them: see tests/ports/tape.h.
# shellcheck disable=SC2154
source "$root/tests/support/browser.sh"

tape=build/matrix/tape
goldens=()

record_tape() {
    ((${#goldens[@]} == 0)) || return 0
    quietly cmake --build build --target port_record --parallel "$jobs"
    mkdir -p build/matrix
    : >"$tape"
    local scenario golden method
    while read -r scenario; do
        for golden in "golden/${scenario%.json}"@*.golden; do
            method=${golden##*@}
            PHYSIM_TAPE=$tape quietly build/port_record run "$scenario" --method "${method%.golden}" \
                --no-referee --no-expect
            goldens+=("$golden")
        done
    done < <(find "${scenarios[@]}" -name '*.json' | sort)
}

# replays COMMAND...: it must print the hashes of each golden file in turn.
replays() {
    rm -rf "$folder/logs" && mkdir "$folder/logs" && "$@" >"$folder/all.csv" || return
    awk -v logs="$folder/logs/" '/^step/ { close(to); to = logs count++ ".csv" } { print >to }' \
        "$folder/all.csv" || return
    local i
    for i in "${!goldens[@]}"; do
        quietly build/physim diff "$folder/logs/$i.csv" "${goldens[i]}" || return
    done
    say "${#goldens[@]} golden files hold under: $*"
}

# resumes COMMAND...: the check that docs/ci.md gives to users, in each dimension.
resumes() {
    local scenario snapshot=$folder/half.snapshot run
    for scenario in scenarios/ragdoll.json scenarios/3d/ragdoll.json; do
        run=$(build/physim run "$scenario" --json --no-expect --save "$snapshot" --save-at 10 \
            --log "$folder/whole.csv")
        "$@" "$snapshot" "$(jq .hz <<<"$run")" "$(jq .steps <<<"$run")" >"$folder/resumed.csv"
        quietly build/physim diff "$folder/whole.csv" "$folder/resumed.csv"
    done
}

build_port() {
    local target
    for target in all port_replay port_resume; do
        build "$folder" "$target" --toolchain "$root/cmake/toolchains/$1.cmake" -DPHYSIM_WERROR=ON
    done
    record_tape
}

# Clang takes GCC's extensions even in that mode, so they are made errors.
headers_suit_msvc() {
    local language
    for language in c c++; do
        printf '#include <%s.h>\n' stdbool stddef stdint |
            cat - <(printf '#define %s @\n' __attribute__ __extension__) include/physim/physim{,3d}.h |
            clang --target=x86_64-pc-windows-msvc -ffreestanding -fsyntax-only -w -Iinclude -x "$language" -
    done
}

windows() {
    if [[ $(uname -m) != x86_64 ]]; then
        say "Skipped: Wine runs x86-64 programs only on that processor"
        return
    fi
    need x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64-win32 wine=wine wine64 clang=clang
    headers_suit_msvc
    build_port windows
    export WINEPREFIX=$root/$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
    replays wine "$folder/port_replay.exe" auto 3 "$tape"
    replays wine "$folder/port_replay.exe" sse2 1 "$tape"
    replays wine "$folder/port_replay.exe" scalar 1 "$tape"
    resumes wine "$folder/port_resume.exe"
    wineserver --kill || true
}

in_chromium() {
    local page=$root/$folder/replay.html
    printf '<script>const program = "%s", tape = "%s";</script>' \
        "$(base64 -w0 "$1")" "$(base64 -w0 "$tape")" >"$page"
    add_scripts "$page" tests/ports/browser.js
    in_browser "$page" | tr ' ' '\n'
}

wasm() {
    need clang=clang wasm-ld=lld wasi-libc libclang-rt-dev-wasm32 node=nodejs chromium=chromium
    build_port wasm
    local node=(node --no-warnings --experimental-wasi-unstable-preview1 tests/ports/node.js)
    replays "${node[@]}" "$folder/port_replay.wasm" wasm128 2 "$tape"
    replays "${node[@]}" "$folder/port_replay.wasm" scalar 1 "$tape"
    replays in_chromium "$folder/port_replay.wasm"
    resumes "${node[@]}" "$folder/port_resume.wasm"

    [[ $("${node[@]}" "$folder/physim.wasm") == "$(build/physim --version | grep -oP 'physics \K[0-9]+')" ]] || {
        say "physim.wasm does not give its physics revision"
        return 1
    }

    node tests/ports/flip.js "$folder/port_replay.wasm" "$folder/flipped.wasm"
    [[ $(replays "${node[@]}" "$folder/flipped.wasm" auto 1 "$tape" 2>&1) == *differ* ]] || {
        say "A build with one flipped bit was not caught"
        return 1
    }
}
