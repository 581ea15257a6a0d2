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

# It is always counted, and --expect makes it a failure.
exits 0 physim verify scenes/wall.json --method toi
has "$out" "expectations: 2 passed, 0 failed"
exits 0 physim verify scenes/wall.json --method toi --expect
missed=(verify scenes/wall.json --method discrete+limits=predictive)
exits 0 physim "${missed[@]}"
has "$out" "expectations: 0 passed, 2 failed" "1 passed, 0 failed"
exits 1 physim "${missed[@]}" --expect --json --junit "$tmp/junit.xml"
holds '.expectations.failed == 2 and .results[0].status == "expectation_failed"'
has "$tmp/junit.xml" "expected tunneling at most 0, but it is 1" "expected ball: x at most 9"
exits 1 physim "${missed[@]}" --expect --update
refuses "--expect cannot go with --no-referee" "${missed[@]}" --expect --no-referee
refuses "--expect cannot go with --no-expect" "${missed[@]}" --expect --no-expect
jq 'del(.expect)' "$tmp/clean/scenes/wall.json" >scenes/wall.json
exits 1 physim verify scenes/wall.json --expect
has "$out" "--expect found no expectation"
cp "$tmp/clean/scenes/wall.json" scenes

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
has "$out" "the scenario changed (body ball); the result differs from step 0"
finds scenario_changed --set 'gravity=[0,-1]' --steps 12 --set ball.friction=0.125
has "$out" "(steps 10, now 12; gravity [0,0], now [0,-1]; a shape of ball)"
jq '.bodies += [{}]' "$tmp/clean/scenes/wall.json" >scenes/wall.json
finds scenario_changed
has "$out" "(2 bodies, now 3)"
jq '.events[1].impulse = [0, 2] | .joints[0].limits = [-2, 2]' "$tmp/clean/scenes/deep/"* >scenes/deep/a\ \<b\>@c.json
finds scenario_changed
has "$out" "(joint hinge; an event of step 20)"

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
for damage in '$d' '5,$d' '1d' 's/^3 .*/3 xyz/' 's/^format 2/format 3/' 's/^hash/<<<<<<< HEAD\n&/' \
    '/^metric ghosts/d' '/^metric ghosts/p' 's/^metric ghosts 0/& 7/' 's/^input hz/input rate/' \
    's/^metric tunneling 0/&\nmetric tunnelling 7/'; do
    sed "$damage" "$tmp/clean/$golden" >$golden
    refuses $golden verify scenes
    has "$out" "2 passed, 1 failed"
done
has "$err" 'unknown metric "tunnelling"; did you mean tunneling?'

# In a long list, a change is placed among its neighbours.
echo '{"steps": 0, "bodies": [{"name": "b", "repeat": {"count": 100, "spacing": [1, 0]}}]}' >row.json
exits 0 physim verify row.json --golden rows --update
exits 1 physim verify row.json --golden rows --set b42.angle=1
has "$out" "(among bodies 40 to 43)"

# A write that fails leaves the old file whole, and nothing beside it.
exits 0 physim verify scenes --update
cp -r golden "$tmp/before"
status=0
(ulimit -f 1 && physim verify scenes --update --steps 200) >/dev/null 2>&1 || status=$?
same $status 3
diff -r golden "$tmp/before"
