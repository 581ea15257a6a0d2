# The helpers of check.sh fail when what they look for is missing.
source tests/support/check.sh
echo '{"small": 0.0005, "text": "a", "twin": "a", "rows": [{"n": 1}, {"n": 2}]}' >"$tmp/data.json"

tried() {
    ("$@") # a failure ends only this shell
}

for filter in '.small < 0.001' '0.001 >= .small' '.text == .twin' '.rows[0].n - 3 < -1' \
    '[.rows[].n > 1] == [false, true]' '.absent == null'; do
    exits 0 tried holds "$filter" "$tmp/data.json"
done
for filter in '.small > 0.001' '.absent < 0.001' '.absent <= .small' '.small > .absent' \
    '.rows[2].n < 3' '.absent == .rows[2].n' '.absent'; do
    exits 1 tried holds "$filter" "$tmp/data.json"
done
exits 1 tried holds true /dev/null
exits 1 tried same "$(jq .absent "$tmp/data.json")" "$(jq .lost "$tmp/data.json")"
