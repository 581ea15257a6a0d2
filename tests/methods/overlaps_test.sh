# Guarded on bodies that start inside each other, or flush against each other.
source tests/support/check.sh

# no_wilder_than_clamp SCENARIO OPTION...
no_wilder_than_clamp() {
    local gain
    exits 0 physim run "$@" --json --method clamp
    gain=$(jq .metrics.energy_gain "$out")
    exits 0 physim run "$@" --json --method guarded
    holds ".steps == 30 and .metrics.energy_gain <= $gain"
}

cat >"$tmp/boxes-on-one-spot.json" <<'END'
{"parameters": {"boxes": 20}, "steps": 30,
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [1000, 1], "center": [0, -0.5]}]},
   {"repeat": "boxes", "position": [0, 1], "shapes": [{"type": "box", "size": [1, 1]}]}]}
END
no_wilder_than_clamp "$tmp/boxes-on-one-spot.json" --set boxes=16
no_wilder_than_clamp "$tmp/boxes-on-one-spot.json" --set boxes=20

cat >"$tmp/rings-on-one-spot.json" <<'END'
{"steps": 30,
 "bodies": [
   {"type": "static", "shapes": [{"type": "box", "size": [1000, 1], "center": [0, -0.5]}]},
   {"repeat": 12, "position": [0, 3],
    "shapes": [{"repeat": {"ring": 60, "radius": 1}, "type": "circle", "radius": 0.3}]}]}
END
no_wilder_than_clamp "$tmp/rings-on-one-spot.json"

# A ball at 300 m/s passes through none of a row of thin plates that touch.
cat >"$tmp/plates.json" <<'END'
{"steps": 20, "gravity": [0, 0], "sleep": false,
 "bodies": [
   {"position": [-2, 0], "velocity": [300, 0], "shapes": [{"type": "circle", "radius": 0.2, "density": 50}]},
   {"repeat": {"count": 120, "spacing": [0.05, 0]}, "shapes": [{"type": "box", "size": [0.05, 1]}]}]}
END
exits 0 physim run "$tmp/plates.json" --json --method guarded
holds '.metrics.tunneling == 0'

hash_of() {
    exits 0 physim run "$@" --json --no-expect
    jq .hash "$out"
}

# The slop belongs to other solvers, whose results it does change.
for scenario in "$tmp/boxes-on-one-spot.json" "$tmp/plates.json" scenarios/loads/anvil.json \
    scenarios/overlap-recovery.json scenarios/ragdoll.json; do
    plain=$(hash_of "$scenario" --method guarded)
    for slop in 0 0.05; do
        same "$(hash_of "$scenario" --method guarded --set slop=$slop)" "$plain"
    done
done
plain=$(hash_of scenarios/loads/anvil.json --method toi)
changed=$(hash_of scenarios/loads/anvil.json --method toi --set slop=0.05)
differ "$changed" "$plain"
