// A 3D run's picture. One renderer draws the bodies for each panel in turn, since a browser allows
// only a few. Trails and marks go over them as in 2D.

const MOST_FINE = 600;       // with more moving bodies than this, round ones are drawn coarsely
const MOST_SHADOWED = 3000;  // and with more than this, none casts a shadow
const MOST_GUIDED = 300;     // joints
const SENSOR_LAYER = 2;

class Stage {
  constructor(replay) {
    this.replay = replay;
    this.renderer = new THREE.WebGLRenderer({antialias: true, alpha: true});
    this.renderer.shadowMap.enabled = replay.moving <= MOST_SHADOWED;
    Object.assign(this, {world: new THREE.Scene(), eye: new THREE.PerspectiveCamera()});
    this.sun = new THREE.DirectionalLight(0xffffff, 0.34);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(1024, 1024);
    this.lamp = new THREE.DirectionalLight(0xffffff, 0.34);  // beside the eye
    this.world.add(this.sun, this.lamp, new THREE.AmbientLight(0xffffff, 0.56));
    this.createMaterials();
    this.createBatches();
    if (replay.softs.length) {
      this.softMesh = new SoftMesh(replay.softs, ...this.materials.soft);
      this.world.add(...this.softMesh.objects);
    }
    this.colours = new Map();
  }

  // Faces stand back a little, so that their edges show.
  createMaterials() {
    const faces = options => new THREE.MeshPhongMaterial({
      vertexColors: THREE.VertexColors,
      side: THREE.DoubleSide,
      shadowSide: THREE.DoubleSide,
      specular: 0x0c0c0c,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
      ...options
    });
    const lines = options =>
        new THREE.LineBasicMaterial({transparent: true, depthWrite: false, ...options});
    this.materials = {
      dynamic: [faces({}), lines({color: 0x101828, opacity: 0.4})],
      scenery: [faces({}), lines({opacity: 0.42})],
      soft: [faces({transparent: true, flatShading: true}), lines({color: 0x101828, opacity: 0.2})],
      sensor: [faces({transparent: true, opacity: 0.1, depthWrite: false}), lines({opacity: 0.6})],
      guide: [null, lines({depthTest: false, opacity: 0.8})],
    };
  }

  createBatches() {
    const {figures, moving, joints} = this.replay, groups = [new Map(), new Map()];
    figures.forEach(({look, type}, index) => {
      const group = groups[Number(type === BODY_DYNAMIC)];
      if (!group.has(look)) group.set(look, []);
      group.get(look).push(index);
    });
    this.batches = groups.flatMap((group, dynamic) => [...group].flatMap(([look, members]) => {
      const guides = look.guide && joints <= MOST_GUIDED ? [{path: look.guide}] : [];
      return [...look.parts, ...guides].map(part => {
        const batch = new Batch(members, part, moving <= MOST_FINE);
        const kind = guides.includes(part) ? 'guide' :
            part.layer === SENSOR_LAYER    ? 'sensor' :
                                             ['scenery', 'dynamic'][dynamic];
        [batch.faces.material, batch.edges.material] = this.materials[kind];
        batch.faces.castShadow = kind === 'dynamic';
        batch.faces.receiveShadow = kind === 'scenery';
        batch.edges.renderOrder = kind === 'guide' ? 2 : 1;
        for (const object of batch.objects) this.world.add(object);
        return batch;
      });
    }));
  }

  // Of any CSS colour, by painting it.
  colourOf(css) {
    if (!this.colours.has(css)) {
      const context = element('canvas', {width: 1, height: 1}).getContext('2d');
      context.fillStyle = css;
      context.fillRect(0, 0, 1, 1);
      const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
      this.colours.set(css, new THREE.Color(red / 255, green / 255, blue / 255));
    }
    return this.colours.get(css);
  }

