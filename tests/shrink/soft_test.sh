# Shrinking scenes with soft bodies.
source tests/support/check.sh
source tests/shrink/scenes.sh
cd "$tmp"

# net_scene FILTER: an event at step 6 shoots a ball through a rope, far from a jelly and a balloon
# that joints and events refer to.
net_scene() {
    jq "$1" <<'END'
{"steps": 12, "gravity": [0, 0], "method": "discrete",
 "bodies": [{"name": "ball", "position": [-5, 0.1], "mass": 0.01, "shapes": [{"type": "circle", "radius": 0.05}]},
            {"name": "weight", "position": [9, 3], "shapes": [{"type": "circle", "radius": 0.2}]}],
 "soft_bodies": [
  {"type": "jelly", "name": "jelly", "position": [9, 0], "vertices": [[0, 0], [0.5, 0], [0.5, 0.5], [0, 0.5]]},
  {"type": "rope", "name": "net", "spacing": 0.123, "vertices": [[0, -1], [0.1, -0.5], [0, 0], [0, 1]],
   "pinned": [[0, -1], [0, 0.5], [0, 1]]},
  {"type": "balloon", "position": [-9, 0], "vertices": [[0, 0], [0.5, 0], [0, 0.5]]}],
 "joints": [{"type": "distance", "a": "weight", "b": "jelly/3"}],
 "events": [{"step": 6, "body": "ball", "velocity": [200, 0]}, {"step": 1, "body": "jelly/2", "impulse": [0.01, 0]},
            {"when": {"touch": ["weight", "jelly"]}, "body": "weight", "enabled": false},
            {"when": {"touch": ["balloon2/*", "weight"]}, "body": "weight", "enabled": false}]}
END
}

net_scene . >net.json
shrinks net.json --keep tunneling
holds '.before | .bodies == 2 and .soft_bodies == 3 and .particles > 30' summary.json
holds '.after == {bodies: 1, shapes: 1, joints: 0, events: 0, soft_bodies: 1, particles: 2, steps: 1}' summary.json
holds '.soft_bodies | map([.name, (.vertices | length), .pinned]) == [["net", 2, null]]' small.json
exits 0 physim shrink net.json --keep tunneling -o small.json
has "$out" "soft_bodies        3       1"

# What names a particle passes to the nearest of the coarser rope.
jq -n '{steps: 4, gravity: [0, 0], method: "discrete",
    bodies: [{name: "ball", position: [1, 2], velocity: [0, -200], mass: 0.001, shapes: [{type: "circle", radius: 0.05}]}],
    soft_bodies: [{type: "rope", name: "rope", vertices: [[0, 0], [2, 0]]}],
    expect: [{body: "ball", relative_to: "rope/8", y: [-1, null]}]}' >named.json
shrinks named.json
holds '.after.particles == 2' summary.json
holds '.expect[0].relative_to == "rope/1"' small.json

# A later start moves a soft body that is still in its shape at rest.
jq -n '{steps: 40, method: "discrete", bodies: [{name: "floor", type: "static", shapes: [{type: "segment", a: [-9, 0], b: [9, 0]}]}],
    soft_bodies: [{type: "rope", position: [0, 31], velocity: [0, -60], vertices: [[0, 0], [0.5, 0]]}]}' >fall.json
shrinks fall.json --keep tunneling
holds '.start > 25 and .after.steps == 1' summary.json

# It cannot say how a rope has swung, and so a fault that takes the swing keeps its run-up.
jq -n '{steps: 30, method: "discrete",
    bodies: [{name: "ball", position: [-3, -0.5], gravity_scale: 0, mass: 0.001, shapes: [{type: "circle", radius: 0.05}]}],
    soft_bodies: [{type: "rope", name: "rope", vertices: [[1, 0], [0, 0]]}],
    joints: [{type: "revolute", b: "rope/4"}],
    events: [{step: 28, body: "ball", velocity: [400, 0]}]}' >swing.json
shrinks swing.json --keep tunneling
holds '.start < 3 and .after.steps > 25 and .after.particles == 2' summary.json
holds '.joints | map(.b) == ["rope/1"]' small.json

# A jelly lands on a shelf that is as thick as it is. With its position left out it would lie in the shelf, though
# no particle is inside.
jq -n '{steps: 9, method: "discrete", gravity: [0, 0],
    bodies: [{name: "shelf", type: "static", shapes: [{type: "box", size: [9, 1]}]}],
    soft_bodies: [{type: "jelly", position: [0, 1.3], velocity: [0, -6], spacing: 1,
                   vertices: [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]}],
    expect: [{metric: "max_penetration", max: 0.001}]}' >shelf.json
shrinks shelf.json --control none
holds '.soft_bodies[0].position[1] > 0.99' small.json

# In 3D, with an expectation on a whole soft body.
jq -n '{dimensions: 3, steps: 4, gravity: [0, 0, 0], method: "discrete",
    bodies: [{name: "ball", position: [0.1, 2, 0.2], velocity: [0, -200, 0], mass: 0.05, shapes: [{type: "sphere", radius: 0.05}]}],
    soft_bodies: [{type: "cloth", name: "sheet", size: [1, 1]},
                  {type: "jelly", position: [5, 0, 0], spacing: 0.5, vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}],
    expect: [{body: "sheet", vy: [null, -1]}]}' >sheet.json
shrinks sheet.json
holds '.after | .soft_bodies == 1 and .particles == 4' summary.json
holds '.expect[0].body == "sheet"' small.json
