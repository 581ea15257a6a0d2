# A run that cannot finish ends with status 3 and a message, and leaves nothing half-written.
source tests/support/check.sh
faulty=$(dirname "$program")/tests/physim_faulty
cp -r tests/run/wall.json tests/scenario/shorthand.json tests/import/{cart.json,level} "$tmp"
cd "$tmp"
mkdir made

is_empty() {
    same "$(find made -type f)" ""
}

exits 3 physim run wall.json --log /dev/full
has "$err" "/dev/full"
exits 3 physim run wall.json --log made/log.csv --trace made/no/folder.csv
is_empty
exits 3 bash -c "'$program' run wall.json >/dev/full"
exits 3 bash -c "ulimit -f 1; '$program' run wall.json --steps 9000 --trace made/trace.csv"
is_empty

# A closed pipe stops a run that would otherwise take hours.
exits 3 bash -c "set -o pipefail; '$program' run wall.json --steps 1e8 --log - | head -n 1"
holds '.step == 0'

"$program" run wall.json --steps 1e8 --log made/log.csv &
until [[ -n $(find made -type f) ]]; do sleep 0.01; done
kill -TERM $!
wait $! || true
is_empty

# The steps before a state overflowed are kept, since they show why it did.
cat >wild.json <<'END'
{"hz": 1, "steps": 1000, "method": "discrete", "gravity": [0, 0],
 "bodies": [{"type": "static"}, {"name": "rocket", "mass": 1e-22}],
 "events": [{"step": 3, "body": "rocket", "force": [1e15, 0]}]}
END
exits 3 physim run wild.json --log wild.jsonl
has "$err" "step " "rocket is not finite"
holds 'select(.step == 3) | has("hash")' wild.jsonl

# Fails each allocation of a command in turn, or every few where there are many.
starve() {
    local count status
    for ((count = 1; ; count += 1 + count / 60)); do
        rm -rf mark made/*
        status=0
        FAIL_ALLOCATION=$count FAIL_MARK=mark "$faulty" "$@" >"$out" 2>"$err" || status=$?
        [[ -e mark ]] || break
        [[ $status == 3 || $status == 0 ]] || fail "status $status at allocation $count of: $*"
        [[ $status == 0 ]] || has "$err" "physim: "
        same "$(find made -name '.*' -o -name '*~' -o -type f -empty)" ""
    done
    ((count > 5 && status == 0)) || fail "status $status after $count allocations of: $*"
}
physim run wall.json --save snapshot --save-at 2 --trace trace.csv --log log.csv >/dev/null
starve run wall.json --log made/log.csv --trace made/trace.csv --save made/snapshot
starve run wall.json --resume snapshot --reference trace.csv --json
starve verify wall.json --golden made/golden --update --jobs 1 --junit made/junit.xml
starve diff trace.csv trace.csv
starve diff log.csv log.csv
starve sweep wall.json --vary hz=30,60 --jobs 1 -o made/sweep.json
starve report wall.json -o made/report.html
starve shrink wall.json --method discrete --tries 4 --jobs 1 -o made/small.json
starve validate shorthand.json cart.json --set "*.friction=0" --set "gravity=[0,1]"
starve import level/level.tmj --tiles merged --probes 2 -o made/level.json
