# Shrinking 3D scenes.
source tests/support/check.sh
source tests/shrink/scenes.sh
source tests/import/meshes.sh
cd "$tmp"

# shot GROUND: an event at step 10 shoots a ball down through a shape, while a crate swings.
shot() {
    jq -n "{dimensions: 3, steps: 30, gravity: [0, 0, 0], method: \"discrete\", bodies: [
      {name: \"crate\", position: [0, 9, 0], velocity: [1, 0, 1], shapes: [{type: \"box\", size: [1, 1, 1]}]},
      {name: \"ground\", type: \"static\", shapes: [$1, {type: \"sphere\", radius: 1, center: [0, 0, -9]}]},
      {name: \"ball\", position: [3.31234, 2.1, 4.6], shapes: [{type: \"sphere\", radius: 0.1}]}],
     joints: [{type: \"spherical\", b: \"crate\", anchor: [0, 12, 0], cone: 1, axis: [0, -1, 0]}],
     events: [{step: 10, body: \"ball\", velocity: [0, -87.654321, 0]}]}" >shot.json
    shrinks shot.json --keep tunneling
    has_bodies ground ball
    holds '.after == {bodies: 2, shapes: 2, joints: 0, events: 0, steps: 1}' summary.json
    jq '.bodies[0].shapes[0]' small.json >"$out"
}

grid='vertices: [range(81) | [. % 9, . % 2 / 10, (. / 9 | floor)]]'
cells='range(72) | select(. % 9 < 8)'
shot "{type: \"mesh\", $grid, triangles: [$cells | [., . + 9, . + 10], [., . + 10, . + 1]]}"
holds '(.triangles | length) == 1 and (.vertices | length) == 3'
shot "{type: \"mesh\", $grid, quads: [$cells | [., . + 9, . + 10, . + 1]]}"
holds '(.quads | length) == 1 and (.vertices | length) == 4'
shot '{type: "heightfield", spacing: [1, 1], heights: [range(9) | [range(11) | . % 2 / 10]]}'
holds '(.heights | map(length)) == [2, 2] and .origin == [3, 0, 4]'
shot '{type: "hull", vertices: [range(20) | [3 + 4 * cos, . % 2 / 20, 4 + 4 * sin]]}'
holds '.vertices | length == 4'

# The result of a mesh file stands alone.
rough_room >room.obj
physim import room.obj --probes 10 --probe-speed 80 --steps 20 --method discrete -o probed.json
shrinks probed.json
holds '.after.bodies == 2 and (.after.steps == 1)' summary.json
holds '.bodies[0].shapes[0].triangles | length == 1' small.json

# A later start keeps a hinge's angle, with its whole turns, and so its stop.
jq -n '{dimensions: 3, steps: 90, gravity: [0, 0, 0], method: "discrete",
    bodies: [{name: "reel", angular_velocity: [6, 8, 0], shapes: [{type: "sphere", radius: 1}]}],
    joints: [{type: "revolute", b: "reel", axis: [3, 4, 0], limits: [0, 9.05]}]}' >reel.json
shrinks reel.json --keep limit_violations
holds '.start == 54 and .after.steps == 1' summary.json
holds '.joints[0] | .limits[1] > 8 and .reference_angle < -8' small.json
