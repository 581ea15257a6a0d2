# verify: each kind of mismatch is told apart, and only --update writes.
source tests/support/check.sh

mkdir -p "$tmp/project/scenes/deep"
cp tests/run/wall.json "$tmp/project/scenes"
cp tests/run/mixed.json "$tmp/project/scenes/deep/a <b>@c.json"
cd "$tmp/project"
golden=golden/scenes/wall@guarded.golden

# finds STATUS [ARGUMENT...]: verify fails for that reason alone. Then the project is put back.
finds() {
    exits 1 physim verify scenes --json "${@:2}"
    holds "[.results[].status | select(. != \"ok\")] | unique == [\"$1\"]"
    rm -r scenes golden
    cp -r "$tmp/clean/." .
}

exits 1 physim verify scenes
has "$out" "$golden is missing" "0 passed, 2 failed"
[[ ! -e golden ]] || fail "verify wrote without --update"
refuses "nothing" verify nothing
mkdir empty
refuses "no scenario" verify empty

# A failed expectation is only data here.
exits 0 physim verify scenes --update
exits 0 physim verify scenes/wall.json --update --methods toi,discrete+limits=predictive
cp -r . "$tmp/clean"
exits 0 physim verify scenes --json --jobs 3 --threads 2 --simd scalar
holds '.passed == 4 and .results[0].failed_expectations == 1'
has $golden "$(physim run scenes/wall.json --json | jq -r .hash)" "set solver soft" \
    "metric tunneling 0"
exits 0 physim verify scenes --update
diff -r golden "$tmp/clean/golden"

# The name does not depend on how the scenario is reached, or on where the golden files lie.
exits 0 physim verify ./scenes/deep/../wall.json "$PWD/scenes/deep"
(cd scenes && exits 0 physim verify wall.json --golden ../golden/)
mkdir "$tmp/elsewhere"
cp -r golden "$tmp/elsewhere"
exits 0 physim verify scenes --golden "$tmp/elsewhere/golden"

# What cannot affect a result may change: line ends, layout, words, and a setting left to default.
sed -i '/^set slop/d; /^set substeps/d; s/$/\r/' golden/scenes/*.golden
jq '.description = "new" | .expect = []' "$tmp/clean/scenes/wall.json" >scenes/wall.json
exits 0 physim verify scenes

sed -i 's/360/350/' scenes/wall.json
finds scenario_changed
has "$out" "the scenario changed; the result differs from step 0"

sed -i 's/"steps"/"method": "lite", &/' scenes/wall.json
finds method_changed
sed -i 's/^set substeps 4/set substeps 5/' $golden
finds method_changed
has "$out" "substeps 5, now 4"

older() {
    sed -i 's/^physics .*/physics 0/; s/^7 .*/7 0000000000000000/' $golden
    sed -i "s/^metric tunneling .*/metric tunneling $1/" $golden
}
older 3
finds physics_changed
has "$out" "from 0 to" "from step 7" "tunneling was 3, now 0"
older 0
exits 0 physim verify scenes --tolerance 0.05
older 3
finds metrics_changed --tolerance 0.05

sed -i 's/^metric ghosts .*/metric ghosts 1/' $golden
finds metrics_changed
sed -i 's/^hash .*/hash 0000000000000000/' $golden
finds determinism_fault

# Every stored method is checked, unless some are named.
sed -i 's/^4 .*/4 0000000000000000/' golden/scenes/wall@toi.golden
exits 0 physim verify scenes --method guarded
finds determinism_fault --junit reports/junit.xml
holds '.results[] | select(.method == "toi") | .step == 4'
same "$(xmllint --xpath 'count(//testcase)' reports/junit.xml)" 4
same "$(xmllint --xpath 'string(//testcase[failure]/@name)' reports/junit.xml)" toi
same "$(xmllint --xpath 'string(//testcase/@file)' reports/junit.xml)" "scenes/deep/a <b>@c.json"

rm scenes/deep/*
exits 0 physim verify scenes/wall.json
exits 0 physim verify scenes --update
exits 1 physim verify scenes
has "$out" "a <b>@c@guarded.golden: an orphaned golden file"
exits 0 physim verify scenes --update --prune
exits 0 physim verify scenes
has "$out" "3 passed, 0 failed"

# A damaged golden file is bad input, and the others are still checked.
for damage in '$d' '5,$d' '1d' 's/^3 .*/3 xyz/' 's/^format 1/format 2/' 's/^hash/<<<<<<< HEAD\n&/'; do
    sed "$damage" "$tmp/clean/$golden" >$golden
    refuses $golden verify scenes
    has "$out" "2 passed, 1 failed"
done

# A write that fails leaves the old file whole, and nothing beside it.
exits 0 physim verify scenes --update
cp -r golden "$tmp/before"
status=0
(ulimit -f 1 && physim verify scenes --update --steps 200) >/dev/null 2>&1 || status=$?
same $status 3
diff -r golden "$tmp/before"
