source tests/support/check.sh
source tests/batch/scenes.sh
cd "$tmp"
shot_scene >shot.json

exits 0 physim sweep shot.json --vary method=discrete,toi --vary speed=6,120 --json
holds '[.rows[] | [.run, .method, .speed, .tunneling]] ==
    [[1, "discrete", 6, 0], [2, "discrete", 120, 1], [3, "toi", 6, 0], [4, "toi", 120, 0]]'
same "$(jq -r '.rows[3].hash' "$out")" "$(physim run shot.json --method toi --json | jq -r .hash)"

# Another step rate keeps the duration, and counts are also given for each second.
jq '.steps = 30' shot.json >short.json
exits 0 physim sweep short.json --method discrete --vary hz=30,60 --json
holds '[.rows[] | [.steps, .tunneling_per_s]] == [[15, 2], [30, 2]]'

# In free fall the integrator's error halves with the step.
echo '{"steps": 30, "bodies": [{"shapes": [{"type": "circle", "radius": 1}]}]}' >fall.json
exits 0 physim sweep fall.json --method discrete --vary hz=30,60 --reference auto --repeat 2 --json
holds '.rows[0].reference_max / .rows[1].reference_max | . > 1.9 and . < 2.1'

# A run that cannot finish is a row.
exits 0 physim sweep shot.json --methods broken,toi --engine 'broken=exit 9; :' --json
holds '[.rows[] | [.status, .hash == null]] == [["error", true], ["passed", false]]'
has "$err" "1 of the runs did not finish"

echo '{"hz": 1, "steps": 1000, "method": "discrete", "bodies": [{"name": "rocket"}],
    "events": [{"step": 3, "body": "rocket", "force": [1e15, 0]}]}' >wild.json
exits 0 physim sweep wild.json --vary rocket.mass=1e-22,1e12 --json
holds '[.rows[].status] == ["error", "passed"] and (.rows[0].message | contains("not finite"))'

# Neither the number of jobs nor the format changes the rows.
sweep=(sweep shot.json --steps 8 --methods 'discrete,clamp' --vary speed=1..200:100:log)
physim "${sweep[@]}" --jobs 1 -o whole.csv
physim "${sweep[@]}" --jobs 5 -o whole.jsonl
rows=$(untimed whole.csv)
same "$(jq -c 'del(.step_ms, .step_ms_spread)' whole.jsonl)" "$rows"

# It goes on from wherever a kill left the file, and keeps the rows that were there.
for format in csv jsonl; do
    for size in 0 3 200 30000; do
        head -c "$size" "whole.$format" >"cut.$format"
        exits 0 physim "${sweep[@]}" -o "cut.$format"
        same "$(untimed "cut.$format")" "$rows"
    done
    same "$(head -n 20 "cut.$format")" "$(head -n 20 "whole.$format")"
done
{ head -n 30 whole.csv && head -c 5000 /dev/zero; } >cut.csv # as after a power cut
exits 0 physim "${sweep[@]}" -o cut.csv
has "$err" "already has 29 of"
same "$(untimed cut.csv)" "$rows"
cp whole.csv before.csv
exits 0 physim "${sweep[@]}" -o whole.csv
has "$err" "already has 200 of its 200 rows"

# A real kill, from the outside engine of the third run.
echo "echo >>calls; [ \$(wc -l <calls) = 3 ] && kill -KILL \$(cat pid); exit 9" >killer.sh
killed=(sweep shot.json --method e --engine 'e=sh killer.sh' --vary speed=1..5 --jobs 1 -o killed.csv)
exits 137 bash -c 'bash -c '\''echo $$ >pid; exec "$@"'\'' - "$@"; exit' - "$program" "${killed[@]}"
same "$(wc -l <killed.csv)" 3
exits 0 physim "${killed[@]}"
same "$(wc -l <killed.csv) $(wc -l <calls)" "6 6"

# A full disk leaves whole rows only.
exits 3 bash -c 'ulimit -f 8; exec "$@"' - "$program" "${sweep[@]}" -o full.csv
same "$(tail -c 10 full.csv)" ',"passed"'

# A file that holds anything else is left alone.
refuses --restart "${sweep[@]}" --set ball.friction=0 -o whole.csv
refuses "another shard" "${sweep[@]}" --shard 2/2 -o whole.csv
exits 2 flock whole.csv "$program" "${sweep[@]}" -o whole.csv
cmp whole.csv before.csv
printf 'my notes' >notes.csv
refuses "not a sweep's table" "${sweep[@]}" -o notes.csv
same "$(cat notes.csv)" "my notes"
exits 0 physim "${sweep[@]}" -o notes.csv --restart
same "$(untimed notes.csv)" "$rows"

