# Shrinking a failed expectation. The ball would end in the same place with no wall, so only the
# control keeps the cause.
source tests/support/check.sh
source tests/shrink/scenes.sh
cd "$tmp"

shot_scene '.expect = [{body: "crate", y: [0, null]}, {body: "*", y: [-9, 20], x: [null, 5], why: "walled in"}]' >shot.json
shrinks shot.json
has_bodies wall ball
holds '.expect == [{body: "ball", x: [null, 5], why: "walled in"}]' small.json
holds '.control == "guarded" and .start > 20 and .after.events == 0' summary.json

# With no control, the value that was found stays, and so does the start.
shrinks shot.json --control none
has_bodies ball
holds '.start == 0 and .control == null' summary.json
exits 1 physim run small.json --json
holds '.outcomes[0].value > 27 and .outcomes[0].value < 32'
exits 0 physim shrink shot.json --control none -o small.json
has "$out" "may have lost its cause"

# Over a range of steps the run ends at the first failure, and does not start out of range.
shot_scene '.expect = [{body: "ball", relative_to: "wall", step: "all", x: [null, 5.1]}]' >range.json
shrinks range.json
has_bodies wall ball
holds '.steps == 1 and .bodies[1].position[0] < 5.1' small.json

bouncy='.bodies[2].shapes[0].restitution = 1'
shot_scene "$bouncy"' | .expect = [{body: "ball", step: "any", vx: [null, -50], x: [null, 0]}]' >any.json
shrinks any.json
has_bodies wall ball
holds '.expect[0] | .step == "any" and has("vx") and has("x")' small.json

# A name that is made up for a body does not fall under a pattern.
shot_scene 'del(.bodies[0].name) | .joints = [] | del(.events[1]) | .bodies[0].position = [4, 0.8]
    | .bodies[0].velocity = [3, 0] | .expect = [{touch: ["b*", "wall"], begins: [1, null]}]' >touch.json
shrinks touch.json
has_bodies wall ball

shot_scene '.bodies += [{name: "goal", type: "static", position: [9, 0],
        shapes: [{type: "box", size: [4, 4], sensor: true}]}]
    | .expect = [{sensor: "goal", body: "ball", begins: [0, 0]}]' >sensor.json
shrinks sensor.json
has_bodies wall ball goal

# The shot is set off by a trigger, and what touched is not needed for the fault.
shot_scene '.bodies += [{name: "switch", type: "static", position: [0.8, 9],
        shapes: [{type: "circle", radius: 0.1, sensor: true}]}]
    | .events[0] |= del(.step) + {when: {touch: ["crate", "switch"]}}' >trigger.json
shrinks trigger.json
has_bodies wall ball
holds '.after.events == 0' summary.json

# A gear goes with its joints, and the joint that is expected of stays.
cat >gears.json <<'END'
{"hz": 30, "steps": 10, "gravity": [0, 0], "method": "discrete", "bodies": [
  {"name": "left", "position": [0, 5], "angular_velocity": 1, "shapes": [{"type": "circle", "radius": 1}]},
  {"name": "right", "position": [3, 5], "shapes": [{"type": "circle", "radius": 1}]},
  {"name": "drawer", "velocity": [40, 0], "shapes": [{"type": "box", "size": [0.6, 0.3]}]}],
 "joints": [{"type": "gear", "joint_a": 1, "joint_b": 2}, {"type": "revolute", "b": "left"},
  {"type": "revolute", "b": "right"}, {"type": "prismatic", "b": "drawer", "limits": [0, 0.5]}],
 "events": [{"step": 0, "joint": 0, "enabled": true}],
 "expect": [{"joint": 3, "step": "all", "coordinate": [-0.01, 0.51]}]}
END
shrinks gears.json
has_bodies drawer
holds '[.joints[].name] == ["joint3"] and .expect[0].joint == "joint3"' small.json
