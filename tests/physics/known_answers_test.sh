# Each scene holds answers from mechanics, which every preset must give, and so every solver.
source tests/support/check.sh

failed=()
for scene in tests/physics/scenes/*.json; do
    for preset in lite discrete predictive speculative toi clamp guarded; do
        physim run "$scene" --method "$preset" --json >"$tmp/result" || {
            failed+=("$(basename "$scene" .json)@$preset")
            echo "${failed[-1]}: $(jq -c '.outcomes[] | select(.outcome != "passed")' "$tmp/result")"
        }
    done
done
((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
