// The player: one step, one camera and one chosen incident, shared by every panel and plot.

const SPEEDS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 16];
const PANEL_HEADING = 47, LEAST_PANEL = 130;  // pixels
const PHONE = '(max-width: 720px)';           // as in the style sheet

class Player {
  constructor(replay) {
    const stage = replay.dimensions === 3 ? openStage(replay, () => this.draw()) : null;
    const camera = stage ? new Orbit(replay.view) : new Camera(replay.view);
    Object.assign(this, {replay, camera, step: 0, playing: false, selected: null});
    this.hint = byId('selected').textContent;
    this.scenes = replay.runs.map(
        run => new (stage ? SpaceScene : Scene)(run, camera, () => this.draw(), stage));
    this.plots = PLOTS.map(kind => new Plot(kind, replay, step => this.seek(step)))
                     .filter(plot => plot.isWorthShowing);
    // Every step that some run has a frame for.
    this.stops = [...new Set(replay.runs.flatMap(run => run.steps))].sort((a, b) => a - b);
    this.build();
    this.listen();
    this.layOut();
  }

  build() {
    const {replay} = this;
    for (const {run, canvas} of this.scenes) {
      const summary = summarise(run),
            faulty = run.incidentCounts.some(Boolean) || run.result.status !== 'passed';
      const className = faulty ? 'bad' : run.result.tunneling === null ? 'quiet' : 'good';
      byId('panels').append(element(
          'div', {className: 'card panel'},
          element(
              'div', {className: 'controls'},
              element('h3', {title: run.name}, swatch(run.colour), run.name),
              element('span', {className: 'spacer'}),
              element('p', {className, title: summary}, summary)),
          canvas));
    }
    this.listings = replay.runs.map(run => ({run, lane: addLane(run), list: addIncidentList(run)}));
    this.isShown = addKindFilter(replay.runs, () => this.listIncidents());
    this.listIncidents();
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

  listIncidents() {
    const select = incident => this.select(incident);
    for (const {run, lane, list} of this.listings) {
      const incidents = run.incidents.filter(this.isShown);
      fillLane(lane, incidents, this.replay.steps, select);
      fillIncidentList(list, incidents, select);
    }
    this.shownIncidents = this.replay.runs.flatMap(run => run.incidents.filter(this.isShown))
                              .sort((a, b) => a.step - b.step);
  }

  // Goes on from the selected incident, if that is the one on show, or else from the step.
  findIncident(direction) {
    const ordered = direction > 0 ? this.shownIncidents : [...this.shownIncidents].reverse();
    const place = this.selected?.step === this.step ? ordered.indexOf(this.selected) : -1;
    const found = place >= 0 ? ordered[place + 1] :
                               ordered.find(({step}) => direction * (step - this.step) >= 0);
    if (found) this.select(found);
  }

  zoom(factor) {
    const {camera, selected} = this;
    if (selected) this.bringIntoView(selected);
    camera.zoomAbout(selected ? selected.place : camera.middle, factor);
    this.draw();
  }

  listen() {
    const clear = () => {
      this.selected = null;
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
      ['zoom-in', '+', () => this.zoom(1.5)],
      ['zoom-out', '-', () => this.zoom(1 / 1.5)],
      ['next', 'n', () => this.findIncident(1)],
      ['previous', 'p', () => this.findIncident(-1)],
      ['selected', 'Escape', clear],
      [
        'fit', '0',
        () => {
          this.camera.reset();
          this.draw();
        }
      ],
    ];
    for (const [id, , action] of actions) byId(id).onclick = action;
    for (const [key, drag] of this.camera.turn ? ORBIT_KEYS : []) {
      const turn = () => {
        this.camera.turn(...drag);
        this.draw();
      };
      actions.push([null, key, turn]);
    }
    addEventListener('keydown', event => {
      const found = actions.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
      const taken =
          event.defaultPrevented || (event.key !== ' ' && event.target.matches?.('select'));
      if (!found || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      found[2]();
    });
    // Some browsers press a focused button as the space bar comes up.
    addEventListener('keyup', event => {
      if (event.key === ' ') event.preventDefault();
    });
    byId('scrub').oninput = event => this.seek(Number(event.target.value));
    makeToggle(byId('trails'), () => this.draw());
    redrawOnChange(() => this.layOut());
  }

  layOut() {
    const panels = byId('panels'), {width, height} = this.camera.home;
    const stacked = {
      columns: 1,
      height:
          clamp(panels.clientWidth * height / width, LEAST_PANEL, innerHeight / 2 - PANEL_HEADING)
    };
    const grid = matchMedia(PHONE).matches ? stacked : this.largestGrid();
    panels.style.setProperty('--columns', grid.columns);
    panels.style.setProperty('--height', `${Math.floor(Math.max(grid.height, LEAST_PANEL))}px`);
    for (const plot of this.plots) plot.drawLines();
    this.draw();
  }

  // The grid that shows the scene largest, with the controls still on the screen.
  largestGrid() {
    const panels = byId('panels'), count = this.scenes.length, {width, height} = this.camera.home;
    const room =
        Math.min(innerHeight - panels.offsetTop - byId('transport').offsetHeight - 24, 760);
    const grids = [1, 2, 3, 4].filter(columns => columns <= count).map(columns => {
      const rows = Math.ceil(count / columns), tall = room / rows - PANEL_HEADING;
      const scale = Math.min(panels.clientWidth / columns / width, tall / height);
      const merit = scale * count / (rows * columns) * (tall < LEAST_PANEL ? 1e-3 : 1);
      return {columns, merit, height: Math.min(Math.max(1.3 * scale * height, 220), tall)};
    });
    return grids.reduce((a, b) => (b.merit > a.merit ? b : a));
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
    for (const scene of this.scenes)
      scene.draw({step, selected, trails: isPressed(byId('trails'))});
    for (const plot of this.plots) plot.moveCursor(step);
    refreshTooltip();
  }

  seek(step) {
    this.play(false);
    this.step = step;
    this.draw();
  }

  bringIntoView({place}) {
    const lens = this.camera.lens(this.scenes[0].canvas), [left, top] = lens.toPixels(place);
    if (!(left >= 0 && top >= 0 && left <= lens.width && top <= lens.height))
      this.camera.middle = place;
  }

  // Shows its place, close enough to see the body, and its panel.
  select(incident) {
    const {camera} = this, lens = camera.lens(this.scenes[0].canvas);
    const radius = (this.replay.figures[incident.figures[0]]?.look.radius ?? 0) * lens.scale;
    if (this.replay.moving > MOST_TRAILS && radius > 0 && radius < 8) {
      Object.assign(camera, {middle: incident.place, zoom: camera.zoom * 16 / radius});
    }
    this.bringIntoView(incident);
    this.selected = incident;
    this.seek(incident.step);
    byId('panels').style.setProperty('--transport', `${byId('transport').offsetHeight + 10}px`);
    this.scenes.find(({run}) => run === incident.run).canvas.parentNode.scrollIntoView({
      block: 'nearest'
    });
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
  const bodies = replay.bodies + replay.softBodies;
  const stride = Math.max(...runs.map(run => run.stride)), bucket = runs[0].bucket;
  const happened = runs.flatMap(run => run.incidentCounts).reduce((sum, count) => sum + count);
  const listed = runs.reduce((sum, run) => sum + run.incidents.length, 0);
  const thinned = [
    drawn < bodies && `${formatValue(drawn)} of the ${formatValue(bodies)} bodies are drawn`,
    replay.simplified &&
        `large shapes are drawn ${
            replay.dimensions === 3 ? 'more coarsely' : 'with some parts left out'}`,
    stride > 1 && `the replay keeps one step in ${stride}, and those of the listed incidents`,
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
    counted(replay.bodies, 'body', 'bodies'),
    replay.softBodies &&
        `${counted(replay.softBodies, 'soft body', 'soft bodies')} of ${
            counted(replay.particles, 'particle')}`,
    counted(replay.joints, 'joint'),
    `${counted(replay.steps, 'step')} at ${formatValue(replay.hz, 6)} Hz`
  ].filter(Boolean).join(' · ');
  byId('replay').hidden = false;
  noteThinning(replay);
  return new Player(replay);
}
