# Opens a report from disk in headless Chromium, with no network, and works its controls.
source tests/support/check.sh
source tests/batch/scenes.sh
source tests/report/soft_scenes.sh
source tests/report/space_scene.sh
source tests/support/browser.sh
command -v chromium >/dev/null || exit 77
scripts=$PWD/tests/report
cd "$tmp"

awkward_scene >shot.json
physim sweep shot.json --methods discrete,toi --vary hz=60,120 --vary speed=3,6,120 -o sweep.csv
physim report shot.json --methods discrete,toi --sweep sweep.csv -o desktop.html
add_scripts desktop.html "$scripts"/{browser_tools,browser}.js
same "$(in_browser "$tmp/desktop.html")" passed

# Under `discrete` the drawer passes its stop in step 1, and the ball the wall in step 2.
shot_scene | jq '.bodies += [{name: "drawer", position: [0, 1], velocity: [40, 0], mass: 1}]
    | .joints = [{type: "prismatic", b: "drawer", limits: [0, 0.5]}]
    | .expect = [{metric: "tunneling", max: 0}, {metric: "limit_violations", max: 0}, {body: "wall", x: [3, 3]}]' >mixed.json
physim report mixed.json --methods predictive,toi,clamp,discrete -o phone.html
add_scripts phone.html "$scripts"/{browser_tools,browser_phone}.js
# Chromium's window cannot be this narrow, but a frame can.
echo '<iframe src="phone.html" width="390" height="700" style="border: 0"></iframe>' >frame.html
same "$(in_browser "$tmp/frame.html")" passed

physim report mixed.json --no-referee -o unchecked.html
echo 'const cells = [...byId("totals").rows[1].cells].slice(1, 3);
    console.log(cells.map(cell => `${cell.className}: ${cell.textContent}`).join(", "));' >cell.js
add_scripts unchecked.html cell.js
same "$(in_browser "$tmp/unchecked.html")" "quiet: passed, quiet: 2 of 3 skipped"

space_scene >yard.json
physim report yard.json --methods discrete,guarded --view=-1,-1,-1,5,3,1 --camera 0,0 -o space.html
add_scripts space.html "$scripts"/{browser_tools,browser_space}.js
same "$(in_browser "$tmp/space.html")" passed

soft_scene >soft.json
soft_space_scene >soft3.json
physim report soft.json -o soft.html
physim report soft3.json --view=-1,-1,-1,3,3,1 --camera 0,0 -o soft3.html
for page in soft.html soft3.html; do
    add_scripts $page "$scripts"/{browser_tools,browser_soft}.js
    echo "<iframe src='$page' width='560' height='800'></iframe>" >>frames.html
done
same "$(in_browser "$tmp/frames.html" | paste -s -d ' ')" "passed passed"