  // Everything is placed from the camera's middle, since the renderer has single precision.
  aim(camera, {width, height, scale, axes, distance}) {
    const {eye, sun, lamp} = this, [right, up, back] = axes.map(axis => new THREE.Vector3(...axis));
    eye.quaternion.setFromRotationMatrix(new THREE.Matrix4().makeBasis(right, up, back));
    eye.position.copy(back).multiplyScalar(distance);
    const fov = 2 * Math.atan(height / 2 / scale / distance) * 180 / Math.PI;
    Object.assign(eye, {fov, aspect: width / height, near: distance / 50, far: distance * 2000});
    eye.updateProjectionMatrix();
    lamp.position.copy(back).addScaledVector(right, -0.7).addScaledVector(up, 0.35);
    const reach = 0.7 * Math.hypot(width, height) / scale;
    const rise = 2 * Math.max(reach, Math.hypot(...camera.sides));
    sun.position.set(...rotate(camera.frame, [0.001 * rise, rise, 0.002 * rise]));
    Object.assign(
        sun.shadow.camera,
        {left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 2 * rise});
    sun.shadow.camera.updateProjectionMatrix();
  }

  dress(colours) {
    const {scenery, soft, sensor, guide} = this.materials;
    const transparent = isPressed(byId('see-through'));
    Object.assign(
        scenery[0], {transparent, depthWrite: !transparent, opacity: transparent ? 0.24 : 1});
    soft[0].opacity = transparent ? 0.74 : 1;
    scenery[1].color = sensor[1].color = this.colourOf(colours.quiet);
    guide[1].color = this.colourOf(colours.ink);
  }

  // Returns the canvas that it drew on.
  draw({run, frame, camera}, {lens, colours}, faulty) {
    const [matrix, turn, tint] = [new THREE.Matrix4(), new THREE.Quaternion(), new THREE.Color()];
    const [atX, atY, atZ] = camera.middle;
    const matrixOf = figure => {
      const pose = run.pose(frame, figure);
      return matrix.makeRotationFromQuaternion(turn.fromArray(pose, 3).normalize())
          .setPosition(pose[0] - atX, pose[1] - atY, pose[2] - atZ);
    };
    const tintOf = (figure, own) => {
      if (faulty.has(figure) || own) return this.colourOf(faulty.has(figure) ? colours.bad : own);
      if (this.replay.figures[figure].type !== BODY_DYNAMIC) return this.colourOf(colours.scenery);
      // Neighbours in a crowd differ a little.
      return tint.copy(this.colourOf(run.colour)).addScalar(0.06 + 0.14 * (figure * 0.618 % 1));
    };
    for (const batch of this.batches) batch.update(matrixOf, tintOf);
    this.softMesh?.update(run, frame, camera.middle, 1 / lens.scale, tintOf);
    this.aim(camera, lens);
    this.dress(colours);
    const {renderer} = this, {domElement} = renderer;
    const [width, height] =
        [lens.width, lens.height].map(side => Math.round(side * devicePixelRatio));
    if (domElement.width !== width || domElement.height !== height)
      renderer.setSize(width, height, false);
    renderer.render(this.world, this.eye);
    return domElement;
  }
}

// Without WebGL it gives a stage that draws nothing.
function openStage(replay, redraw) {
  byId('selected').textContent = 'Drag to orbit, with Shift to pan, scroll or pinch to zoom, ' +
      'and click a mark to see its incident.';
  makeToggle(byId('see-through'), redraw).hidden = false;
  if (element('canvas').getContext('webgl')) return new Stage(replay);
  addNote('This browser has no WebGL, so each body is drawn as the box around it.');
  return {draw: () => null};
}

class SpaceScene extends Scene {
  constructor(run, camera, moved, stage) {
    super(run, camera, moved);
    this.stage = stage;
  }

  // Of the figures whose box the pointer's ray meets, the nearest; but a dynamic one comes first.
  findBody(x, y) {
    const lens = this.camera.lens(this.canvas), slack = 4 / lens.scale;
    const way = addScaled(lens.toWorld([x, y]), -1, lens.eye);
    let found = null;
    this.run.replay.figures.forEach(({name, look, type, soft}, index) => {
      if (!name || soft || !this.run.steps.length) return;
      const pose = [...this.run.pose(this.frame, index)], back = [...pose.slice(3, 6), -pose[6]];
      const from = addScaled(rotate(back, addScaled(lens.eye, -1, pose)), -1, look.middle);
      const spans = rotate(back, way).map(
          (rate, axis) => [-1, 1]
                              .map(side => (side * (look.half[axis] + slack) - from[axis]) / rate)
                              .sort((a, b) => a - b));
      const enters = Math.max(0, ...spans.map(span => span[0]));
      const rank = enters + (type === BODY_DYNAMIC ? 0 : 1e6);
      if (spans.every(span => enters <= span[1]) && !(found?.rank <= rank))
        found = {name, type, pose, rank};
    });
    const list = values => values.map(value => formatValue(value, 6)).join(', ');
    return found && {
      type: found.type,
      words: `${found.name}\nat (${list(found.pose.slice(0, 3))})\nrotation (${
          list(found.pose.slice(3))})`
    };
  }

