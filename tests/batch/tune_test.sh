source tests/support/check.sh
source tests/batch/scenes.sh
cd "$tmp"
shot_scene >shot.json
shot_scene dynamic >loose.json
drawer_scene >drawer.json

# Runs the command that tune printed, with further options.
run_pasted() {
    local command
    command=$(jq -r .best.command tuned.json)
    eval "exits 0 $command \"\$@\" --json"
}

# The answer holds, is ranked by work, and does not depend on the jobs.
exits 0 physim tune drawer.json --methods discrete,predictive,clamp --jobs 3 -o tuned.json
holds '[.rows[].work] | . == sort and length >= 2' tuned.json
holds '.best.work == .rows[0].work and .rows[0].step_ms > 0' tuned.json
run_pasted
exits 0 physim tune drawer.json --methods discrete,predictive,clamp --jobs 1 --json
same "$(jq -c .best "$out")" "$(jq -c .best tuned.json)"

# Its work is what compare counts, and is less than the preset's.
exits 0 physim tune drawer.json --methods predictive --hz 30 -o tuned.json
exits 0 physim compare drawer.json --methods "$(jq -r .best.method tuned.json),predictive" --json
holds ".rows[0].work == $(jq .best.work tuned.json) and .rows[0].work < .rows[1].work"

# A loose wall stops only a bullet, and only the ball needs the flag.
exits 0 physim tune loose.json --methods toi --hz 60 -o tuned.json
holds '.best.set == ["ball.bullet=true"]' tuned.json
run_pasted
holds '.metrics.tunneling == 0'

# No flag is added that is not needed, and a setting that is given is kept.
exits 0 physim tune shot.json --methods toi+velocity_iterations=7 --hz 60 --json
holds '.best.settings.velocity_iterations == 7 and .best.set == []'

# With no continuous collision, the rate must rise with the fastest of the cases.
exits 0 physim tune shot.json --methods discrete --set speed=4 -o slow.json
exits 0 physim tune shot.json --methods discrete --across speed=4..40:5 -o tuned.json
holds ".cases == 5 and .best.hz > $(jq .best.hz slow.json)" tuned.json
for speed in 4 13 22 31 40; do
    run_pasted --set "speed=$speed"
    holds '.metrics.tunneling == 0'
done

exits 1 physim tune shot.json --methods discrete --rates 30,60 --across speed=1,120
has "$out" "Nothing that was tried holds" "with speed=120, tunneling is 1"

awkward_scene | jq '.bodies[0].type = "dynamic"' >"it's.json"
exits 0 physim tune "it's.json" --methods toi --hz 60 -o tuned.json
run_pasted
holds '.metrics.tunneling == 0'

refuses --rates tune shot.json --across hz=30,60
refuses speed tune shot.json --across speeed=1,2
