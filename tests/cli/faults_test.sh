# Each check can fail: a copy of the program flips one low bit of one body at one step.
source tests/support/check.sh
faulty=$(dirname "$program")/tests/physim_faulty
cp tests/run/mixed.json "$tmp"
cd "$tmp"

exits 0 physim verify mixed.json --update
exits 0 "$faulty" verify mixed.json
exits 1 env FLIP_STEP=17 "$faulty" verify mixed.json
has "$out" "from step 17: a determinism fault"

# The commands that it prints lead to the body and the field.
mapfile -t commands < <(grep -F "  $faulty " "$out")
same ${#commands[@]} 3
exits 0 bash -c "${commands[0]}"
exits 0 env FLIP_STEP=17 bash -c "${commands[1]}"
exits 1 bash -c "${commands[2]}"
has "$out" "step 17, body 1 (ball), y"

exits 1 env FLIP_STEP=17 "$faulty" verify mixed.json --artifacts kept
exits 1 physim diff good.csv kept/mixed@guarded.csv --json
holds '.step == 17 and .body == 1 and .field == "y" and .bodies == 1'
same $((0x$(jq -r .a_bits "$out") ^ 0x$(jq -r .b_bits "$out"))) 1
exits 1 physim diff golden/mixed@guarded.golden kept/mixed@guarded.jsonl
has "$out" "step 17, hash"
exits 0 physim run mixed.json --resume kept/mixed@guarded.snapshot --no-expect --log resumed.csv
exits 0 physim diff golden/mixed@guarded.golden resumed.csv
has "$out" "steps 16 to 60"

exits 0 physim determinism mixed.json --methods lite,predictive,toi,clamp,guarded --json
holds ".passed == 5 and .results[4].hash == $(physim run mixed.json --no-expect --json | jq .hash)"
exits 1 env FLIP_STEP=17 FLIP_WHEN=threads "$faulty" determinism mixed.json
has "$out" "step 17 differs with --simd scalar --threads 2: ball, y"
exits 0 env FLIP_STEP=17 FLIP_WHEN=threads "$faulty" determinism mixed.json --threads 1
exits 1 env FLIP_WHEN=snapshot "$faulty" determinism mixed.json --threads 1
has "$out" "after restoring a snapshot of step"
exits 1 env FLIP_WHEN=rollback "$faulty" determinism mixed.json --threads 1
has "$out" "after rolling back to step"
refuses "--threads takes a whole number" determinism mixed.json --threads 1,x
