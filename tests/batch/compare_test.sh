source tests/support/check.sh
source tests/batch/scenes.sh
cd "$tmp"
mkdir set
drawer_scene >set/drawer.json
shot_scene >set/shot.json

# A failed expectation is data, and each row is what `run` finds.
exits 0 physim compare set/drawer.json --methods discrete,discrete+limits=predictive --json
holds '[.rows[] | [.method, .status]] == [["discrete", "failed"], ["discrete+limits=predictive", "passed"]]'
holds '.rows[0].max_limit_linear > 0.6 and .rows[1].max_limit_linear < 0.005'
holds '.rows[0] | .limit_violations_per_s == .limit_violations and .work > .work_solves'
same "$(jq -r '.rows[0].hash' "$out")" \
    "$(physim run set/drawer.json --method discrete --no-expect --json | jq -r .hash)"

exits 0 physim compare set/drawer.json
has "$out" lite discrete predictive speculative toi clamp guarded "discrete: expected limit_violations"

# With no expectations every run passes, and a person reads its verdict instead.
jq 'del(.expect)' set/shot.json >unchecked.json
exits 0 physim compare unchecked.json --methods discrete,guarded --json
holds '[.rows[] | [.status, .verdict]] == [["passed", "faulty"], ["passed", "passed"]]'
holds '[.totals[] | [.passed, .faulty]] == [[1, 1], [1, 0]]'
exits 0 physim compare unchecked.json --methods discrete
has "$out" verdict faulty
lacks "$out" passed
exits 0 physim compare unchecked.json --methods discrete --totals
has "$out" "of them faulty"

# A folder has a row for each run, and totals.
exits 0 physim compare set --methods discrete,toi --repeat 2 -o all.json
holds '[.rows[].scenario] == ["drawer", "drawer", "shot", "shot"]' all.json
holds '[.totals[] | [.passed, .failed, .tunneling]] == [[1, 1, 1], [2, 0, 0]]' all.json
holds '.totals[1].work == .rows[1].work + .rows[3].work and .rows[0].step_ms_spread >= 0' all.json
exits 0 physim compare set --methods discrete,toi --totals -o totals.md
same "$(wc -l <totals.md)" 4
has totals.md "| discrete |"

# An outside engine is a method, and its refusal is a row.
echo "\"$program\" run \"\$1\" --method toi --no-expect --trace \"\$2\" >/dev/null
    echo '{\"engine\": \"twin\", \"step_ms\": 7}'" >twin.sh
exits 0 physim compare set/shot.json --methods toi,twin,picky --engine 'twin=sh twin.sh' \
    --engine 'picky=echo no balls >&2; exit 2; :' --json
holds '.rows[1].hash == .rows[0].hash and .rows[1].step_ms == 7 and .rows[1].work == null'
holds '.rows[2] | .status == "refused" and (.message | contains("no balls"))'

# One broken file does not cost the rest their rows.
echo '{"bodies": 3}' >set/broken.json
exits 2 physim compare set --methods toi -o some.csv
has "$err" broken.json "1 of the 3"
same "$(wc -l <some.csv)" 3

awkward_scene >awkward.json
exits 0 physim compare awkward.json set/shot.json --methods toi
lacks "$out" $'\e'
exits 0 physim compare awkward.json --methods toi --format csv
has "$out" "\"'=1+1,\"\"</script>"

refuses toi compare set/shot.json --methods tio
refuses "is an input" compare set/shot.json -o set/shot.json
refuses extension compare set/shot.json -o table.xlsx
