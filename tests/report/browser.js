// A shot under two methods, and its sweep, in a wide window.

const [through, stopped] = player.scenes.map(scene => scene.canvas);
const pixels = place => player.camera.lens(through).toPixels(place);
const isInked = (canvas, place) =>
    colourAt(canvas, pixels(place))[3] > 60 && colourAt(canvas, pixels(place))[1] < 200;

function checkNames() {
  check(
      document.querySelector('h1').textContent.includes('<' + '/script><img src=x>'),
      'the name is shown as text');
  check(
      byId('incidents').textContent.includes('<b>$(ball)</b>'), 'a body\'s name is shown as text');
  check(!document.querySelector('img, b'), 'no name became markup');
}

function checkStepping() {
  byId('trails').click();
  check(shows(0) && isInked(through, [0, 0.05]), 'the ball starts at the origin');
  byId('forward').click();
  check(
      shows(1) && isInked(through, [2, 0.05]) && !isInked(through, [0, 0.05]),
      'a step moves it 2 m');
  dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'}));
  check(shows(0), 'the left arrow steps back');
  byId('scrub').value = 40;
  byId('scrub').dispatchEvent(new Event('input'));
  check(
      shows(40) && isInked(stopped, [2.85, 0.05]) && !isInked(through, [2.85, 0.05]),
      'scrubbing moves both');
  check(
      Math.abs(player.replay.runs[0].pose(40, 0)[0] - 80) < 0.002,
      'poses unpack to the millimetre');
  const plot = player.plots.find(each => each.kind.series === 'energy');
  point(plot.canvas, 'pointerdown', [plot.area.x(0.5), 50], {buttons: 1});
  check(shows(30), 'a click on a plot goes to that step');
}

// With a clock of the test's own, since a page that is only dumped gets no frames.
function checkPlaying() {
  let next = null;
  window.requestAnimationFrame = callback => {
    next = callback;
  };
  player.seek(0);
  byId('speed').value = 1;
  byId('play').click();
  for (const now of [0, 101, 202]) next(now);
  check(shows(12) && byId('play').textContent === 'Pause', 'it plays in real time');
  for (let now = 400; player.playing; now += 200) next(now);
  check(shows(60), 'it stops at the end');
}

function checkIncidents() {
  const marks = [...document.querySelectorAll('.lane')].map(lane => lane.querySelectorAll('.mark'));
  check(marks[0].length === 1 && marks[1].length === 0, 'only the run that tunnels has a mark');
  marks[0][0].click();
  check(shows(2) && byId('selected').textContent.includes('wall'), 'a mark jumps to its step');
  const [red, green] = colourAt(through, pixels([4, 0.05]));
  check(red > 1.8 * green, 'the body of the incident is red');
}

function checkCamera() {
  const before = pixels([3, 0]), scale = player.camera.lens(through).scale;
  point(through, 'pointerdown', [100, 100], {buttons: 1});
  point(through, 'pointermove', [60, 100], {buttons: 1});
  point(through, 'pointerup', [60, 100]);
  check(
      Math.abs(pixels([3, 0])[0] - before[0] + 40) < 0.01 && isInked(stopped, [3, 0.7]),
      'a drag pans both panels');
  point(through, 'wheel', [60, 100], {deltaY: -300});
  check(player.camera.lens(through).scale > 1.5 * scale, 'the wheel zooms');
  byId('fit').click();
  check(pixels([3, 0])[0] === before[0], 'Fit returns');
}

function checkSweep() {
  const maps = () => [...byId('maps').querySelectorAll('canvas')];
  const tip = (canvas, place) => {
    point(canvas, 'pointermove', place);
    return byId('tooltip').textContent;
  };
  const fastest = [maps()[0].clientWidth - 20, maps()[0].clientHeight - 42];
  check(maps().length === 2, 'each method has a heat map');
  check(/speed = 120\ntunneling: 1/.test(tip(maps()[0], fastest)), 'a cell tells of its run');
  check(
      colourAt(maps()[0], fastest).join() !== colourAt(maps()[1], fastest).join(),
      'a fault has its own colour');
  const panels = document.querySelector('select[name=panel]');
  panels.selectedIndex = panels.length - 1;
  panels.dispatchEvent(new Event('change'));
  check(
      maps().length === 1 && tip(maps()[0], fastest).includes('the worst of 2 runs'),
      'methods can share a map');
  const {x, y} = charts.scatter.points[0];
  check(
      charts.scatter.points.length === 12 && tip(byId('scatter'), [x, y]).includes('work: '),
      'each run is a point');
}

function checkSelection() {
  press('n');
  check(shows(2) && player.selected, 'N finds the incident');
  const before = pixels(player.selected.place);
  for (let i = 0; i < 8; i++) press('+');
  const after = pixels(player.selected.place);
  check(
      player.camera.zoom > 20 && Math.hypot(after[0] - before[0], after[1] - before[1]) < 0.01,
      'zooming keeps it in place');
  press('Escape');
  check(!player.selected && !byId('selected').textContent.includes('wall'), 'Escape clears it');
  for (const id of ['fit', 'speed', 'trails']) {
    check(press(' ', byId(id)) && player.playing, `Space plays from ${id}`);
    player.play(false);
  }
  press('0');
}

function checkTooltip() {
  player.seek(0);
  point(through, 'pointermove', pixels([0, 0]));
  check(byId('tooltip').textContent.includes('ball'), 'the ball is named');
  press('ArrowRight');
  check(byId('tooltip').hidden, 'but not once it has gone');
}

function checkScatter() {
  const {scatter} = charts, {sweep} = scatter, chosen = () => byId('scatter-chosen').textContent;
  check(sweep.columns[scatter.error] === 'tunneling', 'the error is the fault that happened');
  const work = sweep.columns.indexOf('work'),
        clean = sweep.rows.filter(row => row[scatter.error] === 0);
  const named = sweep.rows[byId('cheapest').textContent.match(/is run (\d+):/)[1] - 1];
  check(
      clean.length < 12 && clean.includes(named) && clean.every(row => row[work] >= named[work]),
      'the cheapest clean run is named');
  player.seek(5);
  const visited =
      new Set(scatter.points.map(() => press('ArrowRight', scatter.canvas) && chosen()));
  check(
      visited.size === 12 && shows(5),
      'the arrow keys reach every run, and leave the replay alone');
  press('Escape', scatter.canvas);
  check(chosen() === '', 'Escape clears the run');
  point(scatter.canvas, 'click', [scatter.points[0].x - 15, scatter.points[0].y]);
  check(chosen().startsWith(`run ${scatter.points[0].row[0]}:`), 'a tap nearby chooses one');
}

runChecks(
    checkNames, checkStepping, checkPlaying, checkIncidents, checkCamera, checkTooltip,
    checkSelection, checkSweep, checkScatter);
