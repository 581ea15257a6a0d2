// Moving the camera with a mouse or with fingers. The style sheet leaves a swipe up or down with
// one finger to the browser, which scrolls the page. In 3D one pointer turns the camera, and two,
// or Shift, or another button, pan it.

class Gestures {
  constructor(canvas, camera, moved) {
    Object.assign(this, {canvas, camera, pointers: new Map()});
    canvas.onpointerdown = event => {
      this.pointers.set(event.pointerId, pointerAt(event));
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);  // a scripted one has none
    };
    canvas.onpointermove = event => {
      if (!event.buttons || !this.pointers.has(event.pointerId)) return;
      const before = this.grip();
      this.pointers.set(event.pointerId, pointerAt(event));
      if (camera.turn && this.pointers.size === 1 && event.buttons === 1 && !event.shiftKey)
        camera.turn(...addScaled(this.grip().middle, -1, before.middle));
      else
        this.follow(before, this.grip());
      moved();
    };
    canvas.onpointerup = canvas.onpointercancel = event => {
      this.pointers.delete(event.pointerId);
    };
    canvas.addEventListener('touchmove', event => {
      if (event.targetTouches.length > 1 && event.cancelable) event.preventDefault();
    }, {passive: false});
    if (camera.turn) canvas.oncontextmenu = event => event.preventDefault();
    canvas.onwheel = event => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      camera.zoomAbout(camera.lens(canvas).toWorld(pointerAt(event)), Math.exp(-pixels / 500));
      moved();
    };
  }

  get isHolding() {
    return this.pointers.size > 0;
  }

  // The middle of the first two pointers, and how far apart they are.
  grip() {
    const [a, b = a] = this.pointers.values();
    return {
      middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
      span: Math.hypot(a[0] - b[0], a[1] - b[1])
    };
  }

  // Keeps what was held under the pointers.
  follow(before, now) {
    const {camera, canvas} = this, held = camera.lens(canvas).toWorld(before.middle);
    if (before.span > 0 && now.span > 0) camera.zoomAbout(held, now.span / before.span);
    const slip = addScaled(held, -1, camera.lens(canvas).toWorld(now.middle));
    camera.middle = addScaled(camera.middle, 1, slip);
  }
}
