# What guarded promises where a scene leaves it no right answer.
source tests/support/check.sh

# Static shapes win over kinematic ones at any speed, which clamp does not manage.
exits 0 physim sweep scenarios/piston-crush.json --methods guarded,clamp --vary speed=1..500:8:log --json
holds '[.rows[] | select(.method == "guarded") | .status] | length == 8 and all(. == "passed")'
holds '[.rows[] | select(.method == "clamp") | .status] | any(. == "failed")'

# A crowd that is crushed flat stays within its thin walls, and the step still ends.
cat >"$tmp/press.json" <<'END'
{"parameters": {"side": 6, "half": "side / 4"}, "steps": 60,
 "bodies": [
   {"type": "static", "shapes": [
     {"repeat": 2, "type": "box", "size": ["2 * half + 0.1", 0.05], "center": [0, "i * (6 * half + 0.05) - 0.025"]},
     {"repeat": 2, "type": "box", "size": [0.05, "6 * half"], "center": ["(2 * i - 1) * (half + 0.025)", "3 * half"]}]},
   {"type": "kinematic", "position": [0, "2 * half + 0.2"], "velocity": [0, "-2 * half"],
    "shapes": [{"type": "box", "size": ["2 * half", 0.2]}]},
   {"repeat": {"grid": ["side", "side"], "spacing": [0.5, 0.5], "align": [0.5, 0]}, "position": [0, 0.25],
    "shapes": [{"if": "i % 2", "type": "circle", "radius": 0.24}, {"if": "!(i % 2)", "type": "box", "size": [0.4, 0.4]}]}],
 "expect": [{"body": "*", "step": "all", "x": ["-half", "half"], "y": [0, "6 * half"]}, {"metric": "lost_time", "min": 0.001}]}
END
exits 0 physim run "$tmp/press.json"
exits 0 physim run "$tmp/press.json" --set side=15

# A load that is too dear to bear rigidly is reported, and still crosses nothing.
cat >"$tmp/heap.json" <<'END'
{"parameters": {"density": 1}, "steps": 30,
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [100, 1], "center": [0, -0.5]}]},
   {"position": [0, 10.5], "shapes": [{"type": "box", "size": [10, 1], "density": "density"}]},
   {"repeat": {"grid": [20, 20], "spacing": [0.5, 0.5], "align": [0.5, 0]}, "position": [0, 0.25],
    "shapes": [{"type": "box", "size": [0.5, 0.5]}]}]}
END
exits 0 physim run "$tmp/heap.json" --json
holds '.incident_count == 0'
exits 0 physim run "$tmp/heap.json" --set density=1e5 --json
holds '[.incidents[].kind] | unique == ["inexact"]'
holds 'first(.incidents[] | select(.kind == "inexact")) | .bodies == [1] and .size > 0 and .unit == "m"'

# Shots fly from heap to heap, so the regions that threads repair keep meeting.
cat >"$tmp/skirmish.json" <<'END'
{"steps": 40,
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [200, 1], "center": [0, -0.5]}]},
   {"repeat": {"grid": [60, 4], "spacing": [1.5, 0.3], "align": [0.5, 0]}, "position": [0, 0.15],
    "shapes": [{"type": "box", "size": [0.3, 0.3]}]},
   {"repeat": {"grid": [60, 3], "spacing": [1.5, 0.3], "align": [0.5, 0]}, "position": [0.7, 0.3],
    "velocity": ["random(-80, 80)", "random(-20, 0)"],
    "shapes": [{"type": "circle", "radius": 0.05, "density": 20, "restitution": 0.6}]}]}
END
exits 0 physim determinism "$tmp/skirmish.json" --threads 1,2,3,8
exits 0 physim determinism tests/run/linkages.json --threads 1,2,3,8

# Each of a swarm would cross the room in one step, past nearly all the others.
cat >"$tmp/swarm.json" <<'END'
{"steps": 1, "gravity": [0, 0],
 "bodies": [
   {"type": "static", "shapes": [{"type": "chain", "loop": true, "restitution": 1, "friction": 0,
                                  "vertices": [[-10, -10], [-10, 10], [10, 10], [10, -10]]}]},
   {"repeat": {"grid": [48, 48], "spacing": [0.4, 0.4], "align": [0.5, 0.5]},
    "velocity": ["random(-1200, 1200)", "random(-1200, 1200)"],
    "shapes": [{"type": "circle", "radius": 0.02, "restitution": 1, "friction": 0}]}],
 "expect": [{"body": "*", "x": [-10, 10], "y": [-10, 10]}]}
END
exits 0 physim run "$tmp/swarm.json" --json
holds '.incident_count == 0 and .work.casts < 300 * .work.substeps'

