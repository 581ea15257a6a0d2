// Each run of a sweep as a point: what it cost against how wrong it was.

const FINGER = 30;  // pixels within which a tap finds a point

class Scatter {
  constructor(sweep, colours) {
    Object.assign(this, {sweep, colours, canvas: byId('scatter'), points: [], chosen: null});
    this.cost =
        sweep.firstTelling(['work', 'step_ms'].filter(name => sweep.isKnownThroughout(name)));
    this.error = sweep.firstTelling(
        ['reference_rms', ...FAULTS, 'max_penetration', 'max_limit_linear', 'max_limit_angular']);
    this.group = sweep.keys.find(key => key.name === 'method') ?? null;
    byId('scatter-controls')
        .append(
            chartMenu(this, 'cost', 'Cost', sweep.figureOptions()),
            chartMenu(this, 'error', 'Error', sweep.figureOptions()),
            chartMenu(this, 'group', 'Colour', sweep.keyOptions()));
    addTooltip(this.canvas, (x, y) => {
      const point = this.nearest(x, y, 10);
      return point && sweep.describe(point.row, [this.cost, this.error]);
    });
    this.canvas.onclick = event => this.choose(this.nearest(...pointerAt(event), FINGER));
    this.canvas.onkeydown = event => this.takeKey(event);
  }

  nearest(x, y, reach) {
    let nearest = null;
    for (const point of this.points) {
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < reach) [nearest, reach] = [point, distance];
    }
    return nearest;
  }

  choose(point) {
    this.chosen = point?.row ?? null;
    this.draw();
  }

  // The points are in order of cost.
  takeKey(event) {
    const place = this.points.findIndex(({row}) => row === this.chosen),
          last = this.points.length - 1;
    const places = {
      ArrowRight: Math.min(place + 1, last),
      ArrowLeft: Math.max(place - 1, 0),
      Home: 0,
      End: last,
      Escape: -1
    };
    if (!(event.key in places) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.choose(this.points[places[event.key]]);
  }

  inWords(row) {
    return this.sweep.describe(row, [this.cost, this.error]).replaceAll('\n', ', ');
  }

  draw() {
    const {sweep, cost, error} = this, groups = binsOf(this.group, this.colours.length);
    const rows = sweep.rows.filter(row => row[cost] !== null && row[error] !== null);
    const xScale = fittingScale(rows.map(row => row[cost])),
          yScale = fittingScale(rows.map(row => row[error]));
    const {context, x, y, right} = drawAxes(
        this.canvas, xScale.ticks, yScale.ticks,
        {xTitle: figureLabel(sweep.columns[cost]), yTitle: figureLabel(sweep.columns[error])});
    this.points =
        rows.map(row => ({row, x: x(xScale.share(row[cost])), y: y(yScale.share(row[error]))}))
            .sort((a, b) => a.x - b.x || b.y - a.y);
    const radius = rows.length > 5000 ? 1.5 : rows.length > 500 ? 2.8 : 4;
    const drawn = new Set();  // in a large sweep most points fall on another
    Object.assign(context, {globalAlpha: 0.8, lineWidth: 1.2});
    for (const point of this.points) {
      const colour = this.colours[groups.of(point.row)], clean = sweep.isClean(point.row);
      const spot = [Math.round(point.x), Math.round(point.y), colour, clean].join();
      if (drawn.has(spot)) continue;
      drawn.add(spot);
      context.fillStyle = context.strokeStyle = colour;
      context.beginPath();
      context.arc(point.x, point.y, radius, 0, 2 * Math.PI);
      if (clean)
        context.fill();
      else
        context.stroke();
    }
    this.drawFront(context, right);
    this.drawChosen(context);
    this.nameCheapest();
    byId('scatter-legend')
        .replaceChildren(
            ...(this.group ? groups.labels.map((label, i) => legendEntry(this.colours[i], label)) :
                             []),
            element(
                'span', {},
                'Hollow runs failed an expectation, or had tunneling, a ghost or a limit violation. The line is the least error for each cost.'));
  }

  drawChosen(context) {
    const point = this.points.find(({row}) => row === this.chosen);
    byId('scatter-chosen').textContent = point ? this.inWords(point.row) : '';
    if (!point) return;
    context.beginPath();
    context.arc(point.x, point.y, 9, 0, 2 * Math.PI);
    Object.assign(context, {strokeStyle: theme().ink, globalAlpha: 1, lineWidth: 2});
    context.stroke();
  }

  nameCheapest() {
    const {sweep, cost} = this;
    const clean = sweep.rows.filter(row => sweep.isClean(row) && row[cost] !== null);
    const among = sweep.rows.length < sweep.written ? ' of those drawn' : '';
    const cheapest = clean.reduce((a, b) => (b[cost] < a[cost] ? b : a), clean[0]);
    byId('cheapest').textContent = cheapest ?
        `The cheapest clean run${among} is ${this.inWords(cheapest)}.` :
        `No run${among} is known to be clean.`;
  }

  drawFront(context, right) {
    let lowest = null;
    context.beginPath();
    for (const {x, y} of this.points) {
      if (lowest !== null && y <= lowest) continue;
      context.lineTo(x, lowest ?? y);
      context.lineTo(x, lowest = y);
    }
    context.lineTo(right, lowest);
    Object.assign(context, {strokeStyle: theme().ink, globalAlpha: 0.5, lineWidth: 1});
    context.stroke();
  }
}
