// The player: one step, one camera and one chosen incident, shared by every panel and plot.

const SPEEDS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 16];
const PANEL_HEADING = 47, LEAST_PANEL = 130;  // pixels

class Player {
  constructor(replay) {
    Object.assign(
        this, {replay, step: 0, playing: false, selected: null, camera: new Camera(replay.view)});
    this.hint = byId('selected').textContent;
    this.scenes = replay.runs.map(run => new Scene(run, this.camera, () => this.draw()));
    this.plots = PLOTS.map(kind => new Plot(kind, replay, step => this.seek(step)))
                     .filter(plot => plot.isWorthShowing);
    // Every step that some run has a frame or an incident for.
    const steps =
        replay.runs.flatMap(run => [...run.steps, ...run.incidents.map(incident => incident.step)]);
    this.stops = [...new Set(steps)].sort((a, b) => a - b);
    this.build();
    this.listen();
    this.layOut();
  }

  build() {
    const {replay} = this, select = incident => this.select(incident);
    for (const {run, canvas} of this.scenes) {
      const summary = summarise(run),
            faulty = run.incidents.length || run.result.status !== 'passed';
      byId('panels').append(element(
          'div', {className: 'card panel'},
          element(
              'div', {className: 'controls'},
              element('h3', {title: run.name}, swatch(run.colour), run.name),
              element('span', {className: 'spacer'}),
              element('p', {className: faulty ? 'bad' : 'good', title: summary}, summary)),
          canvas));
      addLane(run, replay.steps, select);
      addIncidentList(run, select);
    }
    addKindsLegend(replay.runs);
    addTotals(replay);
    byId('plots').append(...this.plots.map(plot => plot.card));
    byId('plots').style.setProperty('--columns', this.plots.length === 4 ? 4 : 3);
    byId('scrub').max = replay.steps;
    // A short run is slowed down to last a few seconds.
    const usual =
        SPEEDS.filter(speed => speed <= Math.min(1, replay.steps / replay.hz / 4)).pop() ||
        SPEEDS[0];
    byId('speed').append(
        ...SPEEDS.map(value => element('option', {value, selected: value === usual}, `${value}×`)));
  }

