// Incidents as marks under the scrubber and as lists, and the table of totals.

const LANE_PLACES = 300;  // marks that would fall on one place are shown by the gravest

function addLane(run, steps, select) {
  const places = new Map();
  for (const incident of run.incidents) {
    const place = Math.round(LANE_PLACES * incident.step / (steps || 1)), held = places.get(place);
    if (!held || INCIDENT_KINDS.indexOf(incident.kind) < INCIDENT_KINDS.indexOf(held.kind)) {
      places.set(place, incident);
    }
  }
  const marks = [...places.values()].map(incident => {
    const title = `Step ${incident.step}: ${incident.words}`;
    const mark = element('button', {className: 'mark', title, onclick: () => select(incident)});
    mark.style.left = `${100 * incident.step / (steps || 1)}%`;
    mark.style.setProperty('--colour', incident.kind.colour);
    return mark;
  });
  byId('timeline')
      .append(legendEntry(run.colour, run.name), element('div', {className: 'lane'}, ...marks));
}

function addKindsLegend(runs) {
  const seen = INCIDENT_KINDS.filter((kind, i) => runs.some(run => run.incidentCounts[i] > 0));
  byId('kinds').append(...seen.map(kind => legendEntry(kind.colour, kind.noun)));
}

function summarise(run) {
  const {status, message, tunneling} = run.result;
  if (status !== 'passed' && status !== 'failed') return message;
  const counts = INCIDENT_KINDS.flatMap(
      (kind, i) =>
          run.incidentCounts[i] ? [counted(run.incidentCounts[i], kind.noun, kind.plural)] : []);
  if (counts.length) return counts.join(', ');
  return status === 'failed' ? 'an expectation failed' :
      tunneling === null     ? 'not refereed' :
                               'no incidents';
}

function addIncidentList(run, select) {
  const items = run.incidents.map(incident => {
    const show = () => {
      select(incident);
      byId('panels').scrollIntoView({behavior: 'smooth', block: 'nearest'});
    };
    const step = element(
        'span', {className: 'quiet'}, swatch(incident.kind.colour), `step ${incident.step}`);
    return element('li', {}, element('button', {onclick: show}, step, incident.words));
  });
  byId('incidents')
      .append(element(
          'div', {className: 'card'}, element('h3', {}, swatch(run.colour), run.name),
          element('p', {className: 'quiet'}, summarise(run)),
          element(
              'p', {className: 'bad'}, run.result.status === 'failed' ? run.result.message : ''),
          element('ol', {className: 'scroll'}, ...items)));
}

function addTotals(replay) {
  const always = ['tunneling', 'ghosts', 'limit_violations'];
  const columns = [...FIGURE_LABELS.keys()].filter(
      column => column !== 'expectations_failed' &&
          (always.includes(column) || replay.runs.some(run => run.result[column] >= 1e-6)));
  const headings = ['method', 'expectations', ...columns.map(figureLabel), 'hash'];
  byId('totals').append(element('tr', {}, ...headings.map(heading => element('th', {}, heading))));
  for (const {result, colour, name} of replay.runs) {
    const failures = result.expectations_failed;
    const outcome = failures ? `${failures} of ${replay.expectations} failed` :
        failures === null   ? result.status :
        replay.expectations ? 'met' :
                              'none';
    const shown = value => formatValue(value !== null && value < 1e-6 ? 0 : value);
    byId('totals').append(element(
        'tr', {}, element('td', {}, swatch(colour), name),
        element(
            'td', {className: result.status === 'passed' ? 'good' : 'bad', title: result.message},
            outcome),
        ...columns.map(
            column => element(
                'td', {className: always.includes(column) && result[column] ? 'bad' : ''},
                shown(result[column]))),
        element('td', {className: 'quiet'}, formatValue(result.hash))));
  }
}