  // A floor under the action, where there is no scenery to judge it by.
  drawGrid({context, lens, colours}) {
    const {figures, moving} = this.run.replay, {frame, low, sides} = this.camera;
    if (figures.slice(moving).some(({look}) => look.parts.length)) return;
    const spacing = roundStep(Math.max(sides[0], sides[2]) / 8);
    const [xs, zs] = [0, 2].map(
        axis => Array.from(
            {length: Math.ceil(sides[axis] / spacing) + 2},
            (_, i) => (Math.floor(low[axis] / spacing) + i) * spacing));
    const at = (x, z) => lens.toPixels(rotate(frame, [x, low[1], z]));
    this.drawLines(context, colours.rule, [
      ...xs.map(x => [at(x, zs[0]), at(x, zs[zs.length - 1])]),
      ...zs.map(z => [at(xs[0], z), at(xs[xs.length - 1], z)])
    ]);
  }

  drawLines(context, strokeStyle, lines, lineWidth = 1) {
    context.beginPath();
    for (const [from, to] of lines.filter(ends => ends.flat().every(Number.isFinite))) {
      context.moveTo(...from);
      context.lineTo(...to);
    }
    Object.assign(context, {strokeStyle, lineWidth}).stroke();
  }

  drawBox({context, lens}, figure, colour, lineWidth) {
    const {look: {middle, half}, soft} = this.run.replay.figures[figure];
    const box =
        soft?.boxAt(this.run, this.frame) ?? [-1, 1].map(side => addScaled(middle, side, half));
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(bits => {
      const corner = middle.map((_, axis) => box[bits >> axis & 1][axis]);
      return lens.toPixels(soft ? corner : applyPose(this.run.pose(this.frame, figure), corner));
    });
    const edges = corners.flatMap(
        (corner,
         bits) => [1, 2, 4].filter(bit => !(bits & bit)).map(bit => [corner, corners[bits | bit]]));
    this.drawLines(context, colour, edges, lineWidth);
  }

  drawFigures(brush, faulty, chosen) {
    const {context, lens, colours} = brush, {figures, moving} = this.run.replay;
    const picture = this.stage.draw(this, brush, faulty);
    if (picture) context.drawImage(picture, 0, 0, lens.width, lens.height);
    figures.forEach(({look, type}, i) => {
      const colour = faulty.has(i) ? colours.bad :
          type === BODY_DYNAMIC    ? this.run.colour :
                                     colours.quiet;
      if (chosen.has(i) || !picture) this.drawBox(brush, i, colour, chosen.has(i) ? 1.5 : 1);
      if (i < moving && moving <= MOST_FINE && look.radius * lens.scale < 2) {  // too small to see
        const [x, y] = lens.toPixels(applyPose(this.run.pose(this.frame, i), look.middle));
        Object.assign(context, {fillStyle: colour}).fillRect(x - 2, y - 2, 4, 4);
      }
    });
  }

  describeScale(lens) {
    return `${formatValue(lens.width / lens.scale, 2)} m across`;
  }

  // With the world's axes.
  drawCaptions(brush, step) {
    super.drawCaptions(brush, step);
    const {context, lens, colours} = brush, hub = [lens.width - 32, lens.height - 30];
    [...'xyz'].forEach((name, axis) => {
      const way = [lens.axes[0][axis], -lens.axes[1][axis]], [x, y] = addScaled(hub, 23, way);
      this.drawLines(context, colours.quiet, [[hub, addScaled(hub, 16, way)]]);
      context.fillText(name, x - 3, y + 3);
    });
  }
}
