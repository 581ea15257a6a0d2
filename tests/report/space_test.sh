# Reports of 3D scenes, short of opening them.
source tests/support/check.sh
source tests/report/page_data.sh
source tests/report/space_scene.sh
cd "$tmp"

space_scene >yard.json
physim report yard.json --methods discrete,guarded -o yard.html
has yard.html "three.js is under the MIT licence" WebGLRenderer
data_of yard.html
holds '.replay | .dimensions == 3 and .moving == 3 and .simplified == false' data.json
holds '.replay.runs[0].incidents[0] | .[1] == 0 and (.[3] - 3 | fabs) < 0.3 and .[4:6] == [0, 0]' data.json

# A 2D page does without the library.
echo '{"steps": 1, "bodies": [{"shapes": [{"type": "circle", "radius": 1}]}]}' >flat.json
physim report flat.json -o flat.html
lacks flat.html "three.js is under the MIT licence"

# ring OPTION...: where the incident is, in a still of 936 × 468 pixels that shows 8 × 4 m.
ring() {
    physim report yard.json --method discrete --view=-4,-2,-4,4,2,4 "$@" -o yard.svg
    xmllint --noout yard.svg
    sed -n 's/^<circle cx="\([0-9]*\)[^"]*" cy="\([0-9]*\).*/\1 \2/p' yard.svg
}
read -r x y < <(ring --camera 0,0)
((x > 780 && x < 860 && y == 234)) || fail "the ring is at $x, $y"
same "$(ring --camera 90,0)" "468 234"
has yard.svg "1 tunneling" "&lt;b&gt;ball" 'fill="#00c000"'

# A scene that is turned as a whole looks the same.
jq -n '{dimensions: 3, steps: 9, bodies: [{type: "static", shapes: [{type: "box", size: [4, 1, 2]}]},
    {position: [1, 3, 0], shapes: [{type: "sphere", radius: 0.3}]}]}' >level.json
jq '.gravity = [0, 0, -10] | .bodies[].rotation = [1, 0, 0, 1] | .bodies[1].position = [1, 0, 3]' level.json >turned.json
physim report level.json -o level.svg
physim report turned.json -o turned.svg
same "$(grep '<path' turned.svg)" "$(grep '<path' level.svg)"

# A large surface is drawn more coarsely, and still whole.
jq -n '{dimensions: 3, steps: 0, bodies: [{type: "static", shapes: [{type: "heightfield", spacing: [1, 1],
    heights: [range(250) | [range(250) | 0]]}]}]}' >plain.json
physim report plain.json --no-referee -o plain.html
data_of plain.html
holds '.replay.simplified' data.json
holds '.replay.looks[0][1] / " " | .[1:] | map(tonumber) | .[0] as $n | .[1:3 * $n + 1] as $at | .[3 * $n + 1:]
    | [range(0; length; 3) as $i | .[$i:$i + 3] | map($at[3 * .:3 * . + 3])
       | (.[1][0] - .[0][0]) * (.[2][2] - .[0][2]) - (.[1][2] - .[0][2]) * (.[2][0] - .[0][0]) | fabs / 2]
    | length <= 100000 and length > 20000 and add > 0.98 * 249 * 249 and add <= 249 * 249' data.json

refuses '--view takes 6 numbers where "dimensions" is 3' report yard.json --view 0,0,1,1 -o x.svg
refuses '--view takes 4 numbers' report flat.json --view 0,0,0,1,1,1 -o x.svg
refuses '--camera is for' report flat.json --camera 0,0 -o x.svg
refuses '--camera takes AZIMUTH,ELEVATION' report yard.json --camera 0,91 -o x.svg
