# A resumed run ends as the whole run does, and a bad snapshot gets a clear error.
source tests/support/check.sh
mixed=tests/run/mixed.json
snapshot=$tmp/run.snapshot

results() {
    physim run $mixed --no-expect --json "$@" | jq 'del(.timing, .threads, .simd)'
}

# The ball meets the wall in step 8, and there are events at steps 10, 20 and 40.
for method in lite predictive toi clamp guarded; do
    whole=$(results --method $method)
    for step in 0 7 8 10 41 60; do
        same "$(results --method $method --save "$snapshot" --save-at $step)" "$whole"
        same "$(results --method $method --resume "$snapshot" --simd scalar --threads 2)" "$whole"
    done
done

# A run can be cut into legs, each replacing the snapshot that it started from.
results --steps 5 --save "$snapshot" >/dev/null
results --steps 30 --resume "$snapshot" --save "$snapshot" >/dev/null
same "$(results --resume "$snapshot" --log "$tmp/late.csv" --trace "$tmp/late-trace.csv")" "$whole"
results --log "$tmp/whole.csv" --trace "$tmp/whole-trace.csv" >/dev/null
for suffix in .csv -trace.csv; do
    exits 0 physim diff "$tmp/whole$suffix" "$tmp/late$suffix"
    has "$out" "the same over steps 30 to 60"
done

# An expectation about steps that the saved run did not check is not passed.
jq '.expect = [{body: "ball", y: [-9, null], step: "all"}]' $mixed >"$tmp/other.json"
exits 0 physim run "$tmp/other.json" --resume "$snapshot" --json
holds '.expectations == {passed: 0, failed: 0, skipped: 1}'

refuses "another scenario" run tests/run/wall.json --resume "$snapshot"
refuses "another scenario" run $mixed --resume "$snapshot" --set ball.bullet=true
refuses "the method guarded, not toi" run $mixed --resume "$snapshot" --method toi
refuses "of step 30, and the run ends at 20" run $mixed --resume "$snapshot" --steps 20
refuses "from step 0 to 60" run $mixed --save "$tmp/never" --save-at 61
[[ ! -e $tmp/never ]] || fail "a refused snapshot was written"
refuses "not a snapshot" run $mixed --resume $mixed
refuses "not a snapshot" run $mixed --resume /dev/null
size=$(wc -c <"$snapshot")
for length in 5 30 200 $((size - 1)); do
    head -c $length "$snapshot" >"$tmp/bad"
    refuses "truncated" run $mixed --resume "$tmp/bad"
done
for offset in 40 $((size / 2)) $((size - 4)); do
    cp "$snapshot" "$tmp/bad"
    printf 'bad!' | dd of="$tmp/bad" bs=1 seek=$offset conv=notrunc status=none
    refuses "checksum" run $mixed --resume "$tmp/bad"
done
printf '\x02' | dd of="$snapshot" bs=1 seek=16 conv=notrunc status=none
refuses "newer than this release" run $mixed --resume "$snapshot"

# Saved without the referee, a run cannot make up figures for its first steps.
results --no-referee --steps 9 --save "$snapshot" >/dev/null
exits 1 physim run $mixed --resume "$snapshot" --json
holds ".metrics.tunneling == null and .hash == $(jq .hash <<<"$whole")"
