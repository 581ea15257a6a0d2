// The scenes of soft_scenes.sh. The 3D one is seen along the z axis at first.

const [{canvas}] = player.scenes;
const pixels = place => player.camera.lens(canvas).toPixels(place);
const opacity = place => colourAt(canvas, pixels(place))[3];

function nameAt(place) {
  point(canvas, 'pointermove', pixels(place));
  return byId('tooltip').textContent;
}

function isGreen(place) {
  const [red, green] = colourAt(canvas, pixels(place));
  return green > 60 && green > 2 * red;
}

function checkPlane() {
  check(isGreen([0.25, 2.07]) && !isGreen([0.25, 2.15]), 'the rope is as thick as it is');
  check(opacity([-1.4, 0.6]) > opacity([1.6, 0.6]), 'the jelly is filled more than the balloon');
  check(opacity([1.6, 0.6]) > opacity([0.4, 0.6]), 'which is filled too');
  check(nameAt([0.45, 2]).includes('<b>rope</b>/5'), 'the nearest particle is named, as text');
  player.seek(40);
  check(!isGreen([0.25, 2]) && isGreen([0.75, 2]), 'a missing particle takes its edges with it');
}

function checkSpace() {
  byId('see-through').click();
  check(isGreen([0.6, 0.3, 0]) && opacity([1.4, 0.3, 0]) < 240, 'the cloth has its size');
  check(opacity([0.2, 2.05, 0]) > 240 && opacity([0.2, 2.3, 0]) < 240, 'so has the rope');
  check(nameAt([0.05, 0.05, 0]).includes('sheet/12'), 'the nearest particle is named');
  check(opacity([2.4, -0.3, 1]) > 240 && opacity([2.4, 1.7, 1]) < 240, 'the jelly starts low');
  player.seek(60);
  check(opacity([2.4, -0.3, 1]) < 240 && opacity([2.4, 1.7, 1]) > 240, 'and drifts up');
  point(canvas, 'pointerdown', [100, 100], {buttons: 1});
  point(canvas, 'pointermove', [100 - Math.PI / RADIANS_A_PIXEL, 100], {buttons: 1});
  check(player.camera.lens(canvas).axes[2][2] < -0.999, 'the camera has gone round');
  check(isGreen([0.6, 0.3, 0]), 'the cloth has a back');
}

byId('trails').click();
runChecks(player.replay.dimensions === 3 ? checkSpace : checkPlane);
