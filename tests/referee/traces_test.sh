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
