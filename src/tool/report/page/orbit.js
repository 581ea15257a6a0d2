// The camera of a 3D replay, which circles the point that it looks at.

const ORBIT_KEYS = [['a', [30, 0]], ['d', [-30, 0]], ['w', [0, 30]], ['s', [0, -30]]];  // as drags
const RADIANS_A_PIXEL = 0.007;
const EYE_DISTANCE = 2.2;  // in diagonals of what is in view
const MARGIN = 1.12;       // for what is nearer, and so looks larger

class Orbit extends Camera {
  // view.h describes these.
  constructor(view) {
    super([0, 0, 1, 1]);
    const low = view.slice(0, 3), sides = addScaled(view.slice(3, 6), -1, low);
    const [azimuth, elevation] = view.slice(10);
    Object.assign(this, {frame: view.slice(6, 10), low, sides, azimuth, elevation});
    const [width, height] = this.axesInFrame().map(axis => MARGIN * dot(axis.map(Math.abs), sides));
    const middle = rotate(this.frame, addScaled(low, 0.5, sides));
    this.home = {middle, width, height, azimuth, elevation};
    this.reset();
  }

  reset() {
    super.reset();
    Object.assign(this, {azimuth: this.home.azimuth, elevation: this.home.elevation});
  }

  // By a drag of so many pixels.
  turn(right, down) {
    this.azimuth -= right * RADIANS_A_PIXEL;
    this.elevation = clamp(this.elevation + down * RADIANS_A_PIXEL, -Math.PI / 2, Math.PI / 2);
  }

  // Right, up and towards the eye.
  axesInFrame() {
    const c = Math.cos(this.azimuth), s = Math.sin(this.azimuth), level = Math.cos(this.elevation);
    const right = [c, 0, -s], back = [s * level, Math.sin(this.elevation), c * level];
    return [right, cross(back, right), back];
  }

  // Its scale, and what toWorld() gives, are at the distance of the middle. What is behind the eye
  // has no pixels.
  lens(canvas) {
    const {width, height, scale} = super.lens(canvas), {middle} = this;
    const axes = this.axesInFrame().map(axis => rotate(this.frame, axis));
    const distance = EYE_DISTANCE * Math.hypot(...this.sides) / this.zoom;
    const toPixels = point => {
      const offset = addScaled(point, -1, middle), depth = distance - dot(offset, axes[2]);
      const size = depth > 0 ? scale * distance / depth : NaN;
      return [width / 2 + dot(offset, axes[0]) * size, height / 2 - dot(offset, axes[1]) * size];
    };
    const toWorld = ([x, y]) => addScaled(
        addScaled(middle, (x - width / 2) / scale, axes[0]), (height / 2 - y) / scale, axes[1]);
    const eye = addScaled(middle, distance, axes[2]);
    return {width, height, scale, axes, distance, eye, toPixels, toWorld};
  }
}
