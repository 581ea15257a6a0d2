# diff, on small files with known differences.
source tests/support/check.sh
cp tests/run/wall.json "$tmp"
cd "$tmp"

cat >a.csv <<'END'
step,body,x,y,angle,vx,vy,omega
0,0,9,0,0,0,0,0
0,1,0,0,0,1,0,0
1,1,1,0,0,1,0,0
1.5,1,1.5,0,0,-1,0,0
2,1,1,0,0,-1,0,0
3,1,0,0,0,-1,0,0
END

# changed SCRIPT STATUS [ARGUMENT...] compares a.csv with what the sed script makes of it.
changed() {
    sed "$1" a.csv >b.csv
    exits "$2" physim diff a.csv b.csv --json "${@:3}"
}

changed 's/^2,1,1,0,0,-1/2,1,1,0,0,-1.0000000000000002/' 1
holds '.step == 2 and .body == 1 and .field == "vx" and .b_bits == "bff0000000000001"'
exits 1 physim diff a.csv - --scenario wall.json --steps 3 <b.csv
has "$out" "step 2, body 1 (ball), vx" "-1.0000000000000002" "-0x1.0000000000001p+0" \
    0xbff0000000000000
changed 's/^2,1,1,/2,1,1.01,/' 0 --tolerance 0.02
holds '.same and .last_step == 3 and .largest > 0.009'
changed 's/^2,1,1,/2,1,1.01,/' 1 --tolerance 0.005

# The same motion, as other engines and spreadsheets write it.
changed 's/,0$/,-0/' 0
changed '/^0,0,/d' 0
changed '/^3,1/a 3,0,9,0,0,0,0,0' 0
changed 's/,/;/g; s/\./,/g; s/$/\r/; 1i My engine' 0
changed 's/^\([0-9.]*\),1,/\1,ball,/; /^0,0,/d' 0 --scenario wall.json --steps 3
sed 's/^\([0-9.]*\),1,/\1,ball,/; s/^0,0,/0,wall,/' a.csv >named.csv
exits 0 physim diff named.csv <(sed '2{h;d};3G' named.csv)
exits 1 physim diff a.csv named.csv
has "$err" "--scenario matches names"

changed '$d' 1
holds '.kind == "step" and .step == 3 and .only_in == "a"'
changed '/^2,1/d' 1
holds '.step == 2 and .field == "x"'
changed '/^3,1/a 3,2,0,0,0,5,0,0' 1
holds '.kind == "body" and .body == 2 and .only_in == "b"'
changed '/^1.5,/d' 1
holds '.kind == "waypoint" and .step == 1.5'
changed '/^1.5,/d' 0 --tolerance 0
changed 's/^1.5,1,1.5/1.5,1,1.4/' 1
holds '.step == 1.5 and .field == "x"'

# Logs of either form and golden files compare with each other, timing aside.
physim run wall.json --log log.csv >/dev/null
physim run wall.json --log log.jsonl --no-referee >/dev/null
physim verify wall.json --update --methods guarded,discrete >/dev/null
exits 0 physim diff log.csv log.jsonl
exits 0 physim diff golden/wall@guarded.golden log.csv
exits 1 physim diff golden/wall@{guarded,discrete}.golden
has "$out" "step 2, hash"
has "$err" "ccd guarded, now none"
exits 1 physim diff golden/wall@{guarded,discrete}.golden --tolerance 0.5 --json
holds '.field == "tunneling" and .a == 0 and .b == 1'
exits 1 physim diff log.jsonl <(jq -c 'if .step == 4 then .contacts += 1 else . end' log.jsonl)
has "$out" "step 4, contacts"
exits 1 physim diff log.jsonl <(sed 7d log.jsonl)
has "$out" "step 6" "only in log.jsonl"
exits 1 physim diff <(sed '$d' log.csv) log.csv
has "$out" "step 10" "only in log.csv"

refuses "only hashes in common" diff golden/wall@guarded.golden log.csv --tolerance 1
refuses "a.csv is a trace and log.csv is not" diff log.csv a.csv
refuses "not a trace, a step log or a golden file" diff a.csv /dev/null
refuses "wall.json:1" diff log.csv wall.json
refuses "missing.csv" diff a.csv missing.csv