  listen() {
    const zoom = factor => () => {
      this.camera.zoomAbout([this.camera.x, this.camera.y], factor);
      this.draw();
    };
    const actions = [
      ['play', ' ', () => this.play(!this.playing)],
      [
        'back', 'ArrowLeft', () => this.seek(this.stops.filter(step => step < this.step).pop() ?? 0)
      ],
      [
        'forward', 'ArrowRight',
        () => this.seek(this.stops.find(step => step > this.step) ?? this.step)
      ],
      ['zoom-in', '+', zoom(1.5)],
      ['zoom-out', '-', zoom(1 / 1.5)],
      [
        'fit', '0',
        () => {
          this.camera.reset();
          this.draw();
        }
      ],
    ];
    for (const [id, , action] of actions) byId(id).onclick = action;
    addEventListener('keydown', event => {
      const found = actions.find(([, key]) => key === event.key);
      const taken =
          event.target.matches?.(event.key === ' ' ? 'button, select, #trails' : 'select');
      if (!found || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      found[2]();
    });
    byId('scrub').oninput = event => this.seek(Number(event.target.value));
    byId('trails').onchange = () => this.draw();
    redrawOnChange(() => this.layOut());
  }

  // Chooses the grid that shows the scene largest, with the controls still on the screen.
  layOut() {
    const panels = byId('panels'), count = this.scenes.length, {width, height} = this.camera.home;
    const room =
        Math.min(innerHeight - panels.offsetTop - byId('transport').offsetHeight - 24, 760);
    const grids = [1, 2, 3, 4].filter(columns => columns <= count).map(columns => {
      const rows = Math.ceil(count / columns), tall = room / rows - PANEL_HEADING;
      const scale = Math.min(panels.clientWidth / columns / width, tall / height);
      const merit = scale * count / (rows * columns) * (tall < LEAST_PANEL ? 1e-3 : 1);
      return {
        columns,
        merit,
        height: Math.max(Math.min(Math.max(1.3 * scale * height, 220), tall), LEAST_PANEL)
      };
    });
    const best = grids.reduce((a, b) => (b.merit > a.merit ? b : a));
    panels.style.setProperty('--columns', best.columns);
    panels.style.setProperty('--height', `${Math.floor(best.height)}px`);
    for (const plot of this.plots) plot.drawLines();
    this.draw();
  }

  draw() {
    const {step, selected, replay} = this;
    byId('scrub').value = step;
    byId('clock').textContent =
        `step ${step} of ${replay.steps} · ${(step / replay.hz).toFixed(3)} s`;
    byId('timeline').style.setProperty('--now', `${100 * step / (replay.steps || 1)}%`);
    byId('selected').textContent =
        selected ? `${selected.run.name}, step ${selected.step}: ${selected.words}` : this.hint;
    byId('selected').classList.toggle('bad', selected !== null);
    for (const scene of this.scenes) scene.draw({step, selected, trails: byId('trails').checked});
    for (const plot of this.plots) plot.moveCursor(step);
  }

  seek(step) {
    this.play(false);
    this.step = step;
    this.draw();
  }

  // Brings the place into view, and comes close enough to see the body.
  select(incident) {
    const {camera} = this, lens = camera.lens(this.scenes[0].canvas);
    const [x, y] = lens.toPixels([incident.x, incident.y]);
    const radius = (this.replay.figures[incident.figures[0]]?.look.radius ?? 0) * lens.scale;
    const closer = this.replay.moving > MOST_TRAILS && radius > 0 && radius < 8;
    if (closer) camera.zoom *= 16 / radius;
    if (closer || x < 0 || y < 0 || x > lens.width || y > lens.height) {
      Object.assign(camera, {x: incident.x, y: incident.y});
    }
    this.selected = incident;
    this.seek(incident.step);
  }

  play(playing) {
    this.playing = playing;
    byId('play').textContent = playing ? 'Pause' : 'Play';
    cancelAnimationFrame(this.request);
    if (!playing) return;
    const {steps, hz} = this.replay;
    let position = this.step < steps ? this.step : 0, before = null;
    const advance = now => {
      position += Math.min(now - (before ?? now), 250) / 1000 * hz * byId('speed').value;
      before = now;
      const step = Math.min(Math.floor(position), steps);
      if (step !== this.step) {
        this.step = step;
        this.draw();
      }
      if (step === steps)
        this.play(false);
      else
        this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }
}

function noteThinning(replay) {
  const {runs} = replay, drawn = replay.figures.length - 1;
  const stride = Math.max(...runs.map(run => run.stride)), bucket = runs[0].bucket;
  const happened = runs.flatMap(run => run.incidentCounts).reduce((sum, count) => sum + count);
  const listed = runs.reduce((sum, run) => sum + run.incidents.length, 0);
  const thinned = [
    drawn < replay.bodies &&
        `${formatValue(drawn)} of the ${formatValue(replay.bodies)} bodies are drawn`,
    replay.simplified && 'large shapes are drawn with some parts left out',
    stride > 1 && `the replay keeps one step in ${stride}, and those of the first incidents`,
    bucket > 1 && `each point of a plot is the greatest of ${bucket} steps`,
    listed < happened &&
        `${formatValue(listed)} of the ${formatValue(happened)} incidents are listed`,
    runs.some(run => run.turnsDropped) && 'trails leave out some bounces within a step',
  ].filter(Boolean);
  if (thinned.length)
    addNote(`Thinned to keep this file small: ${thinned.join('; ')}. The totals count everything.`);
  const approximate = runs.filter(run => run.approximate).map(run => run.name);
  if (approximate.length)
    addNote(`Counts are approximate for ${
        approximate.join(', ')}: a trace with no waypoints hides bounces within a step.`);
}

function showReplay(written, colours) {
  const replay = readReplay(written, colours);
  byId('description').textContent = replay.description;
  byId('facts').textContent = [
    counted(replay.bodies, 'body', 'bodies'), counted(replay.joints, 'joint'),
    `${counted(replay.steps, 'step')} at ${formatValue(replay.hz, 6)} Hz`
  ].join(' · ');
  byId('replay').hidden = false;
  noteThinning(replay);
  return new Player(replay);
}
