# What is installed works outside the checkout: the .deb, the CMake package and pkg-config.
source tests/support/check.sh

build=$(dirname "$program")
cp -r tests/install/consumer "$tmp"
declared() {
    grep -rhozP '\nPHYSIM_API [^(]*\b\Kphysim3?_\w+' "$@" | tr '\0' '\n' | sort
}
declare -A public=([physim]=$(declared --exclude loader.h include)
    [physim_loader]=$(declared include/physim/loader.h))
cd "$tmp"

exits 0 cpack --config "$build/CPackConfig.cmake" -B "$tmp/package"
exits 0 dpkg-deb --field package/physim_*.deb Depends
has "$out" libcjson
dpkg-deb --extract package/physim_*.deb unpacked
share=unpacked/usr/share
exits 0 unpacked/usr/bin/physim run $share/physim/scenarios/drawer.json --json
holds '.expectations.passed > 0'
has $share/man/man1/physim.1 '.SS "verify PATH..."'
has $share/bash-completion/completions/physim 'complete -o default'
has $share/doc/physim/copyright 'MIT License'
holds 'has("properties")' $share/physim/schema/*.json

# An installed tree can be moved.
exits 0 cmake --install "$build" --prefix "$tmp/first"
mv first prefix
lib=$(dirname "$(find "$tmp/prefix" -name libphysim.a)")
for name in physim physim_loader; do
    same "$(nm -D --defined-only --format=just-symbols "$lib/lib$name.so" | sort)" "${public[$name]}"
    same "$(nm -g --defined-only "$lib/lib$name.a" | awk 'NF == 3 {print $3}' | sort)" "${public[$name]}"
done

# The library neither prints nor ends the process.
nm -D --undefined-only --format=just-symbols "$lib/libphysim.so" >imports
! grep -E '^_*(v?f?printf(_chk)?|f?puts|f?write|perror|exit|abort|assert_fail)\b' imports ||
    fail "the library imports those"
lacks imports fopen
# The loader's one _exit ends the child process in which it tries a glTF file.
same "$(nm -A --undefined-only "$build/libphysim_loader_parts.a" | awk -F: '/ _exit$/ { print $2 }')" assimp.c.o
nm -D --undefined-only --format=just-symbols "$lib/libphysim_loader.so" | grep -v '^_exit@' >imports
! grep -E '^_*(stdout|stderr|printf|puts|exit|abort|assert_fail|cJSON_InitHooks)\b' imports ||
    fail "the loader imports those"

exits 0 cmake -S consumer -B found "-DCMAKE_PREFIX_PATH=$tmp/prefix"
exits 0 cmake --build found
same "$(found/with_shared)" "-10.00 m/s"
same "$(found/with_static)" "-10.00 m/s"
same "$(found/loading_shared)" "-10.00 m/s"
same "$(found/loading_static)" "-10.00 m/s"

read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs physim)
exits 0 cc -std=c99 -Wall -Wextra -Wpedantic -Werror consumer/main.c "${flags[@]}" -o in_c
exits 0 c++ -x c++ consumer/main.c "${flags[@]}" -o in_cpp
same "$(LD_LIBRARY_PATH=$lib ./in_c)" "-10.00 m/s"
same "$(LD_LIBRARY_PATH=$lib ./in_cpp)" "-10.00 m/s"

exits 0 cc -std=c99 -Wall -Wextra -Wpedantic -Werror consumer/both.c "${flags[@]}" -o both_in_c
exits 0 c++ -Wall -Wextra -Werror -x c++ consumer/both.c "${flags[@]}" -o both_in_cpp
for both in ./both_in_c ./both_in_cpp found/both_static; do
    same "$(LD_LIBRARY_PATH=$lib $both)" "-10.00 m/s in 2D, -10.00 m/s in 3D"
done

read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs physim-loader)
exits 0 c++ -Wall -Wextra -Werror -x c++ consumer/loading.c "${flags[@]}" -o loading
same "$(LD_LIBRARY_PATH=$lib ./loading)" "-10.00 m/s"
read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --static --cflags --libs physim-loader)
rm "$lib"/libphysim*.so*
exits 0 cc -std=c99 -Wall -Wextra -Wpedantic -Werror consumer/loading.c "${flags[@]}" -o loading
same "$(./loading)" "-10.00 m/s"
