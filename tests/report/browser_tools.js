// What the scripts of browser_test.sh share. Each runs at the end of a page, and logs its verdict.

function check(condition, what) {
  if (!condition) throw new Error(what);
}

function colourAt(canvas, [x, y]) {
  const copy = element('canvas', {width: 1, height: 1}).getContext('2d');
  copy.drawImage(canvas, -Math.floor(x * devicePixelRatio), -Math.floor(y * devicePixelRatio));
  return [...copy.getImageData(0, 0, 1, 1).data];
}

function point(target, type, [x, y], properties = {}) {
  const box = target.getBoundingClientRect(), Kind = type === 'wheel' ? WheelEvent : PointerEvent;
  target.dispatchEvent(
      new Kind(type, {clientX: box.left + x, clientY: box.top + y, ...properties}));
}

// Returns whether the page kept the key from the browser.
function press(key, target = document.body) {
  return !target.dispatchEvent(
      new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true}));
}

const shows = step => byId('clock').textContent.startsWith(`step ${step} of 60`);

function runChecks(...parts) {
  for (const part of parts) part();
  console.log('passed');
}
