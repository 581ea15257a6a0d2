# The strength and the known weakness of each classic kind of continuous collision, in 3D.
source tests/support/check.sh

gallery=scenarios/3d

# A tumbling brick is shot at a thin board, which is not square to any axis.
cat >"$tmp/shot.json" <<'END'
{"dimensions": 3, "steps": 3, "gravity": [0, 0, 0],
 "bodies": [{"name": "board", "type": "static", "rotation": {"axis": [0, 1, 1], "angle": 0.2},
             "shapes": [{"type": "box", "size": [0.04, 30, 30]}]},
            {"name": "shot", "position": [-1, 0, 0], "velocity": [200, 0, 0], "angular_velocity": [5, 9, 2],
             "shapes": [{"type": "box", "size": [0.2, 0.15, 0.1]}]}]}
END
jq '.bodies[0].shapes = [{type: "heightfield", heights: [range(4) | [0, 0, 0, 0]], spacing: [10, 10], origin: [-15, 0, -15]}] |
    .bodies[0].rotation = {axis: [0.1, 0.1, 1], angle: 1.5}' "$tmp/shot.json" >"$tmp/sheet.json"

# With no CCD it goes through. Only clamp loses time, and less with more sub-steps.
for scenario in "$tmp"/{shot,sheet}.json; do
    exits 0 physim compare "$scenario" --json --methods lite,discrete,speculative,toi,clamp,clamp+ccd_substeps=8
    holds '[.rows[].tunneling] == [1, 1, 0, 0, 0, 0]'
    holds '[.rows[].lost_time] | .[2] == 0 and .[3] == 0 and .[4] > .[5]'
done

# Under clamp only a bullet is swept against a body that can move, and a mesh is never swept.
exits 0 physim compare "$tmp/shot.json" --json --methods clamp,toi --set board.type=kinematic
holds '[.rows[].tunneling] == [1, 0]'
exits 0 physim compare "$tmp/shot.json" --json --methods clamp --set board.type=kinematic --set shot.bullet=true
holds '[.rows[].tunneling] == [0]'
jq '.bodies[1].shapes = [{type: "mesh", vertices: [[0, 0, 0], [0.2, 0, 0], [0, 0.2, 0], [0, 0, 0.2]],
                          triangles: [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]}]' "$tmp/shot.json" >"$tmp/mesh.json"
exits 0 physim compare "$tmp/mesh.json" --json --methods clamp,toi
holds '[.rows[].tunneling] == [1, 0] and .totals[0].work_casts == 0'

# A row of five balls of radius 0.1 falls 1 m in a step, and only the first meets a post, after `way`.
# Each joint opens by a radius before it stops the next ball, unless it is one whose anchors may part.
cat >"$tmp/row.json" <<'END'
{"dimensions": 3, "steps": 1, "gravity": [0, 0, 0], "method": "clamp", "parameters": {"way": 0.25, "scale": 1},
 "bodies": [{"type": "static", "shapes": [{"type": "box", "center": [0, "-(0.6 + way) * scale", 0],
                                           "size": ["0.2 * scale", "scale", "0.2 * scale"]}]},
            {"name": "ball", "repeat": 5, "position": ["i * scale", 0, 0], "velocity": [0, "-60 * scale", 0],
             "shapes": [{"type": "sphere", "radius": "0.1 * scale"}]}],
 "joints": [{"repeat": 4, "type": "spherical", "a": "ball{i}", "b": "ball{i + 1}"}]}
END
falls() { # SCENARIO SCALE WAY FALLS
    exits 0 physim run "$1" --set scale="$2" --set way="$3" --trace "$tmp/row.csv"
    awk -F, -v scale="$2" '$1 == "1" && $2 > 0 { print -$4 / scale }' "$tmp/row.csv" | jq -s . >"$out"
    holds "length == 5 and ([., $4] | transpose | all(.[0] - .[1] | fabs | . < 0.005))"
}
for scale in 1 10 100; do
    falls "$tmp/row.json" $scale 0.25 '[0.25, 0.35, 0.45, 0.55, 0.65]'
