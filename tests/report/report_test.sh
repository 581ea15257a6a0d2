source tests/support/check.sh
source tests/batch/scenes.sh
cd "$tmp"
shot_scene >shot.json

# Puts a page's data in $out.
data_of() {
    sed -n 's/^<script id="data" type="application\/json">//p' "$1" >"$out"
}

xpath() {
    xmllint --xpath "$1" "$2"
}

exits 0 physim report shot.json --methods discrete,toi -o shot.html
data_of shot.html
holds '[.replay.runs[].incidentCounts[0]] == [1, 0] and .replay.runs[0].incidents[0][0] == 2'
holds '.replay.runs[0] | (.steps | length) == 61 and (.series.energy | length) == 61'
holds '.replay.view | .[0] < 0 and .[2] > 3 and .[2] < 10' # the ball that escapes is not followed
! grep -qE '(src|href)=|url\(|@import|https?:' shot.html || fail "the page refers to something outside it"

# An outside trace is judged as the run that made it was.
physim run shot.json --method discrete --trace outside.csv >/dev/null
exits 0 physim report shot.json --trace outside.csv --method discrete --view -1,-2,5,2 -o both.html
data_of both.html
holds '.replay.view == [-1, -2, 5, 2]'
holds '.replay | [.results[].method] == ["discrete", "outside.csv"] and .runs[0].poses == .runs[1].poses'
holds '[.replay.runs[] | [.approximate, .incidentCounts[0]]] == [[false, 1], [true, 1]]'
head -n 5 outside.csv >short.csv
refuses short.csv report shot.json short.csv -o short.html
[[ ! -e short.html ]]

# A long run is thinned, but keeps its end and the step of its incident.
exits 0 physim report shot.json --method discrete --steps 50001 -o long.html
data_of long.html
holds '.replay.runs[0] | .stride == 3 and .steps[:3] == [0, 2, 3] and .steps[-1] == 50001 and
    (.series.energy | length) <= 1200'

# Every run keeps the step of any run's incident, even one that a later run finds.
exits 0 physim report shot.json --methods toi,discrete --steps 50001 -o long.html
data_of long.html
holds '[.replay.runs[].steps[:3]] == [[0, 2, 3], [0, 2, 3]] and .replay.runs[1].incidents[0][0] == 2'

# A long name is cut between characters.
jq '.bodies[1].name = "x" + "é" * 300' shot.json >long-name.json
exits 0 physim report long-name.json --method discrete -o long.html
data_of long.html
holds '.replay.runs[0].incidents[0][2] | startswith("x" + "é" * 99 + "… went through wall")'

awkward_scene >awkward.json
exits 0 physim report awkward.json --methods discrete,toi -o still.svg
same "$(xpath 'count(//*[local-name()="circle"])' still.svg)" 1
same "$(xpath 'count(//*[local-name()="img" or local-name()="b"])' still.svg)" 0
xpath 'string(//*[local-name()="circle"])' still.svg >"$out"
has "$out" 'step 2: <b>$(ball)</b>&|'
has still.svg "1 tunneling" "no incidents"

# With nothing to draw there is still a picture.
echo '{"steps": 0, "bodies": [{"type": "static"}]}' >bare.json
exits 0 physim report bare.json -o bare.svg
xmllint --noout bare.svg
lacks bare.svg nan

physim sweep shot.json --method discrete --vary speed=6,120 -o sweep.csv
exits 0 physim report sweep.csv -o sweep.html
data_of sweep.html
holds '.sweep | (.columns | index("tunneling")) as $at | [.rows[] | [.[2], .[$at]]] == [[6, 0], [120, 1]]'

exits 0 physim report shot.json --sweep sweep.csv -o sweep.html
lacks "$err" "sweep of"
exits 0 physim report bare.json --sweep sweep.csv -o sweep.html
has "$err" 'sweep.csv is a sweep of the scenario "shot", not of "bare"'

refuses "only as .html" report sweep.csv -o sweep.svg
refuses "not a sweep's table" report outside.csv -o sweep.html
refuses extension report shot.json -o shot.png
refuses --view report shot.json --view 1,0,0,1 -o shot.svg
refuses "needs -o" report shot.json

# Colours, one-way shapes and breaks are drawn, and a broken rope is not.
echo '{"steps": 10, "bodies": [
    {"type": "static", "position": [3, 0], "shapes": [{"type": "box", "size": [2, 0.2], "one_way": [0, 1]}]},
    {"mass": 1, "color": "teal", "shapes": [{"type": "circle", "radius": 0.1},
        {"type": "circle", "radius": 0.1, "center": [0.2, 0], "color": "#abc"}]}],
    "joints": [{"name": "rope", "type": "distance", "b": 1, "anchor_a": [0, 1], "break_force": 1}]}' >"$tmp/game.json"
physim report "$tmp/game.json" -o "$tmp/game.svg"
has "$tmp/game.svg" 'fill="teal"' 'fill="#abc"' 'M0 -0.08L0 0.08' 'rope broke' "no incidents"
lacks "$tmp/game.svg" '<path stroke="#334155" d='
physim report "$tmp/game.json" --set rope.break_force=1000 -o "$tmp/game.svg"
has "$tmp/game.svg" '<path stroke="#334155" d='
physim report "$tmp/game.json" -o "$tmp/game.html"
has "$tmp/game.html" '[0,"teal",' '"breaks":[[1,0,'
