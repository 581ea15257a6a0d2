# An outside engine has each fault in turn, and each figure must catch its own and no other's.
source tests/support/check.sh
toy=$(dirname "$program")/tests/toy_engine
cd "$tmp"

# A ball that whirls, two that collide and one that comes to rest, beside a far heavier crowd and an
# event, which must hide nothing.
jq -n 'def ball(position; more): {position: position, mass: 1,
        shapes: [{type: "circle", radius: 0.2, friction: 0, restitution: 0.5}]} + more;
    {steps: 240, bodies: [
        {type: "static", shapes: [{type: "box", size: [200, 1], center: [0, -0.5], friction: 0}]},
        ball([-9, 5]; {velocity: [0, 4], gravity_scale: 0}),
        ball([0, 9]; {velocity: [5, 0], gravity_scale: 0}),
        ball([2, 9]; {mass: 3, gravity_scale: 0}),
        ball([-20, 1.5]; {}),
        (range(10) | ball([40, 20 + .]; {velocity: [100, 0], mass: 1000, gravity_scale: 0}))],
     joints: [{type: "distance", b: 1, anchor_a: [-10, 5]}],
     events: [{step: 100, body: 5, force: [0, 0]}]}' >yard.json

faults='["tunneling", "ghosts", "limit_violations", "energy_spikes", "energy_leaks",
    "momentum_errors", "bounce_errors", "joint_gaps", "deep_overlaps", "jumps"]'

# judged FAULT OPTION...
judged() {
    exits 0 physim run yard.json --engine "toy='$toy' $1" --method toy --json "${@:2}"
}

counted() {
    jq -r "[${faults}[] as \$name | select(.metrics[\$name] > 0) | \$name] | join(\" \")" "$out"
}

judged none
same "$(counted)" ""
holds '.verdict == "passed" and .metrics.jumps == 0'

# The figure, a body of its first incident, and the tolerance that lets it pass.
while read -r fault body tolerance; do
    judged "$fault"
    same "$(counted)" "$fault"
    holds ".verdict == \"faulty\" and .incident_count == .metrics.$fault"
    holds ".incidents[0] | .kind + \"s\" == \"$fault\" and .size > 0 and any(.bodies[]; . == $body)"
    judged "$fault" --set "tolerances.$tolerance"
    same "$(counted)" ""
done <<'END'
energy_spikes 1 energy_spike=100
energy_leaks 1 energy_leak=1
momentum_errors 3 momentum=1
bounce_errors 2 bounce=1
joint_gaps 1 joint_gap=0.1
deep_overlaps 4 overlap=0.04
jumps 4 jump=0.2
END

# Each has its place in logs, in words and in tables.
judged jumps --log log.jsonl
same "$(jq -s -c 'map(select(.jumps > 0).step)' log.jsonl)" "[240]"
exits 0 physim run yard.json --engine "toy='$toy' jumps" --method toy
has "$out" "step 240: body 4 ended 0.1 m from where its velocities lead" "verdict: faulty"
exits 0 physim compare yard.json --methods toy --engine "toy='$toy' bounce_errors"
has "$out" faulty bounces
lacks "$out" passed

# A slow leak is counted at the same steps whether or not the run was resumed, and on any threads.
jq '.bodies[1].velocity = [0, 9] | .events += [{step: 5, joint: 0, enabled: true}]' yard.json >fast.json
leaks() {
    jq -s -c 'map(select(.step > 100 and .energy_leaks > 0).step)' "$1"
}
physim run fast.json --method discrete --save-at 100 --save half.snapshot --log whole.jsonl --json >whole.json
physim run fast.json --method discrete --resume half.snapshot --threads 3 --log rest.jsonl --json >rest.json
differ "$(leaks whole.jsonl)" "[]"
same "$(leaks rest.jsonl)" "$(leaks whole.jsonl)"
same "$(jq -c '.metrics, .incidents' rest.json)" "$(jq -c '.metrics, .incidents' whole.json)"

# With no expectations, `tune` takes it for a failure.
exits 1 physim tune fast.json --methods discrete --hz 60
has "$out" energy_leaks
