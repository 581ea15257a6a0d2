// One run's picture at one step. All panels look through the same camera.

const MOST_TRAILS = 40;    // with more bodies than this, only an incident's have one
const MOST_FORECASTS = 8;  // the same for the fainter trail that is still to come
const TRAIL_FRAMES = 240;

// For solids, lines and sensors: the opacity of the fill and the width of the outline, as usual and
// when chosen.
const LAYER_STYLES = [[[0.28, 1], [0.5, 2.8]], [[0, 2], [0, 3.5]], [[0.07, 0.5], [0.07, 2]]];

class Camera {
  constructor([left, bottom, right, top]) {
    const middle = [(left + right) / 2, (bottom + top) / 2];
    this.home = {middle, width: right - left, height: top - bottom};
    this.reset();
  }

  reset() {
    Object.assign(this, {middle: this.home.middle, zoom: 1});
  }

  // For a canvas: its pixels a metre, and the maps between its pixels and the world.
  lens(canvas) {
    const width = canvas.clientWidth, height = canvas.clientHeight;
    const scale = this.zoom * Math.min(width / this.home.width, height / this.home.height);
    const [atX, atY] = this.middle;
    return {
      width,
      height,
      scale,
      toPixels: ([x, y]) => [width / 2 + (x - atX) * scale, height / 2 - (y - atY) * scale],
      toWorld: ([x, y]) => [atX + (x - width / 2) / scale, atY - (y - height / 2) / scale],
    };
  }

  // Keeps the point where it is on the screen.
  zoomAbout(point, factor) {
    const zoom = clamp(this.zoom * factor, 1e-6, 1e6), kept = this.zoom / zoom;
    Object.assign(this, {middle: addScaled(point, kept, addScaled(this.middle, -1, point)), zoom});
  }
}

class Scene {
  constructor(run, camera, moved) {
    Object.assign(this, {run, camera, canvas: element('canvas'), frame: 0});
    this.canvas.setAttribute('aria-label', `The scene under ${run.name}`);
    const gestures = new Gestures(this.canvas, camera, moved);
    addTooltip(this.canvas, (x, y) => !gestures.isHolding && this.describe(x, y));
  }

  // A particle comes before a body that is not dynamic.
  describe(x, y) {
    const {run, frame} = this, lens = this.camera.lens(this.canvas), body = this.findBody(x, y);
    if (body?.type === BODY_DYNAMIC || !run.steps.length) return body?.words;
    const [found] = run.replay.softs.map(soft => soft.pointAt(lens, run, frame, [x, y]))
                        .filter(Boolean)
                        .sort((a, b) => a.gap - b.gap);
    if (!found) return body?.words;
    const {soft, point} = found, {name} = run.replay.figures[soft.figure];
    const place = [...run.point(frame, point)].map(value => formatValue(value, 6));
    return `${name}/${soft.particles[point - soft.firstPoint]}\nat (${place.join(', ')})`;
  }

  // The smallest figure whose box is under the pointer, as its type and its words.
  findBody(x, y) {
    const lens = this.camera.lens(this.canvas), point = lens.toWorld([x, y]),
          slack = 4 / lens.scale;
    let found = null;
    this.run.replay.figures.forEach(({name, look, type, soft}, index) => {
      if (!name || soft || !this.run.steps.length || (found && found.radius <= look.radius)) return;
      const pose = this.run.pose(this.frame, index);
      const local = applyPose([0, 0, -pose[2]], [point[0] - pose[0], point[1] - pose[1]]);
      if (local.every(
              (value, axis) => Math.abs(value - look.middle[axis]) <= look.half[axis] + slack)) {
        found = {name, type, pose, radius: look.radius};
      }
    });
    const [atX, atY, angle] = found ? [...found.pose].map(value => formatValue(value, 6)) : [];
    return found && {type: found.type, words: `${found.name}\nat (${atX}, ${atY}), angle ${angle}`};
  }

