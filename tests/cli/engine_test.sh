# Outside engines, played here by small scripts.
source tests/support/check.sh
cp tests/run/wall.json "$tmp/it's \$(a) wall.json"
cd "$tmp"
wall="it's \$(a) wall.json"
mkdir scratch
export TMPDIR=$tmp/scratch

cat >engine <<END
#!/bin/sh
method=\$1
"$program" run "\$2" --method "\$method" --no-expect --trace "\$3" >/dev/null || exit
echo '{"engine": "Mirror 1.0", "step_ms": 12.5}'
END
chmod +x engine
mirror=(--engine "mirror=./engine discrete" --method mirror)

exits 1 physim run "$wall" "${mirror[@]}" --hz 120 --json
holds ".hash == $(physim run "$wall" --method discrete --hz 120 --no-expect --json | jq .hash)"
holds '.method == {engine: "mirror", version: "Mirror 1.0"} and .timing.step_ms == 12.5'
holds '.metrics.tunneling == 1 and .metrics.lost_time == null and .approximate'

exits 0 physim verify "$wall" --update --engine "mirror=./engine discrete"
exits 0 physim verify "$wall" "${mirror[@]}"
exits 0 physim verify "$wall"
has "$out" "give --engine mirror=COMMAND" "1 passed, 0 failed, 1 skipped"
exits 1 physim verify "$wall" --engine "mirror=./engine toi" --artifacts kept
has "$out" "from step 2" "1 passed, 1 failed"
has kept/*@mirror.csv "step,body"

# What an engine cannot express is passed over, unless it once could.
jq '.steps = 3' "$wall" >brief.json
picky=(--engine 'picky=grep -q "\"steps\": 3" "$1" || exit 2; ./engine discrete')
exits 0 physim verify "$wall" brief.json "${picky[@]}" --update
exits 0 physim verify "$wall" brief.json "${picky[@]}"
has "$out" "skipped $wall picky" "gave no reason"
exits 2 physim verify "$wall" --engine "mirror=exit 2 #"

# An engine that refuses everything has not been checked.
for options in "--method toy" "" --update; do
    exits 1 physim verify "$wall" --engine "toy=echo no such script; exit 2 #" $options
    has "$out" "FAILED  $wall toy: nothing ran: it refused every scenario, first" "cannot run it: no such script"
done

as_engine() {
    physim run "$wall" --engine "e=$1" --method e
}
exits 2 as_engine "echo no gears here >&2; exit 2 #"
has "$err" "cannot run it: no gears here"
exits 2 as_engine ./no-such-engine
has "$err" "not found"
exits 3 as_engine "echo oops >&2; false"
has "$err" "status 1: oops"
exits 3 as_engine true
has "$err" "wrote no trace"
exits 2 as_engine 'echo nonsense >"$2" #'
has "$err" "the engine's trace"
same "$(ls -A scratch)" ""

# This one starts a child that ignores SIGTERM, and leaves a file of its own. Both hold a lock for
# as long as they live.
cat >stubborn <<'END'
exec 9>lock
flock 9
mkdir "${2%/*}/own" && touch "${2%/*}/own/file"
(trap '' TERM && echo >started && exec sleep 500) &
wait
END
is_cleared_up() {
    flock --timeout 60 lock true || fail "the engine is still running"
    timeout 60 sh -c 'while [ -n "$(ls -A scratch)" ]; do sleep 0.05; done' || fail "its folder is left"
}
mkfifo started
for signal in TERM KILL; do
    "$program" run "$wall" --engine 'e=sh stubborn' --method e &
    read -r <started
    kill -s $signal $!
    wait $! || same $? $((128 + $(kill -l $signal)))
    is_cleared_up
done
rm started
exits 3 physim run "$wall" --engine 'e=sh stubborn' --method e --engine-timeout 0.2
has "$err" "stopped after 0.2 s; --engine-timeout"
is_cleared_up
for greed in 'head -c 2000000 /dev/zero >"$2"' 'head -c 2000000 /dev/zero; sleep 500' \
    'head -c 2000000 /dev/zero >"$2.part"; sleep 500'; do
    exits 3 physim run "$wall" --engine "e=$greed #" --method e --engine-disk 1
    has "$err" "wrote more than 1 MB; --engine-disk"
    is_cleared_up
done

refuses "NAME=COMMAND" run "$wall" --engine ./engine
refuses "is a preset" run "$wall" --engine toi=./engine --method toi
refuses "choose it with --method" run "$wall" --engine e=./engine
refuses "can save" run "$wall" "${mirror[@]}" --save snapshot
