# scripts/physics-guard: once a revision is released, its hashes cannot change.
source tests/support/check.sh
guard=$PWD/scripts/physics-guard
cp tests/run/wall.json "$tmp/a wall.json"
cd "$tmp"
golden="golden/a wall@guarded.golden"

change_a_hash() {
    sed -i 's/^5 .*/5 0000000000000000/' "$golden"
}

physim verify "a wall.json" --update >/dev/null
change_a_hash
exits 0 "$guard" golden
has "$out" "No physics revision has been released"

physim verify "a wall.json" --update >/dev/null
exits 0 "$guard" --release golden
sed -i 's/$/\r/' "$golden" golden/released
exits 0 "$guard" golden
change_a_hash
exits 1 "$guard" golden
has "$out" "a wall@guarded.golden: its hashes changed"
exits 1 "$guard" --release golden
sed -i 's/^physics .*/physics 1000/' "$golden"
exits 0 "$guard" golden

# A scenario that changed may have other hashes.
sed -i 's/360/300/' "a wall.json"
physim verify "a wall.json" --update >/dev/null
exits 0 "$guard" golden