  draw({step, trails, selected}) {
    const {run} = this, {context} = prepareCanvas(this.canvas);
    const brush = {
      context,
      lens: this.camera.lens(this.canvas),
      colours: theme(),
      base: context.getTransform()
    };
    this.drawGrid(brush);
    if (!run.steps.length) return;
    this.frame = run.frameAt(step);
    const incidents = run.incidents.filter(incident => incident.step === step);
    // The same bodies stand out in the other panels, to compare their fate.
    const chosen = new Set(selected ? selected.figures : []);
    const faulty = new Set(incidents.flatMap(incident => incident.figures));
    const {moving, figures, softs} = run.replay;
    this.drawFigures(brush, faulty, chosen);
    for (const soft of softs) soft.drawPins(brush, run, this.frame);
    const breaks = run.breaks.filter(entry => entry.step <= run.steps[this.frame]);
    this.drawLinks(brush, new Set(breaks.map(entry => entry.joint)));
    this.drawBreaks(brush, breaks);
    for (let i = 0; trails && i < moving; i++) {
      if ((moving > MOST_TRAILS && !chosen.has(i)) || figures[i].soft?.pins.length) continue;
      this.drawTrail(brush, i, Math.max(this.frame - TRAIL_FRAMES, 0), this.frame, 0.7);
      if (moving <= MOST_FORECASTS || chosen.has(i)) {
        this.drawTrail(
            brush, i, this.frame, Math.min(this.frame + TRAIL_FRAMES, run.steps.length - 1), 0.2);
      }
    }
    for (const incident of incidents) this.drawIncident(brush, incident, incident === selected);
    this.drawCaptions(brush, step);
  }

  drawGrid({context, lens, colours}) {
    const spacing = roundStep(60 / lens.scale), pitch = spacing * lens.scale;
    const corner = lens.toWorld([0, 0]).map(value => Math.round(value / spacing) * spacing);
    const [firstX, firstY] = lens.toPixels(corner);
    Object.assign(context, {fillStyle: colours.rule, globalAlpha: 0.55});
    for (let x = firstX; x < lens.width; x += pitch)
      context.fillRect(Math.round(x), 0, 1, lens.height);
    for (let y = firstY; y < lens.height; y += pitch)
      context.fillRect(0, Math.round(y), lens.width, 1);
    context.globalAlpha = 1;
  }

  describeScale(lens) {
    return `grid ${formatValue(roundStep(60 / lens.scale))} m`;
  }

  drawCaptions({context, lens, colours}, step) {
    const shown = this.run.steps[this.frame];
    context.fillStyle = colours.quiet;
    context.fillText(this.describeScale(lens), 8, lens.height - 8);
    if (shown !== step) context.fillText(`showing step ${shown}`, 8, 16);
  }

  drawFigures(brush, faulty, chosen) {
    const {figures} = this.run.replay;
    for (let i = figures.length - 1; i >= 0; i--) {
      const colour = figures[i].type === BODY_DYNAMIC ? this.run.colour : brush.colours.quiet;
      const {soft} = figures[i];
      const colourFor = own => (faulty.has(i) ? brush.colours.bad : own ?? colour);
      if (soft) {
        brush.context.setTransform(brush.base);
        soft.draw(brush, this.run, this.frame, colourFor(soft.colour), chosen.has(i));
      } else {
        this.drawFigure(brush, i, colourFor, chosen.has(i));
      }
    }
    brush.context.setTransform(brush.base);
  }

