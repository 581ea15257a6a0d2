# examples/resume.c goes on from a run's snapshot to the run's own hashes, and refuses what it cannot.
source tests/support/check.sh

resume=$(dirname "$program")/examples/resume
for scenario in tests/run/crowd.json tests/run/crowd_3d.json; do
    physim run "$scenario" --steps 5 --no-referee --save "$tmp/saved" --save-at 2 --log "$tmp/whole.csv" >/dev/null
    "$resume" "$tmp/saved" 60 5 >"$tmp/resumed.csv"
    same "$(cut -d, -f1 "$tmp/resumed.csv" | xargs)" "step 2 3 4 5"
    exits 0 physim diff "$tmp/whole.csv" "$tmp/resumed.csv"
done
"$resume" "$tmp/saved" 61 5 >"$tmp/resumed.csv"
exits 1 physim diff "$tmp/whole.csv" "$tmp/resumed.csv"

exits 2 "$resume" "$tmp/saved" 60 2
has "$err" "at or after"
exits 2 "$resume" "$tmp/saved" 60Hz 5
has "$err" usage
exits 2 "$resume" "$tmp/missing" 60 5
has "$err" missing
head -c 5000 "$tmp/saved" >"$tmp/short"
exits 2 "$resume" "$tmp/short" 60 5
has "$err" short snapshot
