# Another project can fetch the library from a git URL, and cannot build it with fast-math.
source tests/support/check.sh

mkdir "$tmp/repository"
cp -r CMakeLists.txt cmake include src "$tmp/repository"
cp -r tests/install/consumer "$tmp"
cd "$tmp"
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm "The sources"

exits 0 cmake -S consumer -B fetched "-DPHYSIM_URL=file://$tmp/repository" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
lacks fetched/CMakeCache.txt cJSON

# With no build type the engine is optimised, and the user's own code is left as it is.
optimised='[.[] | select(.command | contains(" -O3")) | .file | split("/")[-1]]'
holds "$optimised"' | any(. == "step.c") and all(. != "main.c")' fetched/compile_commands.json
exits 0 cmake -B fetched -S consumer -DCMAKE_BUILD_TYPE=Debug
holds "$optimised == []" fetched/compile_commands.json

exits 0 cmake --build fetched --parallel 2
same "$(fetched/with_shared)" "-10.00 m/s"
same "$(fetched/with_static)" "-10.00 m/s"

for flag in -ffast-math -ffinite-math-only; do
    exits 0 cmake -B fetched -S consumer "-DCMAKE_C_FLAGS=$flag"
    ! cmake --build fetched >"$out" 2>"$err" || fail "it builds with $flag"
    has "$err" "would differ under fast-math"
done
