# Soft bodies through each command that reads, writes or resumes a scenario.
source tests/support/check.sh

conforms() {
    jq --slurpfile schema schema/scenario.schema.json -f tests/scenario/conforms.jq "$1"
}

for scene in tests/scenario/soft{3,}.json; do
    exits 0 physim validate --strict "$scene"
    exits 0 physim run "$scene" --json --trace "$tmp/trace.csv" --save "$tmp/saved" --save-at 7
    holds '.expectations | .passed > 0 and .skipped == 0'
    jq 'del(.timing)' "$out" >"$tmp/whole.json"
    hash=$(jq .hash "$out")
    exits 0 physim run "$scene" --resume "$tmp/saved" --json
    jq 'del(.timing)' "$out" | diff "$tmp/whole.json" - || fail "resuming $scene"
    refuses "saved" run "$scene" --resume "$tmp/saved" --set jelly.hz=21
    exits 0 physim judge "$scene" "$tmp/trace.csv" --json
    holds ".hash == $hash and .expectations.passed > 0"

    exits 0 physim expand "$scene" --lattice -o "$tmp/flat.json"
    same "$(conforms "$tmp/flat.json")" true
    exits 0 physim run "$tmp/flat.json" --json
    holds ".hash == $hash and .expectations == $(jq -c .expectations "$tmp/whole.json")"
    same "$(jq -c '[.soft_bodies[].lattice.positions | length]' "$tmp/flat.json")" \
        "$(jq -c '[.soft_bodies[].particles]' "$out")"
done
same "$(conforms "$scene")" true
holds '.soft_bodies[1] | .name == "lamp1/cord" and .first_particle == 7 and .particles == 5'
holds '.soft_bodies[0].lattice | .positions == [[6, 4], [6, 3.5], [6, 3]] and .pinned == [0] and
    .masses[0] == 0 and .facets == [[0, 1], [1, 2]]' "$tmp/flat.json"

for change in '.soft_bodies[0].type = "cloth"' '.soft_bodies[0].pressure_hz = 1' 'del(.soft_bodies[0].vertices)'; do
    jq "{soft_bodies: [.soft_bodies[0] | del(.spacing)]} | $change" "$scene" >"$tmp/bad.json"
    same "$(conforms "$tmp/bad.json")" false
    refuses "soft_bodies[0]" validate "$tmp/bad.json"
done

# A surface touches as one body, and the state of its touches is saved.
cat >"$tmp/net.json" <<'END'
{"steps": 60,
 "bodies": [{"name": "ball", "position": [0.1, 0.5], "mass": 0.2, "shapes": [{"type": "circle", "radius": 0.2}]},
            {"name": "pit", "type": "static", "position": [9, -2], "shapes": [{"type": "box", "size": [4, 0.5], "sensor": true}]}],
 "soft_bodies": [{"type": "rope", "name": "net", "vertices": [[-1, 0], [1, 0]], "pinned": [[-1, 0], [1, 0]]},
                 {"type": "rope", "name": "bait", "position": [9, 0], "vertices": [[0, 0], [0.5, 0]]}],
 "events": [{"when": {"touch": ["ball", "net"]}, "body": "bait", "velocity": [1, null]},
            {"step": 50, "body": "net", "enabled": false}],
 "expect": [{"touch": ["ball", "net"], "step": [0, 25], "begins": [1, null]},
            {"touch": ["ball", "net/*"], "step": [51, 52], "ends": [1, 1]},
            {"body": "bait", "vx": [0.99, 1.01]},
            {"touch": ["pit", "bait"], "begins": [1, 1], "ends": [1, 1]},
            {"sensor": "pit", "body": "bait/*", "begins": [1, 1]}]}
END
exits 0 physim run "$tmp/net.json" --json --save "$tmp/saved" --save-at 38
hash=$(jq .hash "$out")
exits 0 physim run "$tmp/net.json" --json --resume "$tmp/saved"
holds ".hash == $hash and .expectations.passed == 5"

# A failure names the particle, unless it is about the whole.
jq '.expect = [{body: "flag/*", step: 0, x: [null, -5.2]}, {body: "flag", step: 0, x: [0, 1]}]' "$scene" >"$tmp/asked.json"
exits 1 physim run "$tmp/asked.json" --steps 1
has "$out" "4 bodies, 5 soft bodies of" "flag/2: x is -5 at step 0" "x is -5.5 at step 0"

exits 1 physim validate --strict "$scene" --set 'flag.pinned=[[-6,4]]' --set ball.angle=45 --set jelly.position.y=0
same "$(grep -c 'jelly and floor start overlapped' "$err")" 1
has "$err" "pin 0 of flag is 7.21 m from the nearest particle" "the angle of soft body 3 is 45"

exits 0 physim run "$scene" --steps 2 --no-expect --set ball.velocity.y=1 --trace "$tmp/other.csv"
exits 1 physim diff "$tmp/trace.csv" "$tmp/other.csv" --scenario "$scene"
has "$out" "ball/0"

exits 0 physim sweep "$scene" --steps 2 --no-expect --vary gap=0.5,1 --vary ball.velocity.y=0,1 -o "$tmp/sweep.jsonl"
same "$(jq -s 'map(.hash // empty) | unique | length' "$tmp/sweep.jsonl")" 4

# A golden file names the soft body that has changed.
mkdir "$tmp/kept"
jq '.steps = 2 | del(.expect)' "$scene" >"$tmp/kept/scene.json"
exits 0 physim verify "$tmp/kept" --golden "$tmp/golden" --update
jq '.steps = 2 | del(.expect) | .soft_bodies[0].hz = 21' "$scene" >"$tmp/kept/scene.json"
exits 1 physim verify "$tmp/kept" --golden "$tmp/golden"
has "$out" "soft body jelly"

# The example in the format's reference.
sed -n '/^## Soft bodies/,/^```$/p' docs/scenarios.md | sed -n '/^{/,/^}/p' >"$tmp/lamp.json"
exits 0 physim run "$tmp/lamp.json"
has "$out" "1 passed"
