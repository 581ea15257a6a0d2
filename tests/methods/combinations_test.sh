# Every solver, limit and kind of CCD gives the same results on any instruction set and threads.
source tests/support/check.sh

methods=({clamp+solver={baumgarte,ngs,soft}+limits={discrete,predictive}+ccd={none,toi,clamp,speculative,guarded},predictive,clamp+ccd_substeps=3})
exits 0 physim compare tests/methods/crowd.json --json --no-referee "${methods[@]/#/--methods=}" --simd scalar
holds '[.rows[].hash] | unique | length == 32'
jq '[.rows[] | {method, hash, work}]' "$out" >"$tmp/expected"

threads=1
for simd in sse2 avx2 neon; do
    if physim run scenarios/drawer.json --simd $simd &>"$out"; then
        threads=$((threads == 2 ? 5 : 2))
        exits 0 physim compare tests/methods/crowd.json --json --no-referee "${methods[@]/#/--methods=}" \
            --simd $simd --threads $threads --jobs 1
        jq '[.rows[] | {method, hash, work}]' "$out" | diff "$tmp/expected" - || fail "$simd on $threads threads"
    fi
done
((threads > 1)) || fail "no instruction set but scalar"
