// Fills a jelly's particles with triangles or tetrahedra, by Bowyer and Watson's way to a Delaunay
// triangulation. A flat scenario gives only the particles and the surface.

const minus = (a, b) => a.map((part, axis) => part - b[axis]);
const square = (a) => a.reduce((sum, part) => sum + part * part, 0);

function determinant([first, ...rest]) {
  return rest.length === 0 ? first[0] : first.reduce((sum, part, column) =>
    sum + (-1) ** column * part * determinant(rest.map((row) => row.filter((_, k) => k !== column))), 0);
}

const spanOf = ([origin, ...others]) => others.map((point) => minus(point, origin));

// With its circumscribed sphere.
function cellOf(corners, points) {
  const span = spanOf(corners.map((corner) => points[corner]));
  const arm = span.map((_, axis) =>
    determinant(span.map((row) => row.map((part, k) => k === axis ? square(row) / 2 : part))) / determinant(span));
  return { corners, centre: arm.map((part, axis) => part + points[corners[0]][axis]), reach: square(arm) };
}

function insert(cells, points, index) {
  const rim = new Map();
  const kept = cells.filter(({ corners, centre, reach }) => {
    const holds = square(minus(points[index], centre)) < reach;
    for (const face of holds ? corners.map((corner) => corners.filter((other) => other !== corner)) : []) {
      const key = face.sort((a, b) => a - b).join();
      if (!rim.delete(key)) {
        rim.set(key, face);
      }
    }
    return !holds;
  });
  return kept.concat([...rim.values()].map((face) => cellOf([...face, index], points)));
}

function triangulate(positions, spacing) {
  // On a grid many points share a sphere, so each is nudged.
  const points = positions.map((position, i) =>
    minus(position, positions[0]).map((part, axis) => part + 1e-4 * spacing * Math.sin((3 * i + axis) ** 2)));
  const far = 100 * Math.sqrt(points.reduce((most, point) => Math.max(most, square(point)), 0));
  const axes = positions[0].map((_, axis) => axis);
  const frame = [-1, ...axes].map((corner) => points.push(axes.map((axis) => axis === corner ? 5 * far : -far)) - 1);
  return positions.reduce((cells, _, index) => insert(cells, points, index), [cellOf(frame, points)])
    .map(({ corners }) => corners).filter((corners) => corners.every((corner) => corner < positions.length));
}

// Of an outline, which unlike a hull may be concave.
function encloses({ positions, facets }, [x, y]) {
  return facets.map((edge) => edge.map((end) => positions[end])).filter(([a, b]) =>
    (a[1] > y) !== (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])).length % 2 === 1;
}

// Each has a positive volume.
export function cellsOf(lattice, spacing) {
  const dimensions = lattice.positions[0].length;
  return triangulate(lattice.positions, spacing).flatMap(([a, b, ...rest]) => {
    const places = [a, b, ...rest].map((corner) => lattice.positions[corner]);
    const middle = places[0].map((_, axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
    const volume = determinant(spanOf(places));
    const counts = Math.abs(volume) > 1e-6 * spacing ** dimensions && (dimensions === 3 || encloses(lattice, middle));
    return counts ? [volume > 0 ? [a, b, ...rest] : [b, a, ...rest]] : [];
  });
}
