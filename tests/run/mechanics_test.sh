# Games' mechanics in a run: their known answers under each preset, snapshots, traces and reports.
source tests/support/check.sh

scene=tests/scenario/mechanics.json
for preset in lite discrete predictive speculative toi clamp guarded; do
    for known in scenarios/mechanics/*.json "$scene"; do
        exits 0 physim run "$known" --method "$preset" --threads 1 --json
        holds '.expectations | .passed > 0 and .skipped == 0'
    done
done
exits 0 physim determinism "$scene" scenarios/mechanics/switch-fires-at-each-touch.json

# A break is in the summary and the log, and is no incident.
exits 0 physim run "$scene" --json --log "$tmp/log.jsonl" --trace "$tmp/trace.csv"
holds '.incident_count == 0 and (.breaks | length) == 1'
holds '.breaks[0] | .name == "cable" and .joint == 0 and .step == 31 and .force > 150'
same "$(jq -sc 'map(select(.breaks > 0) | [.step, .breaks])' "$tmp/log.jsonl")" '[[31,1]]'
jq 'del(.timing)' "$out" >"$tmp/whole.json"
exits 0 physim run "$scene"
has "$out" "1 joint broke" "step 31: cable, under"

# Steps 5 to 40 take in a move, its stop, a trigger that is about to fire and a break.
for step in $(seq 4 41) 60 61 90; do
    physim run "$scene" --save "$tmp/saved" --save-at "$step" >/dev/null
    exits 0 physim run "$scene" --resume "$tmp/saved" --json
    jq 'del(.timing)' "$out" | diff "$tmp/whole.json" - || fail "resuming at step $step"
done

# The flat form runs the same, and to ask about touches changes no state.
physim expand "$scene" -o "$tmp/flat.json"
exits 0 physim run "$tmp/flat.json" --json
holds ".hash == $(jq .hash "$tmp/whole.json")"
shuttle=scenarios/mechanics/shuttle-carries-crate.json
jq 'del(.expect)' "$shuttle" >"$tmp/blind.json"
same "$(physim run "$shuttle" --json | jq .hash)" "$(physim run "$tmp/blind.json" --json | jq .hash)"

# expects STATUS SCENARIO EXPECTATIONS COMMAND [ARGUMENT...]
expects() {
    jq ".expect = [$3]" "$2" >"$tmp/asked.json"
    exits "$1" physim "$4" "$tmp/asked.json" "${@:5}"
}

# Each new kind of expectation can fail, and says what it found.
expects 1 "$scene" '{touch: ["ball0", "lift"], begins: [1, null]},
    {body: "lift", step: "any", y: [2.5, 3]},
    {body: "lift", step: "any", y: [1.999, 2.001], angle: [0, 0.1]},
    {joint: "cable", step: 20, force: [0, 50]}, {joint: "cable", step: 20, torque: [1, 2]},
    {joint: "cable", step: 30, broken: true}, {joint: "cable", step: "all", broken: false}' run
has "$out" "0 passed, 7 failed" "ball0 touching lift: begins at least 1" "at the nearest, y is 2" \
    "it is not broken at step 30" "it is broken at step 31"
# Step 0 has no reaction, so it neither spoils "all" nor meets "any".
expects 1 "$scene" '{joint: 1, step: "all", force: [1, null]}, {joint: 1, step: "any", force: [0, 1]}' run --json
holds '[.outcomes[].outcome] == ["passed", "failed"]'

# What a trace cannot tell is skipped, even where a count of nothing would be in range.
expects 0 "$scene" '{touch: ["ball0", "lift"], begins: [0, 0]}, {joint: "cable", broken: false},
    {touch: ["ball0", "lift"], step: "any", ends: [0, 0]}, {joint: "cable", force: [0, null]},
    {metric: "tunneling", max: 0}, {body: "lift", step: "any", y: [1.999, 2.001]}' judge "$tmp/trace.csv" --json
holds '.expectations.skipped == 5 and .outcomes[5].outcome == "passed" and (has("breaks") | not)'
has "$err" 'a trace does not say when a "when" event fired'

# So is a touch after a snapshot of a run that did not follow them.
physim run "$tmp/blind.json" --save "$tmp/saved" --save-at 10 >/dev/null
expects 0 "$tmp/blind.json" '{touch: ["crate", "shuttle"], step: [20, 30], ends: [0, 0]}' run \
    --resume "$tmp/saved" --json
holds '.expectations.skipped == 1'

# The finer run of a reference repeats and steers at the same times.
jq '.bodies |= map(select(.name != "crate")) | .steps = 300' "$tmp/blind.json" >"$tmp/steered.json"
exits 0 physim run "$tmp/steered.json" --reference auto --json
holds '.reference.max < 1e-4'
