# Shrinking what the referee counts.
source tests/support/check.sh
source tests/shrink/scenes.sh
scenarios=$PWD/scenarios
cd "$tmp"

field_scene >field.json
shrinks field.json --keep tunneling --jobs 1
holds '.before.bodies == 121 and .after.bodies <= 4 and .after.steps <= 5 and .start > 0' summary.json
holds '.expect == [{metric: "tunneling", max: 0}] and .method == "clamp"' small.json
holds '.bodies[0].name == "body0"' small.json
exits 0 physim validate --strict small.json
mv small.json first.json && mv summary.json first-summary.json
shrinks field.json --keep tunneling --jobs 3
cmp small.json first.json
cmp summary.json first-summary.json

exits 0 physim shrink field.json --keep tunneling --tries 2 -o brief.json
has "$out" "tries    2, which is the limit"
exits 1 physim run brief.json

# With no expectation it keeps the first incident, between the same bodies, and rounds the numbers.
shot_scene . >shot.json
shrinks shot.json
has_bodies wall ball
holds '.after == {bodies: 2, shapes: 2, joints: 0, events: 0, steps: 1} and .figure == "tunneling"' summary.json
holds '[.bodies | .. | numbers | tostring | length] | max <= 4' small.json
lacks small.json color

# A flag that asks for a sweep stays, or any fast body would do for the fault.
shrinks shot.json --set ball.bullet=true
holds '.bodies[1].bullet' small.json

# Outlines lose the points that play no part.
for shape in '{type: "heightfield", origin: [-20, -5], spacing: 1, heights: [range(40) | . % 2 / 10]}' \
    '{type: "chain", vertices: [range(40) | [. - 20, -5 + . % 2 / 10]]}' \
    '{type: "mesh", vertices: [range(40) | [. - 20, -5 - . % 2 / 10]], triangles: [range(38) | [., . + 1, . + 2]]}'; do
    shot_scene ".bodies[1].shapes = [$shape] | .events[0].velocity = [0, -87]" >land.json
    shrinks land.json --keep tunneling
    holds '.bodies[0].shapes[0] | .vertices // .heights | length <= 4' small.json
done

# A joint keeps its bodies, and never starts outside its limits.
shrinks "$scenarios/ragdoll.json" --method discrete --keep limit_violations
holds '.after.bodies <= 3 and .after.steps <= 3' summary.json
exits 0 physim validate --strict small.json

for case in energy_spikes:anvil energy_leaks:cradle joint_gaps:welded-rod deep_overlaps:anvil; do
    shrinks "$scenarios/loads/${case#*:}.json" --method lite --keep "${case%:*}" --tries 150
    holds ".figure == \"${case%:*}\" and .after.bodies <= 6 and .after.steps <= 10" summary.json
done

# A size is held to half of what it was, and a bound of the scenario's own stays as it is.
shrinks "$scenarios/drawer.json" --method discrete --keep max_limit_linear
holds '.expect == [{metric: "max_limit_linear", max: 0.4}]' small.json
jq '.expect = [{metric: "tunneling", max: 2, why: "a few"}]' field.json >few.json
shrinks few.json
holds '.expect == [{metric: "tunneling", max: 2, why: "a few"}]' small.json

jq '.expect = []' "$scenarios/ghost-ball.json" >ghost.json
shrinks ghost.json --keep ghosts
holds '.after.bodies == 2 and .after.steps == 1' summary.json

# The scenario goes to standard output, and the summary then to standard error.
exits 0 physim shrink - <shot.json
holds '.steps == 1'
has "$err" "ball went through wall"

cp shot.json kept.json
refuses "no expectation fails, and there is no incident" shrink shot.json --steps 10 -o kept.json
cmp shot.json kept.json
refuses "the run has no ghosts" shrink shot.json --keep ghosts
refuses "this run cannot tell energy_gain" shrink shot.json --keep energy_gain
refuses "--keep takes tunneling" shrink shot.json --keep tunnels
refuses "does not meet the expectation either" shrink shot.json --control discrete
refuses "would replace the input" shrink shot.json -o ./shot.json
