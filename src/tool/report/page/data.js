// Turns the replay that page_replay.c wrote into objects.

const BODY_DYNAMIC = 2;

// In the order of the referee's kinds.
const INCIDENT_KINDS = [
  {noun: 'tunneling', plural: 'tunneling', colour: '#dc2626'},
  {noun: 'ghost', colour: '#c026d3'},
  {noun: 'limit violation', colour: '#f97316'},
  {noun: 'snag', colour: '#ca8a04'},
  {noun: 'missed sensor', colour: '#0d9488'},
  {noun: 'early stop', colour: '#7c8aa5', minor: true},
  {noun: 'inexact solve', colour: '#a8a29e', minor: true},
  {noun: 'energy spike', colour: '#15803d'},
  {noun: 'energy leak', colour: '#0284c7'},
  {noun: 'momentum error', colour: '#7c3aed'},
  {noun: 'bounce error', colour: '#84cc16'},
  {noun: 'joint gap', colour: '#b45309'},
  {noun: 'deep overlap', colour: '#4338ca'},
  {noun: 'jump', colour: '#db2777'},
];

// The counts that the referee finds in any engine's states.
const FAULTS = [
  'tunneling', 'ghosts', 'limit_violations', 'energy_spikes', 'energy_leaks', 'momentum_errors',
  'bounce_errors', 'joint_gaps', 'deep_overlaps', 'jumps'
];
// And those that need the engine's own word.
const ENGINE_FAULTS = ['snags', 'missed_sensors', 'lost_time'];

// The columns of a sweep or a comparison that measure a run, from the gravest fault on.
const FIGURE_LABELS = new Map([
  ['expectations_failed', 'expectations failed'],
  ['tunneling', 'tunneling'],
  ['ghosts', 'ghosts'],
  ['limit_violations', 'limit violations'],
  ['energy_spikes', 'energy spikes'],
  ['energy_leaks', 'energy leaks'],
  ['momentum_errors', 'momentum errors'],
  ['bounce_errors', 'bounce errors'],
  ['joint_gaps', 'joint gaps'],
  ['deep_overlaps', 'deep overlaps'],
  ['jumps', 'jumps'],
  ['max_limit_linear', 'limit excess (m)'],
  ['max_limit_angular', 'limit excess (rad)'],
  ['max_penetration', 'penetration (m)'],
  ['max_joint_error', 'joint error (m)'],
  ['energy_gain', 'energy gain (J)'],
  ['snags', 'snags'],
  ['missed_sensors', 'missed sensors'],
  ['lost_time', 'lost time (s)'],
  ['reference_rms', 'RMS error (m)'],
  ['reference_max', 'largest error (m)'],
  ['work', 'work'],
  ['step_ms', 'step time (ms)'],
]);

function figureLabel(column) {
  const stem = column.replace(/_per_s$/, '');
  return (FIGURE_LABELS.get(stem) || stem) + (stem === column ? '' : ' a second');
}

// packing.h describes the format. Returns the numbers of each frame, as recording.h lays them out.
function unpackPoses(text, frames, replay) {
  const bytes = atob(text), {frameLength: width, posesEnd, pointsEnd} = replay;
  const poses = new Float64Array(frames * width);
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = bytes.charCodeAt(at++);
      value += (byte & 127) * weight;
    }
    return value;
  };
  for (let i = 0, zeros = 0; i < poses.length; i++) {
    let change = 0;
    if (zeros > 0) {
      zeros--;
    } else {
      const code = varint();
      if (code === 0) zeros = varint();
      change = code % 2 ? -(code + 1) / 2 : code / 2;
    }
    poses[i] = change + (i >= width ? poses[i - width] : 0);
  }
  for (let i = 0; i < poses.length; i++) {
    const place = i % width;
    if (place < posesEnd && place % replay.poseLength >= replay.dimensions)
      poses[i] /= replay.angleScale;
    else if (place < pointsEnd)
      poses[i] /= replay.lengthScale;
  }
  return poses;
}

