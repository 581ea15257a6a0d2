// A 3D shot under two methods, seen along the z axis at first.

const [through, stopped] = player.scenes.map(scene => scene.canvas);
const pixels = place => player.camera.lens(through).toPixels(place);
const isSolid = (canvas, place) => colourAt(canvas, pixels(place))[3] > 240;
const isNear = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.01;

function drag(to, properties) {
  point(through, 'pointerdown', [100, 100], {buttons: 1, ...properties});
  point(through, 'pointermove', to, {buttons: 1, ...properties});
  point(through, 'pointerup', to);
}

function checkBodies() {
  check(!byId('notes').textContent.includes('WebGL'), 'the browser has WebGL');
  byId('trails').click();
  check(isSolid(through, [0, 0.1, 0]) && !isSolid(through, [0, 0.3, 0]), 'the ball has its size');
  const [red, green] = colourAt(through, pixels([0.6, 2, 0]));
  check(green > 100 && red < 60 && !isSolid(through, [0, 2.6, 0]), 'the green plank lies level');
  point(through, 'pointermove', pixels([0, 0, 0]));
  check(byId('tooltip').textContent.includes('<b>ball</b>'), 'the ball is named, as text');
  player.seek(30);
  check(isSolid(through, [0, 2.6, 0]) && !isSolid(through, [0.6, 2, 0]), 'it has turned upright');
  check(isSolid(stopped, [2.7, 0.1, 0]) && !isSolid(through, [2.7, 0.1, 0]), 'only one ball stops');
}

function checkIncident() {
  press('n');
  press('p');
  check(shows(2) && byId('selected').textContent.includes('wall'), 'P finds the incident');
  const [red, green] = colourAt(through, pixels([4, 0.1, 0]));
  check(red > 1.8 * green, 'its body is red');
}

function checkCamera() {
  const before = pixels([0, 0, 0]), {middle} = player.camera, held = pixels(middle);
  drag([100 - Math.PI / 2 / RADIANS_A_PIXEL, 100]);
  check(isNear(pixels(middle), held), 'a drag orbits the middle');
  check(player.camera.lens(through).axes[2][0] > 0.999, 'to look along x');
  check(!isSolid(stopped, [3.05, 0.7, 0.7]), 'the wall can be seen through');
  byId('see-through').click();
  check(isSolid(stopped, [3.05, 0.7, 0.7]), 'until that is switched off');
  drag([140, 100], {shiftKey: true});
  check(isNear(pixels(middle), [held[0] + 40, held[1]]), 'with Shift a drag pans');
  byId('fit').click();
  check(isNear(pixels([0, 0, 0]), before), 'Fit returns');
}

runChecks(checkBodies, checkIncident, checkCamera);
