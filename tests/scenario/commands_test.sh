# expand, validate and the schema, as users meet them.
source tests/support/check.sh

hash_of() {
    physim run "$@" --json --no-expect | jq -r .hash
}

conforms() {
    jq --slurpfile schema schema/scenario.schema.json -f tests/scenario/conforms.jq "$1"
}

for scene in tests/scenario/{everything,everything3,mechanics,shorthand}.json; do
    exits 0 physim expand "$scene" --hz 90 --set '*.restitution=0.2' -o "$tmp/flat.json"
    same "$(hash_of "$tmp/flat.json")" "$(hash_of "$scene" --hz 90 --set '*.restitution=0.2')"
    same "$(conforms "$scene")$(conforms "$tmp/flat.json")" truetrue
done
holds '(.bodies | length) == 13 and ([.. | .repeat?, .use?, .parameters? | values] == [])' "$tmp/flat.json"
refuses "would replace the input" expand "$tmp/flat.json" -o "$tmp/flat.json"
exits 3 physim expand "$tmp/flat.json" -o /dev/full

for change in '.dimensions = 2' '.dimensions = 4' '.gravity = [0, -10]' '.bodies[1].angle = 1' \
    '.bodies[1].rotation = {angle: 1}' '.bodies[1].shapes[0] = {type: "circle", radius: 1}' \
    '.bodies[0].shapes[1].heights = [0, 1]' '.expect[1].omega = [0, 1]'; do
    jq "$change" tests/scenario/everything3.json >"$tmp/bad.json"
    same "$(conforms "$tmp/bad.json")" false
    exits 2 physim validate "$tmp/bad.json"
done

# What the program refuses, the schema refuses too.
for change in '.hz = 0' '.colour = 1' 'del(.bodies)' '.bodies[0].shapes[0].size = [1]' \
    '.bodies[0].shapes[0].type = "circle"' 'del(.joints[1].motor.max_torque)' '.method.ccd = "x"' \
    '.events[0].move_to = {angle: 1}' '.events[1].every = 0' '.joints[1].slack = true' \
    '.events[1].velocity = [0, 0]' '.expect[0].metric = "x"' '.bodies[1].repeat = {"grid": 2}'; do
    jq "$change" tests/scenario/everything.json >"$tmp/bad.json"
    same "$(conforms "$tmp/bad.json")" false
    exits 2 physim validate "$tmp/bad.json"
done

scene=tests/scenario/shorthand.json
clean=$(hash_of "$scene")
for encoding in UTF-16 UTF-16BE; do
    sed 's/$/\r/' "$scene" | iconv -t "$encoding" >"$tmp/scène.json"
    exits 0 env LC_ALL=de_DE.UTF-8 "$program" run "$tmp/scène.json" --json --no-expect
    holds ".hash == \"$clean\""
done
same "$(hash_of - <"$scene")" "$clean"

exits 0 physim validate --strict "$scene"
has "$out" "ok, 13 bodies, 6 joints"

mkdir "$tmp/scenes"
cat >"$tmp/scenes/mistakes.json" <<'END'
{"hz": -1,
 "bodies": [{"name": "\u001b[2J", "positon": [0, 0]},
            {"name": "\u001b[2J", "repeat": 1, "shapes": [{"type": "box"}]}],
 "joints": [{"type": "revolute", "b": "\u001b[3J"}]}
END
cat >"$tmp/scenes/doubts.json" <<'END'
{"gravity": [0, 980],
 "bodies": [{"name": "a", "angle": 45, "shapes": [{"type": "box", "size": [32, 32]}]},
            {"name": "b", "position": [9, 0], "shapes": [{"type": "circle", "radius": 16, "restitution": 2}]},
            {"name": "c", "position": [9, 90], "mass": 0.5}],
 "joints": [{"type": "revolute", "a": "b", "b": "c", "anchor_a": [0, 0], "limits": [10, 90]}]}
END
exits 2 physim validate "$tmp/scenes"
has "$err" "mistakes.json:1: hz" "mistakes.json:2: bodies[0].positon" \
    'mistakes.json:3: bodies[1].shapes[0]: missing key "size"' "mistakes.json:4: joints[0].b"
lacks "$err" $'\e'
has "$err" "m across: are these pixels?" "gravity is 980" "y points up" \
    "doubts.json:2: the angle of body 0 is 45" "upper limit of joint 0 is 90" "start overlapped" \
    "outside its limits" "anchors 90 m apart" "extreme mass ratio" "gains energy"
has "$out" "mistakes.json: 4 mistakes" "doubts.json: ok"
exits 2 physim validate --json "$tmp/scenes" "$scene"
holds '[.files[] | [.valid, (.errors | length), (.warnings | length)]] == [[true, 0, 10], [false, 4, 0], [true, 0, 0]]'
exits 0 physim validate "$tmp/scenes/doubts.json"
exits 1 physim validate --strict "$tmp/scenes/doubts.json"

exits 0 physim validate - <<<'{"bodies": [{"repeat": 300, "shapes": [{"type": "circle", "radius": 1}]}]}'
has "$err" "44845 more pairs of bodies that start overlapped"

# A ball that is too slow to bounce.
cushion='{"gravity": [0, 0], "bodies": [{"type": "static", "shapes": [{"type": "segment", "a": [1, -1], "b": [1, 1]}]},
    {"name": "cue", "velocity": [0.9, 0], "shapes": [{"type": "circle", "radius": 0.03, "restitution": 0.95}]}]}'
exits 1 physim validate --strict - <<<"$cushion"
has "$err" "cue has a restitution of 0.95, but will stop dead" "about 0.9 m/s" "restitution_threshold, 1 m/s"
for cure in restitution_threshold=0.1 cue.velocity.x=1.1 cue.restitution=0 gravity=0,-10; do
    exits 0 physim validate --strict - --set $cure <<<"$cushion"
done

# As many expectations as the limit allows, by name and by either kind of pattern. Only the balls
# of even number start in their sensors.
cat >"$tmp/many.json" <<'END'
{"steps": 1, "gravity": [0, 0],
 "bodies": [{"name": "s{i}", "type": "static", "repeat": {"count": 25000, "spacing": [2, 0]},
             "shapes": [{"name": "gate{i}/eye", "type": "circle", "radius": 0.5, "sensor": true}]},
            {"name": "b{i}.", "repeat": {"count": 25000, "spacing": [2, 0]}, "position": [0, "9 * (i - 2 * floor(i / 2))"],
             "shapes": [{"type": "circle", "radius": 0.5}]}],
 "expect": [{"repeat": 25000, "sensor": "s{i}", "body": "b{i}.", "begins": [1, 1]},
            {"repeat": 25000, "sensor": "gate{i}/*", "begins": [1, 1]},
            {"repeat": 25000, "body": "b{i}.*", "x": ["2 * i", "2 * i"]},
            {"repeat": 25000, "body": "*b{i}.", "x": ["2 * i", "2 * i"]}]}
END
exits 1 physim run "$tmp/many.json" --no-referee
has "$out" "expectations: 75000 passed, 25000 failed"

# Neither an endless file nor an oversized one is read.
truncate -s 5G "$tmp/huge.json"
refuses "larger than the limit" validate "$tmp/huge.json"
refuses "larger than the limit" run "$scene" --resume "$tmp/huge.json"
refuses "not a text file" validate /dev/zero
refuses "not a snapshot" run "$scene" --resume /dev/zero
refuses "not a text file" merge /dev/zero
refuses "must be a plain file" sweep "$scene" --reference /dev/zero
