// A figure of every run against the step, with a cursor at the step on show.

const PLOTS = [
  {series: 'limitLinear', title: 'Limit excess', unit: 'm', least: 0.001},
  {series: 'limitAngular', title: 'Limit excess', unit: 'rad', least: 0.001, optional: true},
  {series: 'penetration', title: 'Penetration', unit: 'm', least: 0.001},
  {series: 'jointError', title: 'Joint error', unit: 'm', least: 0.001, optional: true},
  {series: 'energy', title: 'Energy', unit: 'J'},
  {series: 'stepTime', title: 'Step time', unit: 'µs', least: 1},
];

class Plot {
  // A kind with `least` has an axis from 0 to at least that, so that rounding noise looks flat.
  constructor(kind, replay, seek) {
    Object.assign(this, {kind, replay, canvas: element('canvas')});
    this.range = rangeOf(replay.runs.flatMap(run => run.series[kind.series]));
    this.cursor = element('div', {className: 'cursor'});
    this.card = element(
        'div', {className: 'card'},
        element('h3', {}, `${kind.title} `, element('span', {className: 'quiet'}, kind.unit)),
        element('div', {className: 'plot'}, this.canvas, this.cursor));
    this.canvas.onpointerdown = this.canvas.onpointermove = event => {
      if (event.buttons) seek(this.stepAt(pointerAt(event)[0]));
    };
    addTooltip(this.canvas, x => this.describe(this.stepAt(x)));
  }

  get isWorthShowing() {
    return this.range !== null && !(this.kind.optional && this.range[1] < 1e-6);
  }

  stepAt(x) {
    const {left, right} = this.area;
    return Math.round(clamp((x - left) / (right - left), 0, 1) * this.replay.steps);
  }

  describe(step) {
    const lines = this.replay.runs.map(run => {
      const value = run.series[this.kind.series][Math.floor(step / run.bucket)] ?? null;
      return `${run.name}: ${formatValue(value, 5)} ${this.kind.unit}`;
    });
    return [`step ${step}`, ...lines].join('\n');
  }

  drawLines() {
    const {kind, replay} = this, [low, high] = this.range;
    const margin = Math.max(high - low, 1e-4 * Math.abs(high)) / 20;
    const xScale = linearScale(0, replay.steps, {tickCount: 6, leastStep: 1});
    const yScale = kind.least ? linearScale(0, 1.05 * Math.max(high, kind.least)) :
                                linearScale(low - margin, high + margin);
    const {context, x, y} = this.area = drawAxes(this.canvas, xScale.ticks, yScale.ticks);
    for (const run of replay.runs) {
      context.beginPath();
      run.series[kind.series].forEach((value, i) => {
        if (value !== null) context.lineTo(x(xScale.share(i * run.bucket)), y(yScale.share(value)));
      });
      Object.assign(context, {strokeStyle: run.colour, lineWidth: 1.6});
      context.stroke();
    }
  }

  moveCursor(step) {
    this.cursor.style.left = `${this.area.x(step / (this.replay.steps || 1))}px`;
  }
}
