# Mesh files as levels, and the probes in them.
source tests/support/check.sh
source tests/import/meshes.sh
cd "$tmp"

# probes_lie FILTER: it is true of every probe's $x, $y and $z.
probes_lie() {
    holds "[.bodies[1:][].position as [\$x, \$y, \$z] | $1] | length == 200 and all"
}

rough_room >room.obj
exits 0 physim import room.obj --probes 200
holds '.dimensions == 3 and .name == "room" and (.bodies[0].shapes[0].triangles | length) == 34'
probes_lie '$x > 0.17 and $x < 7.83 and $y > 0.17 and $y < 2.83 and $z > 0.17 and $z < 7.83'
probes_lie '$x < 0.9 or $x > 3.6 or $z < 0.9 or $z > 3.6'
holds '[.bodies[1:][].position | [.[0] > 4, .[1] > 1.5, .[2] > 4]] | unique | length == 8'
holds '[.bodies[1:][].velocity | map(. * .) | add | sqrt | . > 49.999 and . < 50.001] | all'
cp "$out" first.json
physim import room.obj --probes 200 | cmp - first.json
differ "$(physim import room.obj --probes 200 --seed 1)" "$(<first.json)"

# In the open, they stay above the ground and out of what stands on it.
{ quad -10 0 -10 -10 0 10 10 0 10 10 0 -10 && block -4 0 -4 4 3 4; } >'yard {1}.obj'
exits 0 physim import 'yard {1}.obj' --probes 200 --probe-size 1
probes_lie '$y > 0.87 and ($y > 3 or ($x | fabs) > 4 or ($z | fabs) > 4)'
quad 0 0 0 0 9 0 9 9 0 9 0 0 >wall.obj
exits 0 physim import wall.obj --probes 200
probes_lie '($z | fabs) > 0.17 or ([$x, $y] | min < 0 or max > 9)'

# Millimetres, with z up.
block 0 0 0 4000 6000 2000 >hall.obj
exits 0 physim import hall.obj --scale 0.001 --up z --probes 200
probes_lie '$x > 0 and $x < 4 and $y > 0 and $y < 2 and $z > -6 and $z < 0'
holds '.bodies[0] | (.rotation[0] + 0.7071 | fabs) < 1e-4 and (.shapes[0].vertices | max) == [4, 6, 2]'

# The file's decimals are kept, and the scenario does not need the file.
mkdir elsewhere
quad 0.1 0 0 1.234567 0 0 1 0 -70.3 0 0 1e-3 >exact.obj
physim import exact.obj -o elsewhere/exact.json
rm exact.obj
exits 0 physim expand elsewhere/exact.json
holds '.bodies[0].shapes[0].vertices == [[0.1, 0, 0], [1.234567, 0, 0], [1, 0, -70.3], [0, 0, 0.001]]'

physim import room.obj --probes 12 --probe-speed 80 --steps 30 -o probed.json
exits 0 physim run probed.json
exits 1 physim run probed.json --method discrete
has "$out" "no probe goes through the level"

refuses "cannot read none.obj" import none.obj
head -c 100 room.obj >cut.obj
printf '\nv 1 2' >>cut.obj
refuses "a vertex needs three numbers" run cut.obj
refuses "found no open space for probes 5 m across" import hall.obj --scale 0.001 --probes 1 --probe-size 5
refuses "choices for a Tiled map" import room.obj --layer walls
refuses "choices for a mesh file" import first.json --up z
refuses "room.obj" import room.obj -o room.obj