# Balls have no skin, and one that is thinner than the skin of what it strikes is still a solid.
cat >"$tmp/grit.json" <<'END'
{"parameters": {"radius": 0.005}, "steps": 30, "method": {"preset": "guarded", "skin": 0.01},
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [20, 2], "center": [0, -1]}]},
   {"name": "ball", "position": [0, 0.05], "shapes": [{"type": "circle", "radius": "radius"}]},
   {"position": [0, 0.7], "velocity": [0, -5], "fixed_rotation": true,
    "shapes": [{"type": "box", "size": [1, 1], "density": 10}]}],
 "expect": [{"body": "ball", "step": "all", "y": ["0.01 + radius / 2", null]}]}
END
exits 0 physim sweep "$tmp/grit.json" --vary radius=0.002,0.005,0.01,0.011 --json
holds '[.rows[].status] == ["passed", "passed", "passed", "passed"]'

# What nothing outside acts on is kept: a motor inside a linkage cannot turn the whole of it, and
# neither a gear nor a fast whirl takes energy.
cat >"$tmp/kept.json" <<'END'
{"steps": 120, "hz": 30, "gravity": [0, 0],
 "bodies": [
   {"name": "link", "repeat": {"count": 3, "spacing": [0.1, 0.02]}, "velocity": [0, "3 * i"],
    "shapes": [{"type": "box", "size": [0.08, 0.03]}]},
   {"name": "cam", "position": [5, 0], "velocity": [0, 1.8], "angular_velocity": 30,
    "shapes": [{"type": "circle", "radius": 0.1, "center": [0.06, 0]}]},
   {"name": "wheel", "position": [6, 0], "angular_velocity": -30, "shapes": [{"type": "circle", "radius": 0.1}]},
   {"name": "stick", "repeat": {"count": 2, "spacing": [0.1, 0]}, "position": [-5, 0],
    "angular_velocity": "300 - 600 * i", "shapes": [{"type": "box", "size": [0.1, "0.01 + 0.02 * i"]}]}],
 "joints": [
   {"type": "revolute", "a": "link0", "b": "link1", "anchor": [0.05, 0], "motor": {"speed": -34, "max_torque": 3}},
   {"type": "revolute", "a": "link1", "b": "link2", "anchor": [0.15, 0.03]},
   {"type": "revolute", "name": "pin", "b": "cam", "anchor": [5, 0]},
   {"type": "revolute", "name": "axle", "b": "wheel"},
   {"type": "gear", "joint_a": "pin", "joint_b": "axle"},
   {"type": "revolute", "a": "stick0", "b": "stick1", "anchor": [-4.95, 0]}],
 "expect": [{"metric": "momentum_errors", "max": 0}, {"metric": "energy_leaks", "max": 0},
            {"metric": "energy_spikes", "max": 0}, {"metric": "joint_gaps", "max": 0},
            {"body": "wheel", "step": "all", "omega": [-30.03, -29.97]}]}
END
exits 0 physim run "$tmp/kept.json"

# A ball on a rod keeps its speed through elastic bounces, wherever they fall in its intervals.
cat >"$tmp/clapper.json" <<'END'
{"parameters": {"speed": 37}, "steps": 600, "gravity": [0, 0], "sleep": false,
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [0.1, 1], "center": [0, -1], "friction": 0}]},
   {"name": "ball", "position": [0, 1], "velocity": ["speed", 0],
    "shapes": [{"type": "circle", "radius": 0.1, "restitution": 1}]}],
 "joints": [{"type": "distance", "b": "ball", "anchor_a": [0, 0], "anchor_b": [0, 0], "length": 1}],
 "expect": [{"body": "ball", "speed": ["0.995 * speed", "1.005 * speed"]}]}
END
exits 0 physim sweep "$tmp/clapper.json" --vary speed=3.7,11,37,110 --json
holds '[.rows[].status] | length == 4 and all(. == "passed")'

# A slight bounce is not lost when the step ends just as the ball arrives.
cat >"$tmp/tap.json" <<'END'
{"parameters": {"gap": 0.019}, "steps": 4, "gravity": [0, 0],
 "bodies": [
   {"type": "static", "shapes": [{"type": "segment", "a": [0, -1], "b": [0, 1], "friction": 0}]},
   {"name": "ball", "position": ["-0.15 - gap", 0], "velocity": [1.2, -2],
    "shapes": [{"type": "circle", "radius": 0.15, "restitution": 0.125}]}],
 "expect": [{"body": "ball", "vx": [-0.151, -0.149]}]}
END
exits 0 physim sweep "$tmp/tap.json" --vary gap=0..0.04:41 --json
holds '[.rows[].status] | length == 41 and all(. == "passed")'

# Random rooms that once failed, cut down by `physim shrink`.
for room in tests/guard/shrunk/*.json; do
    exits 0 physim run "$room"
done

# A loaded pile does not creep into itself, nor is its load thrown back.
exits 0 physim run "$tmp/heap.json" --set density=10 --steps 60 --json
holds '.metrics | .deep_overlaps == 0 and .energy_gain == 0'
exits 0 physim sweep "$tmp/heap.json" --vary density=20,35,50,80,150,500 --steps 100 --json
holds '[.rows[].energy_gain] | length == 6 and all(. == 0)'
