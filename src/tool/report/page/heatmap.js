// A figure of a sweep over two of its keys, in one panel for each value of a third. Where several
// runs fall in one cell, it shows the worst.

const MOST_CELLS = 80;  // along one side
const MOST_PANELS = 12;
const HEAT = [[254, 224, 144], [244, 134, 60], [200, 36, 46], [96, 14, 62]];
const UNFINISHED_COLOUR = '#7c8aa5';

function heatColour(share) {
  const place = clamp(share, 0, 1) * (HEAT.length - 1),
        low = Math.min(Math.floor(place), HEAT.length - 2);
  return `rgb(${
      HEAT[low].map(
          (value, i) => Math.round(value + (place - low) * (HEAT[low + 1][i] - value)))})`;
}

// Puts a key's values into at most `most` bins. With no key there is one bin.
function binsOf(key, most) {
  if (!key) return {labels: [''], of: () => 0};
  const size = Math.ceil(key.values.length / most), labels = [];
  for (let i = 0; i < key.values.length; i += size) {
    const [first, last] =
        [i, Math.min(i + size, key.values.length) - 1].map(at => formatValue(key.values[at], 4));
    labels.push(first === last ? first : `${first}…${last}`);
  }
  return {labels, of: row => Math.floor(key.places.get(row[key.column]) / size)};
}

class HeatMap {
  constructor(sweep) {
    const panel = sweep.keys.length > 2 ?
        sweep.keys.find(key => key.name === 'method') ?? sweep.keys[0] :
        null;
    const [x = null, y = null] =
        sweep.keys.filter(key => key !== panel).sort((a, b) => b.values.length - a.values.length);
    Object.assign(
        this, {sweep, x, y, panel, figure: sweep.firstTelling([...FAULTS, 'expectations_failed'])});
    byId('map-controls')
        .append(
            chartMenu(this, 'figure', 'Colour', sweep.figureOptions()),
            chartMenu(this, 'x', 'Across', sweep.keyOptions()),
            chartMenu(this, 'y', 'Up', sweep.keyOptions()),
            chartMenu(this, 'panel', 'Panels', sweep.keyOptions()));
  }

  // For each panel, the cells that have runs, by their place.
  gather(panels, across, up) {
    const {sweep, figure} = this, gathered = panels.labels.map(() => new Map());
    for (const row of sweep.rows) {
      const cells = gathered[panels.of(row)], place = up.of(row) * MOST_CELLS + across.of(row);
      if (!cells.has(place)) cells.set(place, {count: 0, worst: row});
      const cell = cells.get(place),
            badness = each => (sweep.finished(each) ? each[figure] ?? -Infinity : Infinity);
      cell.count++;
      if (badness(row) > badness(cell.worst)) cell.worst = row;
    }
    return gathered;
  }

  draw() {
    const panels = binsOf(this.panel, MOST_PANELS), across = binsOf(this.x, MOST_CELLS),
          up = binsOf(this.y, MOST_CELLS);
    const gathered = this.gather(panels, across, up);
    const values =
        gathered.flatMap(cells => [...cells.values()].map(cell => cell.worst[this.figure]));
    const range = rangeOf(values.filter(value => value > 0));
    const canvases = panels.labels.map(() => element('canvas'));
    byId('maps').replaceChildren(...panels.labels.map((label, i) => {
      canvases[i].style.height = `${clamp(30 * up.labels.length, 40, 260) + 44}px`;
      const title =
          this.panel && this.panel.name !== 'method' ? `${this.panel.name} = ${label}` : label;
      return element('div', {}, element('h3', {}, title), canvases[i]);
    }));
    canvases.forEach((canvas, i) => this.drawPanel(canvas, gathered[i], across, up, range));
    this.drawLegend(
        range, gathered.some(cells => [...cells.values()].some(cell => cell.count > 1)));
  }

  colourOf(row, range, colours) {
    const value = row[this.figure];
    if (!this.sweep.finished(row)) return UNFINISHED_COLOUR;
    if (!(value > 0)) return value === null ? colours.rule : colours.clear;
    return heatColour(
        range[1] > range[0] ? Math.log(value / range[0]) / Math.log(range[1] / range[0]) : 0.6);
  }

  drawPanel(canvas, cells, across, up, range) {
    const ticks = ({labels}) =>
        labels.map((label, i) => [(i + 0.5) / labels.length, label.replace(/….*/, '')]);
    const {context, left, right, top, bottom} = drawAxes(
        canvas, ticks(across), ticks(up),
        {xTitle: this.x?.name ?? ' ', yTitle: this.y?.name, grid: false});
    const width = (right - left) / across.labels.length, height = (bottom - top) / up.labels.length;
    const gap = Math.min(width, height) > 8 ? 1 : 0, colours = theme();
    for (const [place, {worst}] of cells) {
      const x = left + place % MOST_CELLS * width,
            y = bottom - (Math.floor(place / MOST_CELLS) + 1) * height;
      context.fillStyle = this.colourOf(worst, range, colours);
      context.fillRect(
          Math.round(x), Math.round(y), Math.round(x + width) - Math.round(x) - gap,
          Math.round(y + height) - Math.round(y) - gap);
      const label =
          worst[this.figure] > 0 ? shortLabel(Number(worst[this.figure].toPrecision(2)), 2) : '';
      if (height > 14 && context.measureText(label).width < width - 4) {
        context.fillStyle = parseInt(context.fillStyle.slice(3, 5), 16) > 125 ? '#172033' : '#fff';
        context.fillText(label, x + width / 2, y + height / 2);
      }
    }
    addTooltip(canvas, (x, y) => {
      const inside = x >= left && x < right;
      const cell = inside &&
          cells.get(
              Math.floor((bottom - y) / height) * MOST_CELLS + Math.floor((x - left) / width));
      return cell &&
          (cell.count > 1 ? `the worst of ${cell.count} runs\n` : '') +
          this.sweep.describe(cell.worst, [this.figure]);
    });
  }

  drawLegend(range, shared) {
    const ramp = element('span', {className: 'ramp'}), {sweep} = this;
    ramp.style.background = `linear-gradient(to right, ${HEAT.map(colour => `rgb(${colour})`)})`;
    byId('map-legend')
        .replaceChildren(
            ...[`${figureLabel(sweep.columns[this.figure])}:`,
                legendEntry('var(--clear)', '0'),
                range &&
                    (range[0] < range[1] ?
                         element('span', {}, formatValue(range[0]), ramp, formatValue(range[1])) :
                         legendEntry(heatColour(0.6), formatValue(range[0]))),
                !sweep.rows.every(row => sweep.finished(row)) &&
                    legendEntry(UNFINISHED_COLOUR, 'did not finish'),
                shared && element('span', {}, 'Each cell shows the worst of its runs.'),
    ].filter(Boolean));
  }
}
