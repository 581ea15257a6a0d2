# Shrinking on an outside engine, played by a script, and being interrupted.
source tests/support/check.sh
source tests/shrink/scenes.sh
cd "$tmp"
shot_scene 'del(.method)' >shot.json

# It hangs in the run whose number is HANG.
cat >engine <<END
#!/bin/sh
echo >>runs
[ "\$(wc -l <runs)" != "\${HANG-}" ] || { echo >hanging && exec sleep 500; }
exec "$program" run "\$2" --method "\$1" --no-expect --trace "\$3" >/dev/null
END
chmod +x engine
ours=(--engine "ours=./engine discrete" --method ours)

exits 0 physim shrink shot.json "${ours[@]}" --engine "theirs=./engine toi" --control theirs -o small.json
has "$out" "fails    ours" "passes   theirs"
has_bodies wall ball
holds '.steps == 1' small.json
exits 1 bash -c "$(sed -n 's/^see it *//p' "$out")"
has "$out" "ball went through wall"

# Engines with faults of their own: one ignores restitution, and one shifts whatever passes x = 2.
shot_scene '.bodies[2].shapes[0].restitution = 1 | .events[0].velocity = [20, 0] | del(.method)' >bounce.json
dead="'$program' run \"\$1\" --set '*.restitution=0' --no-expect --trace \"\$2\" #"
shifty="'$program' run \"\$1\" --no-expect --trace - 2>/dev/null |
    awk -F, -v OFS=, 'NR > 1 && \$1 > 0 && \$6 > 9 && \$3 > 2 { \$4 += 0.5 } 1' >\"\$2\" #"
for case in "bounce_errors:$dead" "jumps:$shifty"; do
    faulty=(--engine "e=${case#*:}" --method e)
    exits 0 physim shrink bounce.json "${faulty[@]}" --keep "${case%%:*}" --json -o small.json
    holds '.after.bodies <= 2 and .after.steps <= 3 and .control == "guarded"'
    exits 1 physim run small.json "${faulty[@]}"
    has "$out" "FAILED  ${case%%:*} at most 0"
done

refuses "this run cannot tell snags" shrink shot.json "${ours[@]}" --keep snags
refuses "choose it with --method" shrink shot.json --engine e=./engine
exits 3 physim shrink shot.json --engine e=false --method e

# interrupt SIGNAL RUN
interrupt() {
    rm -f runs small.json
    HANG=$2 env --default-signal=INT "$program" shrink shot.json "${ours[@]}" --jobs 1 -o small.json >"$out" 2>"$err" &
    read -r <hanging
    kill -s "$1" $!
    local status=0
    wait $! || status=$?
    same $status $((128 + $(kill -l "$1")))
    same "$(find . -name '.physim*')" ""
}
mkfifo hanging
for signal in INT TERM; do
    interrupt $signal 8
    has "$out" "until it was interrupted"
    holds '.steps < 20' small.json
    exits 1 physim run small.json "${ours[@]}"
done
interrupt INT 1
has "$err" "interrupted before the fault was found"
[[ ! -e small.json ]] || fail "something was written"