# Shards, in any order and format, and counted from 1 or from 0.
physim "${sweep[@]}" --shard 1/3 -o 1.csv
physim "${sweep[@]}" --shard 2/3 -o 2.jsonl
physim "${sweep[@]}" --shard 0/3 -o 3.csv
physim "${sweep[@]}" --shard 300/300 -o empty.csv
same "$(untimed 3.csv empty.csv 1.csv 2.jsonl)" "$rows"
physim merge whole.csv | cmp - whole.csv
sed 's/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/$/\r/' 1.csv | head -c -2 >saved.csv # by a spreadsheet
same "$(untimed saved.csv 2.jsonl 3.csv)" "$rows"
refuses "run 2 of 200 is missing" merge 1.csv 3.csv
same "$(wc -c <"$out")" 0
refuses "run 1 is doubled" merge 1.csv 2.jsonl 3.csv 1.csv -o merged.csv
physim "${sweep[@]}" --set ball.friction=0 --shard 3/3 -o other.csv
refuses "not of the same sweep" merge 1.csv 2.jsonl other.csv -o merged.csv
head -c -4 3.csv >torn.csv
refuses "torn.csv ends within a row" merge 1.csv 2.jsonl torn.csv -o merged.csv
sed -E '2s/("[0-9a-f]{16}"),1,/\1,2,/' 1.csv >later.csv
refuses "later release" merge later.csv
[[ ! -e merged.csv ]]

# A table that another program has saved again gives the clean one.
physim sweep shot.json --methods discrete,toi --vary hz=30,60 --vary ball.bullet=false,true \
    --set speed=6.5 -o clean.csv
physim sweep shot.json --method toi --vary speed=0.5,1200.25 -o fixed-rate.csv
for clean in clean.csv fixed-rate.csv; do
    saved() {
        tr -d '"' <$clean | "$@" >saved.csv
        physim merge saved.csv | cmp - $clean || fail "saved again by: $*"
    }
    saved sh -c 'read -r header; echo "$header"; sort -rn'
    saved sed 's/[^,]*/"&"/g'
    saved awk '{ print (NR > 1 ? NR - 2 : "") "," $0 }'
    saved sed '1s/run,method/Run,METHOD/; 1s/status.*/\U&/; 1s/_/ /g; s/true/True/; s/false/FALSE/; s/,,/,NA,/g'
    saved sed '1i Sweep of the shot, 3 May\n'
    saved iconv -t UTF-16
    saved awk -F, -v OFS=';' '{ line = ""; for (i = NF - 8; i <= NF; i++) line = line $i OFS
        for (i = 1; i < NF - 8; i++) line = line $i OFS; print line }'
done
cut -d , -f 1-38,40- fixed-rate.csv >hashless.csv
exits 0 physim merge hashless.csv --json
holds '.rows[1] | .speed == 1200.25 and (has("hash") | not)'
refuses "saved it in a form" sweep shot.json --method toi --vary speed=0.5,1200.25 -o saved.csv
sed 's/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/1200,25/1.200/' fixed-rate.csv >grouped.csv
refuses '"1.200" on line 3 is ambiguous' merge grouped.csv
work=$(physim merge fixed-rate.csv --json | jq '.rows[0].work')
sed "2s/,$work,/,1.586,/" fixed-rate.csv >grouped.csv
refuses "grouped.csv:2: work must be a whole number, not 1.586" merge grouped.csv

# Names survive as text, and a parameter may be called what a figure is.
awkward_scene | sed 's/"speed"/"work"/' >awkward.json
physim sweep awkward.json --method toi --vary work=1,2 -o awkward.csv
has awkward.csv "\"'=1+1," "run,method,vary.work,status"
physim merge awkward.csv | cmp - awkward.csv

# Mistakes show before any run.
refuses speed sweep shot.json --vary speeed=1,2
refuses "FROM..TO" sweep shot.json --vary speed=1:5
refuses velocity_iterations sweep shot.json --vary velocity_iterations=1..2:3
refuses "cannot both" sweep shot.json --vary hz=30 --hz 60
refuses "I from 1 to N" sweep shot.json --shard 4/3
