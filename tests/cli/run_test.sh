# run and judge: the summary, the log and the trace, against known answers.
source tests/support/check.sh
wall=tests/run/wall.json
mixed=tests/run/mixed.json

exits 1 physim run $wall --method discrete
has "$out" "method  discrete" "step 2: ball went through wall" "walls are solid" \
    "FAILED  tunneling at most 0, but it is 1" "at step 2"
exits 0 physim run $wall --method discrete --no-expect --json
holds '.format == 1 and .scenario == "wall" and .hz == 60 and .steps == 10 and .bodies == 2'
holds '.method | .preset == "discrete" and .solver == "ngs" and .ccd == "none" and .warm_start'
holds '.metrics | .tunneling == 1 and .snags == 0 and .lost_time == 0 and length == 18'
holds '.expectations == {passed: 0, failed: 2, skipped: 0}'
holds '.incidents | length == 1 and (.[0] | .step == 2 and .kind == "tunneling")'
holds '.timing | .step_ms > 0 and has("load_ms") and has("hash_ms") and has("referee_ms")'
hash=$(jq -r .hash "$out")

# The referee changes no hash, and without it the expectations on its figures are skipped.
exits 1 physim run - --method discrete --no-referee --json <$wall
holds ".hash == \"$hash\" and .metrics.tunneling == null"
holds '.expectations == {passed: 0, failed: 1, skipped: 1}'

# Clamped half-way through step 2, the ball loses the rest of that step.
exits 0 physim run $wall --method clamp --json
holds '.metrics.tunneling == 0 and (.metrics.lost_time * 60 | . > 0.5 and . < 0.6)'
holds '.work.casts > 0 and (.incidents[0] | .kind == "lost_time" and .bodies == [1])'

# The log has a row a step from 0. On standard output, it moves the summary aside.
exits 1 physim run $wall --method discrete --log - --json
holds ".hash == \"$hash\"" "$err"
jq -s . "$out" >"$tmp/rows"
holds 'map(.step) == [range(11)] and map(.tunneling)[0:4] == [0, 0, 1, 0]' "$tmp/rows"
holds '["hash", "ghosts", "limit_violations", "max_limit_linear", "max_limit_angular", "energy",
    "contacts", "awake", "ccd_active", "step_us"] - (.[1] | keys) == []' "$tmp/rows"
exits 1 physim run $wall --method discrete --log "$tmp/log.csv" -o "$tmp/summary.json"
same "$(wc -l <"$tmp/log.csv")" 12
has "$tmp/log.csv" "$(jq -r '.[10].hash' "$tmp/rows")"
holds ".hash == \"$hash\"" "$tmp/summary.json"

# A trace gives the same hash and figures as its run, waypoints and events included.
for method in discrete toi guarded; do
    physim run $mixed --method $method --no-expect --json --trace "$tmp/trace.csv" >"$tmp/ran"
    exits 1 physim judge $mixed "$tmp/trace.csv" --json
    comparable='{hash, expectations, metrics: (.metrics | del(.snags, .missed_sensors, .lost_time))}'
    same "$(jq "$comparable" "$out")" "$(jq "$comparable" "$tmp/ran")"
    holds '.metrics.lost_time == null and (has("method") | not)'
done
grep -qE '^[0-9]+\.[0-9]+,1,' "$tmp/trace.csv" || fail "the ball's bounce left no waypoint"
head -n 40 "$tmp/trace.csv" >"$tmp/short.csv"
refuses "ends early" judge $mixed "$tmp/short.csv"

# Step 0 is the file's own numbers, even for a spinning body whose centre is not its origin.
cat >"$tmp/start.json" <<'END'
{"steps": 0, "bodies": [{"position": [0.1, 50000.3], "angle": 7.7, "velocity": [1.5, -2],
  "angular_velocity": 3, "shapes": [{"type": "circle", "radius": 1, "center": [0.7, 0.2]}]}]}
END
exits 0 physim run "$tmp/start.json" --trace -
has "$out" "0,0,0.1,50000.3,7.7,1.5,-2,3"

# An event comes after its step is reported, in the order teleport, velocity, impulse.
cat >"$tmp/events.json" <<'END'
{"hz": 4, "steps": 8, "gravity": [0, 0],
 "bodies": [{"name": "a", "mass": 2, "shapes": [{"type": "circle", "radius": 0.1}]},
            {"name": "post", "type": "static", "position": [0, 9]},
            {"name": "off", "position": [0, -99], "enabled": false},
            {"name": "still", "position": [50, 0], "awake": false, "shapes": [{"type": "circle", "radius": 1}]}],
 "events": [{"step": 1, "body": "a", "impulse": [2, 0], "velocity": [3, 0], "position": [10, 0]},
            {"step": 2, "body": "post", "angle": 1},
            {"step": 4, "body": "a", "enabled": false},
            {"step": 7, "body": "off", "enabled": true}],
 "expect": [{"body": "a", "step": 1, "x": [0, 0]},
            {"body": "a", "step": 2, "x": [11, 11], "vx": [4, 4]},
            {"body": "a", "x": [13, 13], "speed": [4, 4]},
            {"body": "post", "step": 2, "angle": [0, 0]},
            {"body": "post", "step": 3, "angle": [1, 1], "y": [9, 9]},
            {"body": "still", "step": "all", "awake": false},
            {"body": "*", "step": 7, "y": [0, 0]},
            {"body": "*", "step": 8, "y": [0, 0]}]}
END
exits 1 physim run "$tmp/events.json" --json
holds '.outcomes | map(.outcome == "passed") == [true, true, true, true, true, true, true, false]'
holds '.outcomes[7].found == "off: y is -99 at step 8"'

# Joints, relative motion and sensors; a trace cannot tell of sensors.
cat >"$tmp/kinds.json" <<'END'
{"hz": 10, "steps": 10, "gravity": [0, 0],
 "bodies": [{"name": "slider", "velocity": [2, 0], "shapes": [{"type": "circle", "radius": 0.1}]},
            {"name": "zone", "type": "static", "position": [1, 0],
             "shapes": [{"type": "circle", "radius": 0.35, "sensor": true}]}],
 "joints": [{"name": "rail", "type": "prismatic", "b": "slider"}],
 "expect": [{"joint": "rail", "coordinate": [1.99, 2.01]},
            {"body": "slider", "relative_to": "zone", "x": [0.99, 1.01]},
            {"sensor": "zone", "begins": [1, 1], "ends": [1, 1]},
            {"sensor": "zone", "begins": [2, null]},
            {"joint": "rail", "coordinate": [null, 1], "step": "all"}]}
END
exits 1 physim run "$tmp/kinds.json" --json --trace "$tmp/kinds.csv"
holds '.outcomes | map(.outcome) == ["passed", "passed", "passed", "failed", "failed"]'
exits 1 physim judge "$tmp/kinds.json" "$tmp/kinds.csv" --json
holds '.outcomes | map(.outcome) == ["passed", "passed", "skipped", "skipped", "failed"]'

# Falling for a second, symplectic Euler is g·t·Δt/2 too low: 0.5 m at 10 Hz.
echo '{"hz": 10, "steps": 10, "method": "discrete", "bodies": [{}]}' >"$tmp/fall.json"
exits 0 physim run "$tmp/fall.json" --reference auto --json --trace "$tmp/fall.csv"
holds '.reference | .max > 0.49 and .max < 0.51 and .rms > 0.3 and .rms < 0.32'
exits 0 physim run "$tmp/fall.json" --reference "$tmp/fall.csv" --json
holds '.reference == {rms: 0, max: 0}'