done
falls "$tmp/row.json" 1 0.88 '[0.88, 0.98, 1, 1, 1]'
falls "$tmp/row.json" 1 0.92 '[0.92, 1, 1, 1, 1]'
jq '.joints[0].type = "distance"' "$tmp/row.json" >"$tmp/rods.json"
falls "$tmp/rods.json" 1 0.25 '[0.25, 1, 1, 1, 1]'
jq '.bodies[1].bullet = true' "$tmp/row.json" >"$tmp/bullets.json"
falls "$tmp/bullets.json" 1 0.25 '[0.25, 1, 1, 1, 1]'

# Between dynamic bodies toi sweeps only bullets, and clamp not even two of those.
exits 0 physim compare $gallery/two-bullets.json --json --methods toi,clamp,guarded
holds '[.rows[].tunneling] == [0, 1, 0]'
exits 0 physim compare $gallery/two-bullets.json --json --methods toi,guarded --set '*.bullet=false'
holds '[.rows[].tunneling] == [1, 0]'

# The ghosts of speculative grow with speed, with the step, and with the triangles at a vertex.
ghosts() {
    exits 0 physim compare $gallery/ghost-fan.json --json --method speculative "$@"
    jq '.rows[0].ghosts' "$out"
}
usual=$(ghosts)
((0 < $(ghosts --set triangles=3) && $(ghosts --set triangles=3) < $(ghosts --set triangles=8)))
(($(ghosts --set triangles=8) < usual))
(($(ghosts --set speed=15 --steps 16) < usual))
(($(ghosts --hz 120) < usual))

# They grow with the triangles of a grid too.
cat >"$tmp/grid.json" <<'END'
{"dimensions": 3, "steps": 8, "gravity": [0, 0, 0], "method": "speculative", "parameters": {"cells": 2},
 "bodies": [{"type": "static", "shapes": [
              {"type": "heightfield", "origin": [-8, 0, -8], "spacing": ["16 / cells", "16 / cells"],
               "heights": [{"repeat": {"count": "cells + 1", "as": "k"},
                            "value": [{"repeat": "cells + 1", "value": "0.3 * (16 * k / cells - 8)"}]}]}]},
            {"repeat": {"count": 16, "spacing": [0.1, 0.09, 0.3]}, "position": [-6, -0.35, -2.2], "velocity": [30, 0, 0],
             "shapes": [{"type": "sphere", "radius": 0.25, "group": -1}]}]}
END
exits 0 physim compare "$tmp/grid.json" --json --method speculative
coarse=$(jq '.rows[0].ghosts' "$out")
exits 0 physim compare "$tmp/grid.json" --json --method speculative --set cells=16
holds ".rows[0].ghosts > $coarse"

# A tag on either body takes them away, unless welding is off. No other preset has any.
same "$(ghosts --set floor.welding=true)" 0
same "$(ghosts --set 'ball*.welding=true')" 0
same "$(ghosts --set floor.welding=true --set welding=off)" "$usual"
exits 0 physim compare $gallery/ghost-{fan,ball}.json --json --methods predictive,toi,clamp,guarded
holds '[.totals[].ghosts] == [0, 0, 0, 0]'

# Discrete limits let the drawers fly past their stops.
exits 0 physim compare $gallery/filing-cabinet.json --json --methods discrete,discrete+limits=predictive
holds '[.rows[].limit_violations > 0] == [true, false]'

# No method is a straw man. Of the gauntlet, Havok passes 16 and Box3D 14.
exits 0 physim compare scenarios/gauntlet3d --json --methods toi,speculative,speculative+welding=all,clamp
holds '[.totals[].passed] | .[0] >= 30 and .[1] >= 24 and .[2] >= 33 and .[3] >= 20'
holds '.totals | .[1].ghosts > 0 and .[1].snags > 0 and .[2].ghosts == 0 and .[2].snags == 0'
