# The committed golden files hold, and cover every preset. scripts/update-golden rewrites them.
source tests/support/check.sh

physim verify scenarios | grep -v '^ok '
for preset in lite discrete predictive speculative toi clamp guarded; do
    has "golden/scenarios/drawer@$preset.golden" "preset $preset"
done
