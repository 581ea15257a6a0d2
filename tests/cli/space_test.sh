# 3D scenarios through every command that runs one.
source tests/support/check.sh
scene=tests/scenario/everything3.json
header=step,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz

hash_of() {
    physim "$@" --json --no-expect 2>"$err" | jq -r .hash
}

# The manual's example holds.
sed -n '/^```json/,/^```$/{/^```/d;p}' docs/3d.md >"$tmp/die.json"
exits 0 physim run "$tmp/die.json" --json
holds '.expectations.passed == 1'

# A run, its trace and its flat form agree.
exits 0 physim run $scene --json --trace "$tmp/trace.csv" --log "$tmp/log.csv"
cp "$out" "$tmp/run.json"
whole=$(jq -r .hash "$out")
holds '(.breaks[0].place | length) == 3 and .breaks[0].place[2] > 7.9'
same "$(head -n 1 "$tmp/trace.csv")" $header
same "$(hash_of judge $scene "$tmp/trace.csv")" "$whole"
same "$(physim expand $scene | hash_of run -)" "$whole"

# Columns go by name, and a quaternion's sign counts for nothing.
awk -F, -v OFS=';' 'NR > 1 {for (i = 6; i <= 9; i++) $i = $i ~ /^-/ ? substr($i, 2) : "-" $i}
    {z = $5; $5 = $15; $15 = z; printf "%s\r\n", $0}' "$tmp/trace.csv" >"$tmp/other.csv"
same "$(hash_of judge $scene "$tmp/other.csv")" "$whole"
exits 0 physim diff "$tmp/trace.csv" "$tmp/other.csv"
awk -F, -v OFS=, '$1 == 7 && $2 == 1 {$14 = 99} 1' "$tmp/trace.csv" >"$tmp/other.csv"
exits 1 physim diff "$tmp/trace.csv" "$tmp/other.csv" --scenario $scene
has "$out" "step 7" crate wy
printf '%s\n' $header 0,0,0,0,0,1,0,0,1e-9,0,0,0,0,0,0 >"$tmp/a.csv"
printf '%s\n' $header 0,0,0,0,0,1,0,0,-1e-9,0,0,0,0,0,0 >"$tmp/b.csv"
exits 1 physim diff "$tmp/a.csv" "$tmp/b.csv"
exits 0 physim diff "$tmp/a.csv" "$tmp/b.csv" --tolerance 1e-6

printf '%s\n' $header 0,1,0,0,0,0,0,0,0,0,0,0,0,0,0 >"$tmp/zero.csv"
refuses "zero.csv:2: the quaternion of body 1 is zero" judge $scene "$tmp/zero.csv"
cut -d, -f1-14 "$tmp/trace.csv" >"$tmp/short.csv"
refuses 'no column "wz"' judge $scene "$tmp/short.csv"
exits 0 physim run scenarios/drawer.json --trace "$tmp/flat.csv"
refuses '"dimensions": 2' judge $scene "$tmp/flat.csv"
refuses '"dimensions": 3' judge scenarios/drawer.json "$tmp/trace.csv"
refuses "has 3 dimensions" diff "$tmp/trace.csv" "$tmp/flat.csv"

# Each quantity, of bodies that move freely and of a hinge that makes whole turns.
jq -n 'def near($x): [$x - 1e-3, $x + 1e-3];
    def ball: [{type: "sphere", radius: 0.1}];
    {dimensions: 3, steps: 60, gravity: [0, 0, 0],
     bodies: [{position: [0, 0, 1], velocity: [1, 2, 2], angular_velocity: [0.6, 0, 0.8], shapes: ball},
              {position: [1, -1, 7], type: "static", rotation: {axis: [0.6, 0, 0.8], angle: 0.25}},
              {position: [9, 0, 0], angular_velocity: [0, 20, 0], shapes: ball},
              {position: [-9, 0, 0], angular_velocity: [0, 0, 0.5], shapes: ball}],
     joints: [{type: "revolute", b: 2, axis: [0, 1, 0], reference_angle: 1}, {type: "spherical", b: 3}],
     expect: [{body: 0, x: near(1), y: near(2), z: near(3), vx: near(1), vy: near(2), vz: near(2), speed: near(3),
               wx: near(0.6), wy: near(0), wz: near(0.8), spin: near(1), tilt: near(1)},
              {body: 0, relative_to: 1, z: near(-4), distance: near(5), tilt: near(0.75)},
              {joint: 0, coordinate: near(19), swing: near(0)},
              {joint: 1, coordinate: near(0), swing: near(0.5)}]}' >"$tmp/free.json"
