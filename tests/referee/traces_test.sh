# Other engines' traces, against the figures that an independent referee gave them.
source tests/support/check.sh

judged=0
while IFS=$'\t' read -r trace scenario _ figures; do
    exits 0 physim judge "scenarios/$scenario" "tests/referee/traces/$trace" --json --no-expect
    holds "[.metrics | .tunneling, .ghosts, .limit_violations, .max_limit_linear,
            .max_limit_angular, .max_penetration, .max_joint_error] as \$found
           | [\$found, [${figures//$'\t'/,}]] | transpose | all((.[0] - .[1] | fabs) <= 0.0005 * .[1])"
    judged=$((judged + 1))
done < <(tail -n +2 tests/referee/traces/expected.tsv)
same $judged 12

# A run and its trace get the same hash and figures, though bodies turn wildly between bounces.
same_run='[.hash, (.metrics | del(.snags, .missed_sensors, .lost_time))]'
for method in clamp guarded; do
    exits 0 physim run scenarios/gauntlet/room-3.json --method $method --no-expect --json \
        --trace "$tmp/room.csv"
    expected=$(jq -c "$same_run" "$out")
    exits 0 physim judge scenarios/gauntlet/room-3.json - --no-expect --json < <(cat "$tmp/room.csv")
    same "$(jq -c "$same_run" "$out")" "$expected"
done
