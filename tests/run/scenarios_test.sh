# Every scenario that ships meets its expectations.
source tests/support/check.sh

mapfile -t scenarios < <(find scenarios -name '*.json' | sort)
((${#scenarios[@]} > 0)) || fail "no scenarios"
failed=()
for scenario in "${scenarios[@]}"; do
    physim run "$scenario" >"$tmp/page" || {
        failed+=("$scenario")
        sed -n '1p; /^expectations/,$p' "$tmp/page"
    }
done
((${#failed[@]} == 0)) || fail "${#failed[@]} of ${#scenarios[@]} failed: ${failed[*]}"