  // `colourFor` is given the colour that the scenario gives a part, or null.
  drawFigure({context, lens, colours, base}, index, colourFor, chosen) {
    const {look} = this.run.replay.figures[index], pose = this.run.pose(this.frame, index);
    const [middleX, middleY] = lens.toPixels(applyPose(pose, look.middle)),
                    radius = look.radius * lens.scale;
    const outside = Math.max(-middleX, middleX - lens.width, -middleY, middleY - lens.height);
    if (outside > radius && !look.guide) return;
    context.fillStyle = colourFor(look.parts[0]?.colour);
    if (radius > 0 && radius < 1.5 &&
        !chosen) {  // too small for an outline, but never too small to see
      const side = this.run.replay.moving > MOST_TRAILS ? Math.max(radius, 1) : 3;
      context.setTransform(base);
      context.fillRect(middleX - side / 2, middleY - side / 2, side, side);
      return;
    }
    const [x, y] = lens.toPixels(pose), ratio = base.a;
    const c = Math.cos(pose[2]) * lens.scale * ratio, s = Math.sin(pose[2]) * lens.scale * ratio;
    context.setTransform(c, -s, -s, -c, x * ratio, y * ratio);
    const paint = (path, alpha, width) => {
      if (!path) return;
      context.globalAlpha = alpha;
      if (alpha) context.fill(path);
      context.globalAlpha = 1;
      context.lineWidth = width / lens.scale;
      context.stroke(path);
    };
    for (const {layer, colour, path} of look.parts) {
      context.fillStyle = context.strokeStyle = colourFor(colour);
      paint(path, ...LAYER_STYLES[layer][Number(chosen)]);
    }
    context.strokeStyle = colours.ink;
    if (radius === 0 || radius > 10) paint(look.guide, 0, 0.8);
  }

  drawLinks({context, lens, colours}, broken) {
    const size = this.run.replay.dimensions + 1;
    const end = ([figure, ...point]) => lens.toPixels(
        figure < 0 ? addScaled(point, 1, this.run.point(this.frame, -1 - figure)) :
                     applyPose(this.run.pose(this.frame, figure), point));
    context.beginPath();
    for (const link of this.run.replay.links) {
      if (broken.has(link[2 * size])) continue;
      context.moveTo(...end(link.slice(0, size)));
      context.lineTo(...end(link.slice(size, 2 * size)));
    }
    Object.assign(context, {strokeStyle: colours.ink, lineWidth: 0.8});
    context.stroke();
  }

  // A cross where each joint broke.
  drawBreaks({context, lens, colours}, breaks) {
    context.beginPath();
    for (const [x, y] of breaks.map(entry => lens.toPixels(entry.place))) {
      for (const side of [-4, 4]) {
        context.moveTo(x - side, y - 4);
        context.lineTo(x + side, y + 4);
      }
    }
    Object.assign(context, {strokeStyle: colours.ink, lineWidth: 1.6});
    context.stroke();
  }

  // A line through its places, with a dot at each step and a bend at each waypoint.
  drawTrail({context, lens}, figure, first, last, globalAlpha) {
    const {run} = this, {middle} = run.replay.figures[figure].look;
    const place = pose => lens.toPixels(applyPose(pose, middle));
    const turns = run.turns.filter(([owner, step]) => owner === figure && step > run.steps[first]);
    Object.assign(
        context, {strokeStyle: run.colour, fillStyle: run.colour, lineWidth: 1, globalAlpha});
    context.beginPath();
    for (let frame = first, turn = 0; frame <= last; frame++) {
      for (; turn < turns.length && turns[turn][1] < run.steps[frame]; turn++) {
        context.lineTo(...place(turns[turn].slice(2)));
      }
      const [x, y] = place(run.pose(frame, figure));
      context.lineTo(x, y);
      context.fillRect(x - 1.25, y - 1.25, 2.5, 2.5);
    }
    context.stroke();
    context.globalAlpha = 1;
  }

  drawIncident({context, lens}, incident, selected) {
    context.beginPath();
    context.arc(...lens.toPixels(incident.place), selected ? 15 : 8, 0, 2 * Math.PI);
    Object.assign(context, {strokeStyle: incident.kind.colour, lineWidth: selected ? 2.5 : 1.5});
    context.stroke();
  }
}
