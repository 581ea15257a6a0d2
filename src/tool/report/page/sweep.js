// The table that page_sweep.c wrote. A row is its run's number, the keys, the status and the
// figures.

class SweepTable {
  constructor(written) {
    Object.assign(this, written);
    this.rows.sort((a, b) => a[0] - b[0]);
    // A table from an earlier release lacks some.
    this.faults = [...FAULTS, ...ENGINE_FAULTS]
                      .map(name => this.columns.lastIndexOf(name))
                      .filter(column => column >= 0);
    this.status = this.columns.indexOf('status');
    const keys = this.columns.slice(1, this.status).map((name, i) => {
      const values = [...new Set(this.rows.map(row => row[i + 1]))];
      if (values.every(value => typeof value === 'number')) values.sort((a, b) => a - b);
      return {
        name,
        column: i + 1,
        values,
        places: new Map(values.map((value, place) => [value, place]))
      };
    });
    this.allKeys = keys;
    this.keys = keys.filter(key => key.values.length > 1);
    this.figures =
        this.columns.map((name, column) => column)
            .filter(column => column > this.status && this.rows.some(row => row[column] !== null));
  }

  passed(row) {
    return row[this.status] === 'passed';
  }

  // Without the referee no run is known to be.
  isClean(row) {
    return this.passed(row) && row[this.faults[0]] === 0 && !this.hasFault(row);
  }

  hasFault(row) {
    return this.faults.some(column => row[column] > 0);
  }

  verdict(row) {
    return this.passed(row) && this.hasFault(row) ? 'faulty' : row[this.status];
  }

  finished(row) {
    return this.passed(row) || row[this.status] === 'failed';
  }

  isKnownThroughout(name) {
    const column = this.columns.lastIndexOf(name);
    return this.rows.every(row => !this.finished(row) || row[column] !== null);
  }

  // The first of these figures that is more than rounding noise in some run, or else that is known.
  firstTelling(names) {
    const known = names.map(name => this.columns.lastIndexOf(name))
                      .filter(column => this.figures.includes(column));
    const telling = known.find(column => this.rows.some(row => row[column] > 1e-6));
    return telling ?? known[0] ?? this.figures[0] ?? this.status + 1;
  }

  keyOptions() {
    return [...this.keys.map(key => [key, key.name]), [null, 'none']];
  }

  figureOptions() {
    return this.figures.map(column => [column, figureLabel(this.columns[column])]);
  }

  describe(row, figures) {
    return [
      `run ${row[0]}: ${this.verdict(row)}`,
      ...this.allKeys.map(key => `${key.name} = ${formatValue(row[key.column], 12)}`),
      ...figures.map(
          column => `${figureLabel(this.columns[column])}: ${formatValue(row[column], 4)}`),
    ].join('\n');
  }
}

function showSweep(written, colours) {
  const sweep = new SweepTable(written);
  if (sweep.foreign) addNote(`The sweep is of another scenario: ${sweep.scenario}.`);
  if (sweep.written < sweep.runs) {
    addNote(`The table holds ${formatValue(sweep.written)} of the sweep's ${
        formatValue(sweep.runs)} runs.`);
  }
  if (sweep.rows.length < sweep.written) {
    addNote(
        `Thinned to keep this file small: a random ${
            formatValue(sweep.rows.length)} of the table's ` +
        `${formatValue(sweep.written)} rows are drawn.`);
  }
  byId('facts').textContent ||= [
    sweep.scenario, counted(sweep.runs, 'run'),
    ...sweep.keys.map(key => `${counted(key.values.length, 'value')} of ${key.name}`)
  ].filter(Boolean).join(' · ');
  byId('sweep').hidden = false;
  const charts = {heatMap: new HeatMap(sweep), scatter: new Scatter(sweep, colours)};
  const draw = () => Object.values(charts).forEach(chart => chart.draw());
  redrawOnChange(draw);
  draw();
  return charts;
}
