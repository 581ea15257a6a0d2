// Incidents as marks under the scrubber and as lists, and the table of totals.

const LANE_PLACES = 300;  // marks that would fall on one place are shown by the gravest

// Returns the lane, for fillLane().
function addLane(run) {
  const lane = element('div', {className: 'lane'});
  byId('timeline').append(legendEntry(run.colour, run.name), lane);
  return lane;
}

function fillLane(lane, incidents, steps, select) {
  const gravity = ({kind}) =>
      (kind.minor ? 1 : 2) * INCIDENT_KINDS.length - INCIDENT_KINDS.indexOf(kind);
  const places = new Map();
  for (const incident of incidents) {
    const place = Math.round(LANE_PLACES * incident.step / (steps || 1)), held = places.get(place);
    if (!held || gravity(incident) > gravity(held)) places.set(place, incident);
  }
  lane.replaceChildren(...[...places.values()].map(incident => {
    const title = `Step ${incident.step}: ${incident.words}`;
    const mark = element('button', {className: 'mark', title, onclick: () => select(incident)});
    mark.style.left = `${100 * incident.step / (steps || 1)}%`;
    mark.style.setProperty('--colour', incident.kind.colour);
    mark.style.setProperty('--gravity', gravity(incident));
    return mark;
  }));
}

// A button for each kind that happened. Returns a test of whether an incident's kind is switched
// on.
function addKindFilter(runs, changed) {
  const seen = INCIDENT_KINDS.filter((kind, i) => runs.some(run => run.incidentCounts[i] > 0));
  const buttons = new Map(seen.map(kind => {
    const button =
        element('button', {title: 'Show or hide this kind'}, swatch(kind.colour), kind.noun);
    return [kind, makeToggle(button, changed)];
  }));
  byId('finder').append(...buttons.values());
  byId('finder').hidden = seen.length === 0;
  return incident => isPressed(buttons.get(incident.kind));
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

// Returns the list, for fillIncidentList().
function addIncidentList(run) {
  const unlisted = run.result.expectations_failed - run.failures.length;
  const failures =
      [...run.failures, ...(unlisted > 0 ? [`and ${formatValue(unlisted)} more`] : [])];
  const list = element('ol', {className: 'scroll'});
  byId('incidents')
      .append(element(
          'div', {className: 'card'}, element('h3', {}, swatch(run.colour), run.name),
          element('p', {className: 'quiet'}, summarise(run)),
          element(
              'ul', {className: 'quiet scroll'},
              ...run.breaks.map(
                  ({name, step}) => element('li', {}, `${name} broke at step ${step}`))),
          element(
              'ul', {className: 'bad scroll'}, ...failures.map(words => element('li', {}, words))),
          list));
  return list;
}

function fillIncidentList(list, incidents, select) {
  list.replaceChildren(...incidents.map(incident => {
    const step = element(
        'span', {className: 'quiet'}, swatch(incident.kind.colour), `step ${incident.step}`);
    return element(
        'li', {}, element('button', {onclick: () => select(incident)}, step, incident.words));
  }));
}

// The words and the class for them. Only expectations that were all checked are met.
function expectationsOutcome({result, skipped}, count) {
  const failed = result.expectations_failed;
  if (failed === null) return [result.status, 'bad'];
  if (failed)
    return [`${failed} of ${count} failed${skipped ? `, ${skipped} skipped` : ''}`, 'bad'];
  if (skipped) return [`${skipped} of ${count} skipped`, 'quiet'];
  return count ? ['met', 'good'] : ['none', 'quiet'];
}

// A pass is good only if everything was checked.
function verdictClass({result, skipped}) {
  if (result.verdict !== 'passed') return 'bad';
  return skipped || result.tunneling === null ? 'quiet' : 'good';
}

function addTotals(replay) {
  const always = FAULTS.slice(0, 3), faults = [...FAULTS, ...ENGINE_FAULTS];
  const columns = [...FIGURE_LABELS.keys()].filter(
      column => column !== 'expectations_failed' &&
          (always.includes(column) || replay.runs.some(run => run.result[column] >= 1e-6)));
  const headings = ['method', 'verdict', 'expectations', ...columns.map(figureLabel), 'hash'];
  byId('totals').append(element('tr', {}, ...headings.map(heading => element('th', {}, heading))));
  for (const run of replay.runs) {
    const {result, colour, name} = run,
                           [outcome, className] = expectationsOutcome(run, replay.expectations);
    const shown = value => formatValue(value !== null && value < 1e-6 ? 0 : value);
    byId('totals').append(element(
        'tr', {}, element('td', {}, swatch(colour), name),
        element('td', {className: verdictClass(run)}, result.verdict),
        element('td', {className, title: result.message}, outcome),
        ...columns.map(
            column => element(
                'td', {className: faults.includes(column) && result[column] ? 'bad' : ''},
                shown(result[column]))),
        element('td', {className: 'quiet'}, formatValue(result.hash))));
  }
}