class Run {
  constructor(written, result, colour, replay) {
    Object.assign(this, written, {result, colour, replay, name: result.method});
    this.poses = unpackPoses(written.poses, written.steps.length, replay);
    const size = replay.dimensions;
    this.incidents = written.incidents.map(([step, kind, words, ...rest]) => {
      const place = rest.slice(0, size), figures = rest.slice(size);
      return {run: this, step, kind: INCIDENT_KINDS[kind], words, place, figures};
    });
    this.breaks =
        written.breaks.map(([step, joint, name, ...place]) => ({step, joint, name, place}));
  }

  // The last frame that is not after the step.
  frameAt(step) {
    let low = 0, high = this.steps.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.steps[middle] <= step)
        low = middle;
      else
        high = middle - 1;
    }
    return low;
  }

  // [x, y, angle], or in 3D [x, y, z] and a quaternion.
  pose(frame, figure) {
    const {moving, figures, poseLength, frameLength} = this.replay;
    const at = frame * frameLength + figure * poseLength;
    return figure < moving ? this.poses.subarray(at, at + poseLength) : figures[figure].pose;
  }

  // The place of one of the soft bodies' points.
  point(frame, point) {
    const {dimensions, frameLength, posesEnd} = this.replay;
    const at = frame * frameLength + posesEnd + point * dimensions;
    return this.poses.subarray(at, at + dimensions);
  }

  lacks(frame, point) {
    const {perishable, frameLength, pointsEnd} = this.replay;
    return perishable && this.poses[frame * frameLength + pointsEnd + point] > 0;
  }
}

// In 3D a path stays text, for models.js.
function readLook([solid, line, sensor, guide, ...rest], dimensions) {
  const middle = rest.splice(0, dimensions), half = rest.splice(0, dimensions);
  const pathOf = data => (dimensions === 3 ? data : new Path2D(data));
  const plain = [solid, line, sensor].map((data, layer) => [layer, null, data]);
  return {
    // A part with no colour takes its run's.
    parts: [...rest, ...plain]
               .filter(([, , data]) => data)
               .map(([layer, colour, data]) => ({layer, colour, path: pathOf(data)})),
    guide: guide ? pathOf(guide) : null,
    middle,
    half,
    radius: Math.hypot(...half)
  };
}

function readReplay(written, colours) {
  const looks = written.looks.map(look => readLook(look, written.dimensions));
  const figures = written.figures.map(
      ([name, look, type, ...pose]) => (
          {name: typeof name === 'number' ? `body ${name}` : name, look: looks[look], type, pose}));
  const replay = {...written, figures, poseLength: written.dimensions === 3 ? 7 : 3};
  replay.posesEnd = replay.poseLength * replay.moving;
  replay.pointsEnd = replay.posesEnd + replay.dimensions * replay.points;
  replay.frameLength = replay.pointsEnd + (replay.perishable ? replay.points : 0);
  replay.softs = written.softs.map(soft => (figures[soft.figure].soft = new Soft(soft)));
  replay.runs = written.runs.map((run, i) => new Run(run, written.results[i], colours[i], replay));
  return replay;
}

const addScaled = (a, factor, b) => a.map((part, i) => part + factor * b[i]);
const dot = (a, b) => a.reduce((sum, part, i) => sum + part * b[i], 0);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

function rotate([x, y, z, w], vector) {
  const once = cross([x, y, z], vector);
  return addScaled(addScaled(vector, 2 * w, once), 2, cross([x, y, z], once));
}

function applyPose(pose, local) {
  if (local.length === 3) return addScaled(rotate(pose.slice(3), local), 1, pose);
  const c = Math.cos(pose[2]), s = Math.sin(pose[2]);
  return [pose[0] + c * local[0] - s * local[1], pose[1] + s * local[0] + c * local[1]];
}
