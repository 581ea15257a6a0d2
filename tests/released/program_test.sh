# A program built on the headers of physim 0.1.0, in include/ beside this file, runs on today's
# libraries. With the classic presets it prints program.txt, as it did on that release's.
source tests/support/check.sh
source tests/support/compile.sh
released=tests/released

compile() {
    exits 0 compile_c -std=c17 -Wall -Wextra -Wpedantic -Werror "$@"
}

compile -I$released/include -c $released/program.c -o "$tmp/released.o"
same "$(nm --undefined-only --format=just-symbols "$tmp/released.o" | grep ^physim_ | sort)" \
    "$(grep -rhoP 'PHYSIM_API [^(]*\b\Kphysim_\w+' $released/include | sort)"
compile "$tmp/released.o" "$build/libphysim.a" -pthread -lm -o "$tmp/static"
compile "$tmp/released.o" "$build/libphysim.so.0" "-Wl,-rpath,$build" -o "$tmp/shared"
compile -Iinclude $released/program.c "$build/libphysim.a" -pthread -lm -o "$tmp/rebuilt"

for each in static shared rebuilt; do
    exits 0 "$tmp/$each" 0 1 2 3 4 5
    diff $released/program.txt "$out" || fail "the $each program prints something else"
    exits 0 "$tmp/$each" 6
    has "$out" "event 0 of 0 and 2" "waypoint of 2"
done
