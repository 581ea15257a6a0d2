// Soft bodies. Each is a figure whose pose is its middle, with facets over points that move.

const SOFT_ROPE = 0, SOFT_BALLOON = 1, SOFT_JELLY = 2;
const MOST_SOFT_SEAMS = 5000;  // a surface with more triangles than this shows none of their edges
const ROPE_SIDES = 6;
const POINTER_REACH = 6;  // pixels

class Soft {
  // page_replay.c describes the members.
  constructor(written) {
    Object.assign(this, written);
    this.points = written.particles.map((_, i) => written.firstPoint + i);
    this.facets = Array.from(
        {length: written.corners.length / written.facetSize},
        (_, i) => written.corners.slice(i * written.facetSize, (i + 1) * written.facetSize));
  }

  // Those that have lost no particle.
  facetsAt(run, frame) {
    return run.replay.perishable ?
        this.facets.filter(facet => !facet.some(point => run.lacks(frame, point))) :
        this.facets;
  }

  // The least and the greatest corner of the box around it.
  boxAt(run, frame) {
    const places = this.points.map(point => run.point(frame, point));
    return [Math.min, Math.max].map(
        pick =>
            places.reduce((a, b) => a.map((part, axis) => pick(part, b[axis])), [...places[0]]));
  }

  // In 2D.
  draw({context, lens}, run, frame, colour, chosen) {
    const facets = this.facetsAt(run, frame), line = new Path2D(), area = new Path2D();
    facets.forEach(([from, to], i) => {
      const [start, end] = [from, to].map(point => lens.toPixels(run.point(frame, point)));
      if (from !== facets[i - 1]?.[1]) line.moveTo(...start);
      line.lineTo(...end);
      area.lineTo(...start);
      area.lineTo(...end);
    });
    const isFull = this.type === SOFT_BALLOON && facets.length === this.facets.length;
    context.save();
    Object.assign(context, {
      fillStyle: colour,
      strokeStyle: colour,
      lineCap: 'round',
      lineJoin: 'round',
      lineWidth: Math.max(2 * this.radius * lens.scale, chosen ? 3.5 : 1.6),
    });
    context.stroke(line);
    context.globalAlpha = this.type === SOFT_JELLY ? 0.35 : isFull ? 0.12 : 0;
    context.fill(area);
    context.restore();
  }

  drawPins({context, lens, colours}, run, frame) {
    context.beginPath();
    for (const point of this.pins.filter(point => !run.lacks(frame, point))) {
      const [x, y] = lens.toPixels(run.point(frame, point));
      context.moveTo(x, y);
      context.arc(x, y, 2.5, 0, 2 * Math.PI);
    }
    Object.assign(context, {fillStyle: colours.ink}).fill();
  }

  // The corner nearest to a pixel that it covers, with its `gap` from there; or else null.
  pointAt(lens, run, frame, pixel) {
    const offsets =
        this.points.map(point => addScaled(lens.toPixels(run.point(frame, point)), -1, pixel));
    const reach = POINTER_REACH + this.radius * lens.scale;
    let found = null, covered = false, crossings = 0;
    for (const facet of this.facetsAt(run, frame)) {
      const corners = facet.map(point => offsets[point - this.firstPoint]);
      const isBeside = axis =>
          corners.every(at => at[axis] > reach) || corners.every(at => at[axis] < -reach);
      if (this.facetSize === 3 && (isBeside(0) || isBeside(1))) continue;
      const turns = corners.map(([x, y], k) => dot([-y, x], corners[(k + 1) % corners.length]));
      const [a, b] = corners, along = addScaled(b, -1, a);
      const nearest = addScaled(a, clamp(-dot(a, along) / dot(along, along), 0, 1), along);
      covered ||= Math.hypot(...nearest) <= reach || turns.every(turn => turn > 0) ||
          turns.every(turn => turn < 0);
      crossings += (a[1] > 0) !== (b[1] > 0) && turns[0] * along[1] > 0;
      corners.forEach((corner, k) => {
        const gap = Math.hypot(...corner);
        if (gap < (found?.gap ?? Infinity)) found = {soft: this, point: facet[k], gap};
      });
    }
    const isInside = this.facetSize === 2 && this.type !== SOFT_ROPE && crossings % 2 === 1;
    return covered || isInside ? found : null;
  }
}

// All the soft bodies of a 3D replay as one mesh, which is filled anew for each picture.
class SoftMesh {
  constructor(softs, faces, lines) {
    const cornersOf = soft => soft.facets.length * (soft.facetSize === 2 ? 6 * ROPE_SIDES : 3);
    const corners = softs.reduce((sum, soft) => sum + cornersOf(soft), 0);
    const [surface, seams] = [corners, 2 * corners].map(count => geometryOf(3 * count));
    surface.setAttribute('color', new THREE.Float32BufferAttribute(3 * corners, 3));
    Object.assign(this, {softs, surface, seams});
    // Depth goes first, so that only the nearest layer shows over the bodies behind it.
    const depth = new THREE.MeshBasicMaterial({
      colorWrite: false,
      transparent: true,
      side: THREE.DoubleSide,
      polygonOffset: true,
      polygonOffsetFactor: faces.polygonOffsetFactor,
      polygonOffsetUnits: 2 * faces.polygonOffsetUnits
    });
    this.objects = [
      Object.assign(new THREE.Mesh(surface, depth), {renderOrder: 0.3}),
      Object.assign(new THREE.Mesh(surface, faces), {renderOrder: 0.6, castShadow: true}),
      Object.assign(new THREE.LineSegments(seams, lines), {renderOrder: 1})
    ];
    for (const object of this.objects) object.frustumCulled = false;
  }

  // The triangles of a prism along an edge.
  static tube(a, b, radius) {
    const along = unit(addScaled(b, -1, a));
    const first = unit(cross(along, Math.abs(along[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
    const second = cross(along, first);
    const corner = (end, side) => {
      const turn = 2 * Math.PI * side / ROPE_SIDES;
      return addScaled(
          addScaled(end, radius * Math.cos(turn), first), radius * Math.sin(turn), second);
    };
    const quad = [[a, 0], [a, 1], [b, 1], [a, 0], [b, 1], [b, 0]];
    return Array.from({length: ROPE_SIDES})
        .flatMap((_, side) => quad.map(([end, round]) => corner(end, side + round)));
  }

  // Places count from `origin`. `tintOf` is given a figure and its own colour.
  update(run, frame, origin, pixel, tintOf) {
    const {position, color} = this.surface.attributes, ends = this.seams.attributes.position;
    let corners = 0, seamEnds = 0;
    for (const soft of this.softs) {
      const places = soft.points.map(point => addScaled([...run.point(frame, point)], -1, origin));
      const tint = tintOf(soft.figure, soft.colour).toArray();
      const seamed = soft.facetSize === 3 && soft.facets.length <= MOST_SOFT_SEAMS;
      for (const facet of soft.facetsAt(run, frame)) {
        const own = facet.map(point => places[point - soft.firstPoint]);
        const drawn = own.length === 2 ? SoftMesh.tube(...own, Math.max(soft.radius, pixel)) : own;
        for (const place of drawn) {
          position.set(place, 3 * corners);
          color.set(tint, 3 * corners++);
        }
        for (let k = 1; seamed && k <= 6; k++) ends.set(own[(k >> 1) % 3], 3 * seamEnds++);
      }
    }
    this.surface.setDrawRange(0, corners);
    this.seams.setDrawRange(0, seamEnds);
    position.needsUpdate = color.needsUpdate = ends.needsUpdate = true;
  }
}
