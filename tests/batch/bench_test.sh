# Nothing here depends on how fast the machine is: an outside engine reports the times it is told to.
source tests/support/check.sh
source tests/batch/scenes.sh
cd "$tmp"
shot_scene >shot.json

exits 0 physim bench shot.json --methods toi,clamp --repeat 3 -o real.json
has "$out" "steps/s" "remainder %"
holds '.benchmarks[0] | .repeats == 3 and .step_ms_min <= .step_ms and .step_ms <= .step_ms_max and
    .p99_step_us <= .worst_step_us and .peak_memory_bytes > 0' real.json
holds '.benchmarks[1] | (.broad_ms + .narrow_ms + .solve_ms + .ccd_ms + .commit_ms + .remainder_ms) /
    .step_ms | . > 0.99 and . < 1.01' real.json
same "$(jq -r '.benchmarks[0].hash' real.json)" "$(physim run shot.json --method toi --json | jq -r .hash)"

physim run shot.json --method toi --trace trace.csv >/dev/null
cat >engine.sh <<'EOF'
cp trace.csv "$2"
echo "{\"engine\": \"told\", \"step_ms\": $(head -n 1 times.txt)}"
sed -i 1d times.txt
EOF

# timed STATUS "WARM-UP TIME..." OPTION...
timed() {
    tr ' ' '\n' <<<"$2" >times.txt
    exits "$1" physim bench shot.json --method e --engine 'e=sh engine.sh' --repeat 5 --json "${@:3}"
}

timed 0 "900 100 101 99 100 500" -o base.json
holds '.benchmarks[0] | .step_ms == 100 and .step_ms_spread == 1.483 and .step_ms_max == 500 and
    .steps_per_s == 600 and .real_time_factor == 10' base.json

timed 1 "1 130 131 129 130 130" --baseline base.json
holds '.benchmarks[0] | .verdict == "slower" and .change == 0.3'
has "$err" "by 30 %"
timed 0 "1 130 131 129 130 130" --baseline base.json --threshold 40
timed 0 "1 130 90 170 100 160" --baseline base.json # within the noise
holds '.benchmarks[0].verdict == "inconclusive"'
has "$err" "inconclusive: it changed by 30 %"
timed 0 "1 100 60 140 70 130" --baseline base.json # the noise could hide a slowdown
holds '.benchmarks[0].verdict == "inconclusive"'
timed 0 "1 103 104 102 103 103" --baseline base.json
holds '.benchmarks[0].verdict == "same"'
timed 2 "null null null null null null" --baseline base.json
has "$err" "reported no step_ms"
timed 0 "1 50 50 50 50 50" --baseline base.json
holds '.benchmarks[0].verdict == "faster"'

# A baseline that cannot judge does not pass.
drawer_scene >drawer.json
refuses "none of these" bench drawer.json --repeat 1 --baseline base.json
refuses "not a benchmark file" bench shot.json --baseline drawer.json
jq '.format = 2' base.json >later.json
refuses "later release" bench shot.json --baseline later.json
jq 'del(.benchmarks[0].step_ms)' base.json >damaged.json
refuses "benchmarks[0].step_ms" bench shot.json --baseline damaged.json
