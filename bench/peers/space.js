// What the 3D adapters share: vectors and rotations as arrays, and a scenario's shapes and joints
// in the plain terms that every engine has.
import { refuse } from "./adapter.js";

export const ZERO = [0, 0, 0];
export const UNTURNED = [0, 0, 0, 1];

export const plus = (a, b) => a.map((part, i) => part + b[i]);
export const times = (s, a) => a.map((part) => s * part);
export const minus = (a, b) => plus(a, times(-1, b));
export const dot = (a, b) => a.reduce((sum, part, i) => sum + part * b[i], 0);
export const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
export const unit = (a) => times(1 / (Math.hypot(...a) || 1), a);
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

// First b, then a.
export function product(a, b) {
  const [u, v] = [a.slice(0, 3), b.slice(0, 3)];
  return [...plus(plus(times(a[3], v), times(b[3], u)), cross(u, v)), a[3] * b[3] - dot(u, v)];
}

export const rotate = (q, v) => product(product(q, [...v, 0]), inverse(q)).slice(0, 3);
export const about = (axis, angle) => [...times(Math.sin(angle / 2), unit(axis)), Math.cos(angle / 2)];
export const rotationOf = (given = UNTURNED) => given.axis ? about(given.axis, given.angle) : unit(given);

const across = ([x, y, z]) => unit(Math.abs(x) > Math.abs(z) ? [-y, x, 0] : [0, -z, y]);

// The shortest rotation that takes one direction to another.
export function between(from, to) {
  const cosine = dot(unit(from), unit(to));
  return cosine < 1e-12 - 1 ? [...across(from), 0] : unit([...cross(unit(from), unit(to)), 1 + cosine]);
}

// Of a hull or a cylinder.
export function cornersOf({ vertices, a, b, radius, sides = 24 }) {
  return vertices ?? Array.from({ length: sides }, (_, i) => {
    const arm = rotate(about(minus(b, a), 2 * Math.PI * i / sides), times(radius, across(minus(b, a))));
    return [plus(a, arm), plus(b, arm)];
  }).flat();
}

// Of a mesh or a heightfield.
export function surfaceOf(shape) {
  const { heights, spacing, origin = ZERO } = shape;
  let { vertices, quads = [] } = shape;
  if (heights) {
    const width = heights[0].length;
    vertices = heights.flatMap((row, i) => row.map((y, j) => plus(origin, [j * spacing[0], y, i * spacing[1]])));
    quads = vertices.flatMap((_, at) =>
      at % width < width - 1 && at + width < vertices.length ? [[at, at + width, at + width + 1, at + 1]] : []);
  }
  const triangles = [...shape.triangles ?? [], ...quads.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]])];
  return {
    vertices: new Float32Array((vertices ?? refuse("a mesh that is in a file")).flat()),
    triangles: new Uint32Array(triangles.flat()),
  };
}

// Of a body's `inertia`: its principal moments, and the rotation of their axes, by Jacobi's method.
export function principalInertia(inertia) {
  if (!Array.isArray(inertia[0])) {
    return [inertia, UNTURNED];
  }
  let frame = UNTURNED;
  const axis = (i) => rotate(frame, ZERO.map((_, k) => Number(k === i % 3)));
  const moment = (i, j) => dot(axis(i), inertia.map((row) => dot(row, axis(j))));
  for (let i = 0; i < 30; i++) {
    const angle = Math.atan2(2 * moment(i, i + 1), moment(i, i) - moment(i + 1, i + 1)) / 2;
    frame = unit(product(about(axis(i + 2), angle), frame));
  }
  return [[0, 1, 2].map((i) => moment(i, i)), frame];
}

export function firstState({ position = ZERO, rotation, velocity = ZERO, angular_velocity = ZERO }) {
  return [...position, ...rotationOf(rotation), ...velocity, ...angular_velocity];
}

// The anchor and the frame on each of a joint's bodies. The frames agree at step 0, with x along
// the axis and, for a wheel, z along the axle.
export function jointFrames(def, ends) {
  const poses = ends.map(({ def: body }) => [body.position ?? ZERO, rotationOf(body.rotation)]);
  const pinned = !("anchor_a" in def || "anchor_b" in def) && def.type !== "distance";
  const point = def.anchor ?? (pinned && poses[1][0]);
  const axis = def.axis ?? { revolute: [0, 0, 1], wheel: [0, 1, 0] }[def.type] ?? [1, 0, 0];
  let frame = between([1, 0, 0], axis);
  if (def.type === "wheel") {
    const [, y, z] = rotate(inverse(frame), def.axle ?? [0, 0, 1]);
    frame = product(frame, about([1, 0, 0], Math.atan2(-y, z)));
  }
  return poses.map(([position, rotation], end) => ({
    anchor: point ? rotate(inverse(rotation), minus(point, position)) : def[end ? "anchor_b" : "anchor_a"] ?? ZERO,
    frame: product(product(inverse(rotation), poses[0][1]), frame),
    position,
    rotation,
  }));
}

// From a's anchor to b's, at step 0.
export function spanOf(frames) {
  const [from, to] = frames.map(({ position, rotation, anchor }) => plus(position, rotate(rotation, anchor)));
  return minus(to, from);
}

// For Adapter.turnTo(): the short way.
export function turnTo({ state }, { rotation }) {
  if (!rotation) {
    return [null, null, null];
  }
  const [x, y, z, w] = product(rotationOf(rotation), inverse(state.slice(3, 7)));
  return times((w < 0 ? -2 : 2) * Math.atan2(Math.hypot(x, y, z), Math.abs(w)), unit([x, y, z]));
}