exits 0 physim run "$tmp/free.json" --trace "$tmp/free.csv" --save "$tmp/free.snap" --save-at 50
has "$out" "4 passed"
exits 0 physim judge "$tmp/free.json" "$tmp/free.csv"
has "$out" "4 passed"
exits 0 physim run "$tmp/free.json" --resume "$tmp/free.snap"
has "$out" "4 passed"
exits 1 physim run "$tmp/free.json" --set 3.angular_velocity.z=0.6
has "$out" swing

# A hinge that is flung to its stop within a step, and one that makes two turns in each.
jq -n '{dimensions: 3, hz: 30, steps: 5, gravity: [0, 0, 0],
    bodies: [range(2) | {position: [5 * ., 0, 0], angular_velocity: [0, 0, 400], shapes: [{type: "sphere", radius: 0.1}]}],
    joints: [{type: "revolute", b: 0, limits: [0, 1.5]}, {type: "revolute", b: 1}],
    expect: [{joint: 0, coordinate: [1.45, 1.55]}, {joint: 1, coordinate: [66.6, 66.7]}]}' >"$tmp/flung.json"
exits 0 physim run "$tmp/flung.json" --trace "$tmp/flung.csv"
exits 0 physim judge "$tmp/flung.json" "$tmp/flung.csv"
awk -F, '$1 !~ /\./' "$tmp/flung.csv" >"$tmp/bare.csv"
exits 0 physim judge "$tmp/flung.json" "$tmp/bare.csv"
has "$out" "2 passed"

# Events: nulls keep their parts, and the rest follow from the mass and the inertia.
jq -n 'def near($x): [$x - 1e-4, $x + 1e-4];
    {dimensions: 3, steps: 2, gravity: [0, 0, 0],
     bodies: [range(4) | {position: [0, 0, 10 * .], velocity: [1, 2, 3], mass: 2, inertia: [4, 4, 4]}],
     events: [{body: 0, angular_velocity: [1, 2, 3]},
              {body: 0, velocity: [null, 0, null], angular_velocity: [0, null, 7]},
              {body: 1, impulse: [0, 0, 4], point: [1, 0, 10], angular_impulse: [4, 0, 0]},
              {body: 2, force: [0, 0, 60], torque: [0, 120, 0]},
              {step: 1, body: 3, position: [0, 0, -5], rotation: {axis: [1, 0, 0], angle: 2}}],
     expect: [{body: 0, vx: near(1), vy: near(0), vz: near(3), wx: near(0), wy: near(2), wz: near(7)},
              {body: 1, vz: near(5), wx: near(1), wy: near(-1)},
              {body: 2, vz: near(4), wy: near(1)},
              {body: 3, z: near(-4.95), tilt: near(2)}]}' >"$tmp/events.json"
exits 0 physim run "$tmp/events.json"
has "$out" "4 passed"

# A resumed run has the whole run's hash, breaks and incidents.
jq -n '{dimensions: 3, steps: 4, gravity: [0, 0, 0], method: "discrete",
    bodies: [{type: "static", position: [0, 0, 5], shapes: [{type: "box", size: [4, 4, 0.1]}]},
             {velocity: [0, 0, 480], shapes: [{type: "sphere", radius: 0.1}]}]}' >"$tmp/shot.json"
