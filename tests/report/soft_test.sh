# Reports of soft bodies, short of opening them.
source tests/support/check.sh
source tests/report/page_data.sh
source tests/report/soft_scenes.sh
cd "$tmp"

soft_scene >soft.json
physim report soft.json -o soft.html
data_of soft.html
holds '.replay | .bodies == 1 and .softBodies == 3 and .particles == 9 + 25 + 16 and .moving == 4' data.json
holds '.replay.softs | map(.particles | length) == [9, 16, 16]' data.json # none from within the jelly
holds '.replay | .softs[0].pins == [0] and .links[0][3] == -1 - 8' data.json

# The still has 160 pixels to the metre. The rope is as thick as it is, and parted in the middle.
physim report soft.json --view=-2,0,2,4 -o soft.svg
xmllint --noout soft.svg
has soft.svg 'stroke-width="32"' 'class="pins"'
lacks soft.svg Thinned
grep 'stroke="#00c000"' soft.svg | tail -n 1 >rope.txt
has rope.txt 'L388 320M548 320L' 'fill="none"'

count_triangles() {
    grep -cE '<path d="M[^L]*(L[^L]*){2}Z" fill-opacity="[0-9.]*"/>' "$1"
}

# triangles AZIMUTH: how many a still of the scene on standard input draws.
triangles() {
    cat >space.json
    physim report space.json --camera "$1,20" -o space.svg
    xmllint --noout space.svg
    count_triangles space.svg
}
# A cloth shows from both sides, and of a cube three faces do.
same "$(soft_space_scene '.soft_bodies |= .[:1]' | triangles 30)" 32
same "$(soft_space_scene '.soft_bodies |= .[:1]' | triangles 210)" 32
same "$(soft_space_scene '.soft_bodies |= .[2:]' | triangles 30)" 6

# A large cloth is drawn more coarsely.
soft_space_scene '.steps = 0 | .soft_bodies |= .[:1] | .soft_bodies[0].spacing = 0.019' >large.json
physim report large.json --no-referee --methods lite,discrete,clamp -o large.svg
has large.svg "Large shapes are thinned"
count=$(count_triangles large.svg)
((count > 15000 && count <= 60000)) || fail "$count triangles"
