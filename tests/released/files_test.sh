# The files beside this one were written by physim 0.1.0, of physics revision 1, and every later
# release must read each of them whole. The classic presets keep their hashes. Only `guarded` may
# change its own, and only with the revision.
source tests/support/check.sh
faulty=$(dirname "$program")/tests/physim_faulty
cp -r tests/released/. "$tmp"
cd "$tmp"
revision=$(physim run yard.json --steps 0 --no-expect --json | jq .physics)

recorded() {
    sed -n "s/^$2 //p" "golden/yard@$1.golden"
}

later_physim() {
    PHYSICS_REVISION=$((revision + 1)) "$faulty" "$@"
}

# Golden files.
for verifier in physim later_physim; do
    exits 0 $verifier verify yard.json --method clamp --json
    holds ".results[0] | .status == \"ok\" and .hash == \"$(recorded clamp hash)\""
done
exits 0 physim run yard.json --method guarded --json
if [[ $revision == 1 || $(jq -r .hash "$out") == "$(recorded guarded hash)" ]]; then
    exits 0 physim verify yard.json --method guarded
else
    exits 1 physim verify yard.json --method guarded --json
    holds '.results[0] | (.status | IN("physics_changed", "method_changed")) and .step <= 20'
fi
exits 1 physim diff golden/yard@clamp.golden golden/yard@guarded.golden --json
holds '.step == 1'

# Another revision excuses nothing.
for change in 's/^20 .*/20 0000000000000000/' 's/^hash .*/hash 0000000000000000/' \
    's/^metric ghosts 0/metric ghosts 1/'; do
    mkdir -p changed
    sed "$change" golden/yard@clamp.golden >changed/yard@clamp.golden
    exits 1 later_physim verify yard.json --method clamp --golden changed --json
    holds '.results[0].status == "physics_changed"'
done

# The trace.
exits 0 physim judge yard.json clamp.csv --json
holds ".hash == \"$(recorded clamp hash)\" and .expectations == {passed: 5, failed: 0, skipped: 0}"

# Snapshots of step 10, with contacts and joints.
for method in clamp guarded; do
    exits 0 physim run yard.json --method $method --resume $method.snapshot --json --log resumed.jsonl
    holds '.steps == 20 and .expectations == {passed: 5, failed: 0, skipped: 0}'
    holds '.metrics | .tunneling == 0 and has("jumps") and (.jumps | not)' # its start was not counted
    same "$(jq -s -r '.[0] | "\(.step) \(.hash)"' resumed.jsonl)" "10 $(recorded $method 10)"
    if [[ $revision == 1 ]]; then
        lacks "$err" "physics has changed"
    else
        has "$err" "the physics has changed: it was saved under revision 1"
    fi
    if [[ $revision == 1 || $method == clamp ]]; then
        holds ".hash == \"$(recorded $method hash)\""
    fi
    exits 0 later_physim run yard.json --method $method --resume $method.snapshot
    has "$err" "the physics has changed" "under revision 1, and went on under $((revision + 1))"
done

# The sweep's table.
physim merge sweep.csv | cmp - sweep.csv
exits 0 physim report sweep.csv -o sweep.html
has sweep.html '"written":4' '[4,"guarded",60,"passed"'

# The benchmark file. Whether this machine is slower, which is status 1, does not matter.
physim bench yard.json --methods clamp,guarded --repeat 1 --baseline bench.json --json >"$out" ||
    same $? 1
holds "[.benchmarks[].baseline_step_ms] == $(jq -c '[.benchmarks[].step_ms]' bench.json)"