for file in $scene "$tmp/shot.json"; do
    exits 0 physim run "$file" --json --save "$tmp/snap" --save-at 3
    expected=$(jq -c '[.hash, .breaks, .incidents, .metrics]' "$out")
    exits 0 physim run "$file" --json --resume "$tmp/snap"
    same "$(jq -c '[.hash, .breaks, .incidents, .metrics]' "$out")" "$expected"
done
holds '.incidents[0].kind == "tunneling" and .incidents[0].place[2] > 4 and .incidents[0].place[2] < 6'
refuses "another scenario" run scenarios/drawer.json --resume "$tmp/snap"
exits 0 physim determinism $scene --methods guarded,clamp --threads 1,2 --restores 4

# Mesh files lie beside the scenario, and count by their geometry.
mkdir "$tmp/level"
printf '%s\n' 'v -1 0 -1' 'v -1 0 1' 'v 1 0 0' 'f 1 2 3' >"$tmp/level/floor.obj"
jq -n '{dimensions: 3, steps: 60, expect: [{body: 1, y: [0.49, 0.51]}],
    bodies: [{type: "static", shapes: [{name: "floor", type: "mesh", file: "floor.obj", scale: [10, 1, 10]}]},
             {position: [3, 1, 0], shapes: [{type: "sphere", radius: 0.5}]}]}' >"$tmp/level/mesh.json"
mesh=$tmp/level/mesh.json
exits 0 physim run "$mesh"
exits 1 physim run "$mesh" --set floor.scale=2
exits 0 physim expand "$mesh"
holds '.bodies[0].shapes[0] | .file == null and (.vertices | sort) == [[-10, 0, -10], [-10, 0, 10], [10, 0, 0]]'
refuses "shapes[0].file: cannot read $tmp/level/lost.stl" run "$mesh" --set floor.file=lost.stl
refuses "ends in .obj" run "$mesh" --set floor.file=mesh.json
exits 0 physim validate "$mesh" --strict
jq '.bodies[1].shapes = [{type: "mesh", file: "floor.obj"}]' "$mesh" >"$tmp/level/two.jsonx"
exits 1 physim validate "$tmp/level/two.jsonx" --strict
has "$err" "pass through each other"
exits 0 physim validate "$tmp/level/two.jsonx" --strict --set 1.mask=2

# One folder holds both dimensions.
cp scenarios/drawer.json "$tmp/level"
exits 0 physim verify "$tmp/level" --golden "$tmp/golden" --update
exits 0 physim verify "$tmp/level" --golden "$tmp/golden" --expect
has "$out" "2 passed"
exits 1 physim verify "$mesh" --golden "$tmp/golden" --set gravity.z=1
has "$out" "gravity [0,-10,0], now [0,-10,1]"
sed -i 's/^v 1 0 0/v 2 0 0/' "$tmp/level/floor.obj"
exits 1 physim verify "$tmp/level" --golden "$tmp/golden" --json
has "$out" scenario_changed

# The commands of many runs, and another engine.
cat >"$tmp/engine" <<END
#!/bin/bash
"$program" run "\$1" --method discrete --no-referee --no-expect --trace "\$2" >/dev/null
END
chmod +x "$tmp/engine"
exits 0 physim run "$tmp/shot.json" --method other --engine "other=$tmp/engine" --json
holds '.metrics.tunneling == 1'
exits 0 physim sweep "$tmp/shot.json" --methods discrete,guarded --vary 1.velocity.z=1,480 -o "$tmp/rows.jsonl"
same "$(jq -sc 'map(.tunneling)' "$tmp/rows.jsonl")" "[0,1,0,0]"
exits 0 physim compare "$tmp/shot.json" --methods discrete,guarded --reference auto
has "$out" discrete guarded
exits 0 physim tune "$tmp/shot.json" --methods guarded
exits 0 physim bench "$tmp/shot.json" --methods clamp --repeat 2
