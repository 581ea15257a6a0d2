// Four runs with two kinds of incident, on a screen 390 pixels wide. The last run has both.

const canvases = player.scenes.map(scene => scene.canvas);

// Whole, and not under the controls, which are whole too.
function isInViewWithControls(canvas) {
  const panel = canvas.getBoundingClientRect(),
        controls = byId('transport').getBoundingClientRect();
  return panel.top >= 0 && panel.bottom <= controls.top + 1 && controls.bottom <= innerHeight + 1;
}

function checkLayout() {
  check(innerWidth === 390 && document.documentElement.scrollWidth <= 390, 'nothing is too wide');
  check(canvases[3].getBoundingClientRect().bottom > innerHeight, 'the panels do not all fit');
  check(isInViewWithControls(canvases[0]), 'the first panel is on the screen with the controls');
  player.select(player.replay.runs[3].incidents[0]);
  check(isInViewWithControls(canvases[3]), 'so is the panel of a chosen incident');
}

function checkTouch() {
  const canvas = canvases[3], {camera} = player;
  const touch = (type, pointerId, x) =>
      point(canvas, type, [x, 60], {pointerId, pointerType: 'touch', buttons: 1});
  check(getComputedStyle(canvas).touchAction === 'pan-y', 'a swipe is left to scroll the page');
  const held = camera.lens(canvas).toWorld([100, 60]), zoom = camera.zoom;
  touch('pointerdown', 1, 100);
  touch('pointerdown', 2, 150);
  touch('pointermove', 2, 250);
  touch('pointerup', 1, 100);
  touch('pointerup', 2, 250);
  check(Math.abs(camera.zoom / zoom - 3) < 1e-6, 'a pinch zooms');
  check(Math.abs(camera.lens(canvas).toPixels(held)[0] - 100) < 0.01, 'about the fingers');
}

function checkFilter() {
  const marks = () => document.querySelectorAll('.lane')[3].children.length;
  const card = byId('incidents').lastChild;
  check(card.querySelectorAll('ul li').length === 2, 'every failed expectation is listed');
  check(
      card.textContent.includes('joint 0 (drawer to the world)'), 'a joint is named by its bodies');
  check(marks() > 1, 'limit violations have marks');
  for (const button of byId('finder').querySelectorAll('[aria-pressed]')) {
    if (button.textContent !== 'tunneling') button.click();
  }
  check(
      marks() === 1 && card.querySelectorAll('ol li').length === 1, 'the filter leaves tunneling');
  player.seek(60);
  byId('previous').click();
  check(shows(2) && player.selected.kind.noun === 'tunneling', 'and the search finds only that');
}

runChecks(checkLayout, checkTouch, checkFilter);
