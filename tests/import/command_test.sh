source tests/support/check.sh

# An export runs as it is, and the same once it is imported. A wheel of radius 0.5 m that is driven
# at 4 rad/s carries the cart at 2 m/s.
cart=tests/import/cart.json
exits 0 physim run "$cart" --json
direct=$(jq -r .hash "$out")
exits 0 physim import "$cart" -o "$tmp/cart.json"
jq '.expect = [{"body": "cart", "vx": [1.98, 2.02]}]' "$tmp/cart.json" >"$tmp/driven.json"
exits 0 physim run "$tmp/driven.json" --json
holds ".hash == \"$direct\" and .expectations.passed == 1"
refuses "choices for a Tiled map" import "$cart" --probes 3
refuses "would replace the input" import "$tmp/cart.json" -o "$tmp/cart.json"

# Tilesets and templates in other files, XML and JSON.
level=tests/import/level/level.tmj
exits 0 physim import "$level" --pixels-per-metre 8
has "$err" "there is no file tests/import/level/lost.tsj" '"ground" (19 marked shapes)'
holds '.bodies[1].shapes == [{"type": "polygon", "vertices": [[2, -8], [6, -8], [6, -7]]},
                             {"type": "circle", "name": "peg", "radius": 0.5, "center": [6.5, -3.5]}]'
exits 0 physim import "$level" --tiles merged
holds '[.bodies[].shapes[].type] == ["polygon", "polygon", "circle", "chain", "chain"]'
refuses 'no layer is named "floor"; it has "ground", "things"' import "$level" --layer floor
refuses "needs --probes" import "$level" --probe-speed 5
refuses "no open space" import "$level" --probes 1 --probe-size 9

# An instance may replace its template's kind of shape and class.
echo '<template><object type="Rock"><polygon points="0,0 32,0 32,32"/></object></template>' >"$tmp/wedge.tx"
echo '<template><object type="Rock" width="32" height="32"/></template>' >"$tmp/box.tx"
cat >"$tmp/instances.tmx" <<'END'
<map tilewidth="16" tileheight="16"><objectgroup name="things">
 <object template="wedge.tx"/>
 <object template="wedge.tx"><polyline points="0,0 64,0 64,64"/></object>
 <object template="wedge.tx" width="16" height="16"><ellipse/></object>
 <object template="box.tx"/>
 <object template="box.tx" type="Mist"/>
</objectgroup></map>
END
exits 0 physim import "$tmp/instances.tmx" --class rock
holds '.bodies[0].shapes | map(.type) == ["polygon", "chain", "circle", "box"] and .[3].size == [2, 2]'

# Two commands say whether anything gets through the level.
exits 0 physim import "$level" --probes 10 --probe-speed 100 --steps 20 -o "$tmp/probed.json"
exits 1 physim run "$tmp/probed.json" --method discrete --json
holds '.metrics.tunneling > 0'
exits 0 physim run "$tmp/probed.json" --method toi --no-expect --json
holds '.metrics.tunneling == 0'
