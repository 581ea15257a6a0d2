// Turns the looks that pen_space.c wrote into three.js geometry.

const MOST_SEAMS = 20000;  // a surface with more triangles than this shows none of their edges

// Each of these is a flat list of numbers: three corners a triangle, or two ends a line.
class Mould {
  constructor() {
    Object.assign(this, {corners: [], normals: [], edges: []});
  }

  // Rings from pole to pole. Lines round it show it turning.
  addRound([radius, ...ends], fine) {
    const a = ends.slice(0, 3), b = ends.slice(3), span = addScaled(b, -1, a);
    const along = dot(span, span) > 0 ? unit(span) : [0, 1, 0];
    const first = unit(cross(along, Math.abs(along[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
    const second = cross(along, first), sides = fine ? 32 : 12, quarter = sides / 4;
    const normal = (ring, side) => {
      const rise = (ring - quarter - (ring > quarter)) * Math.PI / 2 / quarter;
      const turn = 2 * Math.PI * side / sides;
      const level = addScaled(first.map(part => part * Math.cos(turn)), Math.sin(turn), second);
      return addScaled(level.map(part => part * Math.cos(rise)), Math.sin(rise), along);
    };
    const point = (ring, side) => addScaled(ring > quarter ? b : a, radius, normal(ring, side));
    for (let ring = 0; ring <= 2 * quarter; ring++) {
      for (let side = 0; side < sides; side++) {
        for (const [up, round] of [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]]) {
          this.corners.push(...point(ring + up, side + round));
          this.normals.push(...normal(ring + up, side + round));
        }
        if (!fine) continue;
        if (side % (sides / 2) === 0)
          this.edges.push(...point(ring, side), ...point(ring + 1, side));
        if (ring === quarter || ring === quarter + 1)
          this.edges.push(...point(ring, side), ...point(ring, side + 1));
      }
    }
  }

  // A solid shows the edges at which it bends, and a surface all of its seams.
  addFaces(kind, [count, ...rest]) {
    const point = index => rest.slice(3 * index, 3 * index + 3), seen = new Map();
    const edged = kind === 'H' || (kind === 'S' && rest.length / 3 - count <= MOST_SEAMS);
    for (let at = 3 * count; at < rest.length; at += 3) {
      const face = rest.slice(at, at + 3), [a, b, c] = face.map(point);
      const normal = unit(cross(addScaled(b, -1, a), addScaled(c, -1, a)));
      this.corners.push(...a, ...b, ...c);
      this.normals.push(...normal, ...normal, ...normal);
      for (let k = 0; edged && k < 3; k++) {
        const from = face[k], to = face[(k + 1) % 3];
        const key = Math.min(from, to) * count + Math.max(from, to), other = seen.get(key);
        if (kind === 'S' ? !other : other && dot(other, normal) < 0.9995)
          this.edges.push(...point(from), ...point(to));
        seen.set(key, normal);
      }
    }
  }

  add(text, fine) {
    for (const part of text.split(/(?=[A-Z])/)) {
      const numbers = part.slice(2).split(' ').map(Number);
      if (part[0] === 'R')
        this.addRound(numbers, fine);
      else if (part[0] === 'L')
        this.edges.push(...numbers.slice(1));
      else
        this.addFaces(part[0], numbers);
    }
    return this;
  }
}

function unit(vector) {
  const length = Math.hypot(...vector) || 1;
  return vector.map(part => part / length);
}

function geometryOf(positions, normals) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute('position', new THREE.Float32BufferAttribute(positions, 3));
  if (normals) geometry.setAttribute('normal', new THREE.Float32BufferAttribute(normals, 3));
  return geometry;
}

// One part of a look, drawn at once for all the figures that share it.
class Batch {
  constructor(figures, {path, colour, layer}, fine) {
    const mould = new Mould().add(path, fine), count = figures.length;
    Object.assign(this, {figures, colour, layer});
    this.faces = new THREE.InstancedMesh(geometryOf(mould.corners, mould.normals), null, count);
    this.tints = new THREE.InstancedBufferAttribute(new Float32Array(3 * count), 3);
    this.faces.geometry.setAttribute('color', this.tints);
    // three.js has no class for instanced lines, but draws them.
    this.edges = Object.assign(
        new THREE.LineSegments(geometryOf(mould.edges)),
        {isInstancedMesh: true, count, instanceMatrix: this.faces.instanceMatrix});
    this.objects = [this.faces, this.edges].filter(
        object => object.geometry.getAttribute('position').count > 0);
    for (const object of this.objects) object.frustumCulled = false;
  }

  // `matrixOf` is given a figure, and `tintOf` this part's own colour too.
  update(matrixOf, tintOf) {
    this.figures.forEach((figure, i) => {
      this.faces.setMatrixAt(i, matrixOf(figure));
      tintOf(figure, this.colour).toArray(this.tints.array, 3 * i);
    });
    this.faces.instanceMatrix.needsUpdate = this.tints.needsUpdate = true;
  }
}
