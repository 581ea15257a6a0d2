# The speed scenes follow their size, and the script makes its tables. No time is checked.
source tests/support/check.sh

bodies() {
    physim run "$1" --set size="$2" --steps 0 --no-referee --json | jq .bodies
}

particles() {
    physim expand "$1" --set size="$2" --lattice | jq '[.soft_bodies[].lattice.masses[]] | length'
}

for scene in bench/scenes/{,3d/}*.json; do
    small=$(bodies "$scene" 0.1)
    large=$(bodies "$scene" 0.4)
    ((large > 2 * small)) || fail "$scene has $small and $large bodies"
done

for scene in bench/scenes/soft/*.json; do
    small=$(particles "$scene" 0.05)
    large=$(particles "$scene" 0.2)
    ((large > 2 * small)) || fail "$scene has $small and $large particles"
done

# physim without CCD stands in for another engine.
cat >"$tmp/peer" <<EOF
#!/bin/bash
"$program" run "\$1" --method discrete --no-expect \${2:+--trace "\$2"} >/dev/null
echo '{"engine": "Other 1.0", "step_ms": 123}'
EOF
chmod +x "$tmp/peer"
PHYSIM_BUILD=$(dirname "$program") exits 0 bench/speed --peer "$tmp/peer" --threads 1 --best-of 2 \
    --methods guarded scenarios/gauntlet/wall-shot-2.json
has "$out" "| wall-shot-2 | 123 |" "geometric mean" "| all | Other 1.0 | 1 |" "| all | guarded | 0 |"
