# The strength and the known weakness of each classic kind of continuous collision.
source tests/support/check.sh

gauntlet=scenarios/gauntlet

# none: a fast body goes through a wall.
exits 0 physim compare $gauntlet/wall-shot-2.json --json --methods clamp+ccd=none,clamp
holds '[.rows[].tunneling] == [1, 0]'

# toi loses no time, until a contact has more impacts in a step than its cap.
exits 0 physim compare $gauntlet/rally-*.json --json --methods toi,toi+ccd_substeps=1
holds '.totals[0] | .passed == 3 and .lost_time == 0'
holds '.totals[1] | .lost_time > 0 and .tunneling == 0'

# Between dynamic bodies it sweeps only bullets.
exits 0 physim compare scenarios/two-bullets.json --json --methods toi,clamp,guarded
holds '[.rows[].tunneling] == [0, 1, 0]'
exits 0 physim compare scenarios/two-bullets.json --json --methods toi,guarded --set '*.bullet=false'
holds '[.rows[].tunneling] == [1, 0]'

# clamp loses time, and less with more sub-steps. bullet-and-wall.json shows the untouched velocity.
exits 0 physim compare $gauntlet/rally-*.json --json --methods clamp,clamp+ccd_substeps=2,clamp+ccd_substeps=8
holds '[.rows[] | select(.method == "clamp") | .lost_time > 0] == [true, true, true]'
holds '[.totals[].lost_time] | .[0] > .[1] and .[1] > .[2]'
holds '[.totals[].tunneling] == [0, 0, 0]'
exits 0 physim run scenarios/bullet-and-wall.json

# With none it sweeps nothing.
exits 0 physim compare $gauntlet/wall-shot-*.json --json --methods clamp+ccd_substeps=0,clamp+ccd=none
holds '.totals | .[0].work_casts == 0 and .[0].tunneling == 3 and .[0].hash == .[1].hash'

# Only a bullet is swept against a body that can move, and terrain is never swept.
cat >"$tmp/shot.json" <<'END'
{"steps": 4, "gravity": [0, 0], "method": "clamp",
 "bodies": [{"name": "board", "type": "kinematic", "shapes": [{"type": "box", "size": [0.1, 4]}]},
            {"name": "ball", "position": [-1, 0], "velocity": [200, 0], "shapes": [{"type": "circle", "radius": 0.1}]}],
 "expect": [{"body": "ball", "x": [-0.16, -0.14]}]}
END
exits 1 physim run "$tmp/shot.json"
exits 0 physim run "$tmp/shot.json" --set ball.bullet=true
exits 0 physim run "$tmp/shot.json" --set board.type=static
jq '.bodies[1].shapes = [{type: "mesh", vertices: [[0.1, 0], [-0.1, 0.1], [-0.1, -0.1]], triangles: [[0, 1, 2]]}]' \
    "$tmp/shot.json" >"$tmp/mesh.json"
exits 1 physim run "$tmp/mesh.json" --set board.type=static --json
holds '.work.casts == 0'

# speculative makes ghosts, and fewer as the step shrinks.
exits 0 physim compare $gauntlet/fly-by-*.json --json --method speculative
holds '[.rows[].ghosts > 0] == [true, true, true]'
coarse=$(jq '.totals[0].ghosts' "$out")
exits 0 physim compare $gauntlet/fly-by-*.json --json --method speculative --hz 480
holds ".totals[0].ghosts < $coarse"

# Welding takes them and the snags away, and walls still hold.
exits 0 physim compare $gauntlet/seam-slide-*.json --json --method speculative
holds '[.rows[].snags > 0] == [true, true, true]'
exits 0 physim compare $gauntlet/{fly-by,seam-slide,wall-shot}-*.json --json --method speculative+welding=all
holds '.totals[0] | .passed == 9 and .ghosts == 0 and .snags == 0'

# A tag on either body welds the contact, unless welding is off.
exits 0 physim compare scenarios/ghost-ball.json --json --set ledge.welding=true --methods speculative,speculative+welding=off
holds '[.rows[].ghosts] == [0, 1]'

# No method is a straw man. With every body a bullet and lost time left out, Box2D 2.4 passes 37 of
# the gauntlet, and Box2D 3 passes 16.
mkdir "$tmp/gauntlet"
for scenario in "$gauntlet"/*.json; do
    jq '.bodies[].bullet = true | del(.expect[] | select(.metric == "lost_time"))' "$scenario" \
        >"$tmp/gauntlet/${scenario##*/}"
done
exits 0 physim compare "$tmp/gauntlet" --json --methods toi,clamp
holds '.totals | .[0].passed >= 37 and .[1].passed >= 16'
jq -r '.totals[] | "\(.method) passes \(.passed)"' "$out"
