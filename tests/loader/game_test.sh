# The example game plays as its story says, and rolls back to the same hashes.
source tests/support/check.sh
game=$(dirname "$program")/examples/game

exits 0 physim run examples/bridge.json --threads 1
exits 0 "$game" examples/bridge.json
has "$out" "picked up the crate" "above plank4" "above river" "crate hit plank" "kN" \
    "crate fell into the river" "to the same 360 hashes"
lacks "$out" "from 0 wrong guesses"
grep -q '^|.*o+o' "$out" || fail "the bridge is not drawn"

exits 1 "$game" "$tmp/missing.json"
has "$err" missing.json
