// Each run of a sweep as a point: what it cost against how wrong it was.

class Scatter {
  constructor(sweep, colours) {
    Object.assign(this, {sweep, colours, canvas: byId('scatter'), points: []});
    this.cost =
        sweep.firstTelling(['work', 'step_ms'].filter(name => sweep.isKnownThroughout(name)));
    this.error = sweep.firstTelling(
        ['reference_rms', 'max_penetration', 'max_limit_linear', 'max_limit_angular', 'tunneling']);
    this.group = sweep.keys.find(key => key.name === 'method') ?? null;
    byId('scatter-controls')
        .append(
            chartMenu(this, 'cost', 'Cost', sweep.figureOptions()),
            chartMenu(this, 'error', 'Error', sweep.figureOptions()),
            chartMenu(this, 'group', 'Colour', sweep.keyOptions()));
    addTooltip(this.canvas, (x, y) => this.describe(x, y));
  }

  describe(x, y) {
    let nearest = null, least = 10;
    for (const point of this.points) {
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < least) [nearest, least] = [point, distance];
    }
    return nearest && this.sweep.describe(nearest.row, [this.cost, this.error]);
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
        rows.map(row => ({row, x: x(xScale.share(row[cost])), y: y(yScale.share(row[error]))}));
    const radius = rows.length > 5000 ? 1.5 : rows.length > 500 ? 2.8 : 4;
    const drawn = new Set();  // in a large sweep most points fall on another
    Object.assign(context, {globalAlpha: 0.8, lineWidth: 1.2});
    for (const point of this.points) {
      const colour = this.colours[groups.of(point.row)], passed = sweep.passed(point.row);
      const spot = [Math.round(point.x), Math.round(point.y), colour, passed].join();
      if (drawn.has(spot)) continue;
      drawn.add(spot);
      context.fillStyle = context.strokeStyle = colour;
      context.beginPath();
      context.arc(point.x, point.y, radius, 0, 2 * Math.PI);
      if (passed)
        context.fill();
      else
        context.stroke();
    }
    this.drawFront(context, right);
    byId('scatter-legend')
        .replaceChildren(
            ...(this.group ? groups.labels.map((label, i) => legendEntry(this.colours[i], label)) :
                             []),
            element(
                'span', {},
                'Hollow runs failed an expectation. The line is the least error for each cost.'));
  }

  drawFront(context, right) {
    let lowest = null;
    context.beginPath();
    for (const {x, y} of [...this.points].sort((a, b) => a.x - b.x || b.y - a.y)) {
      if (lowest !== null && y <= lowest) continue;
      context.lineTo(x, lowest ?? y);
      context.lineTo(x, lowest = y);
    }
    context.lineTo(right, lowest);
    Object.assign(context, {strokeStyle: theme().ink, globalAlpha: 0.5, lineWidth: 1});
    context.stroke();
  }
}
