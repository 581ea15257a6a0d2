# A loaded scenario steps to the hashes of `physim run`, across rewinds and snapshots.
source tests/support/check.sh
hashes=$(dirname "$program")/tests/loader_print_hashes
export LC_ALL=C

# agree SCENARIO STEPS [METHOD [KEY=VALUE]]
agree() {
    exits 0 physim run "$1" --steps "$2" ${3:+--method "$3"} ${4:+--set "$4"} --threads 1 \
        --no-expect --no-referee --log "$tmp/log.jsonl"
    jq -r '"\(.step) \(.hash)"' "$tmp/log.jsonl" >"$tmp/expected"
    same "$(wc -l <"$tmp/expected")" $(($2 + 1))
    exits 0 "$hashes" "$@"
    cmp "$out" "$tmp/expected" || fail "the loader differs on $*"
}

for scenario in scenarios/*.json; do
    agree "$scenario" 30
done
for scenario in scenarios/{platformer,pool-table,breakable-bridge,artillery}.json scenarios/mechanics/*.json; do
    agree "$scenario" "$(physim expand "$scenario" | jq '.steps // 600')"
done
for method in lite toi guarded; do
    agree tests/loader/yard.json 150 $method ball.radius=0.35
done
agree tests/scenario/everything3.json 40
agree tests/scenario/soft.json 40
agree tests/scenario/soft3.json 20
agree tests/loader/yard.json 150

# In a locale that writes 0,5. localedef complains of the categories that are left out.
printf '%s\n' LC_NUMERIC 'decimal_point "<U002C>"' 'thousands_sep ""' 'grouping -1' 'END LC_NUMERIC' \
    >"$tmp/comma.source"
localedef -c -i "$tmp/comma.source" "$tmp/comma" 2>"$err" || true
exits 0 env -u LC_ALL LANG=C LOCPATH="$tmp" LC_NUMERIC=comma "$hashes" tests/loader/yard.json 150
has "$err" "0,5"
cmp "$out" "$tmp/expected"
