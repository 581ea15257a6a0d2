// Scales and axes for the plots. A scale maps a value to a share of its axis, from 0 to 1.

// The least of 1, 2 and 5 times a power of ten that is not below `size`.
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * [1, 2, 5, 10].find(factor => factor * power >= size * (1 - 1e-9));
}

function shortLabel(value, digits) {
  const size = Math.abs(value);
  if (size < 1e4 || size >= 1e12 || digits > 4) return formatValue(value, digits);
  const [unit, suffix] = size >= 1e9 ? [1e9, 'G'] : size >= 1e6 ? [1e6, 'M'] : [1e3, 'k'];
  return formatValue(value / unit, digits) + suffix;
}

function linearScale(low, high, {tickCount = 4, leastStep = 0} = {}) {
  if (high - low <= 1e-9 * Math.abs(high)) high = low + (Math.abs(low) / 100 || 1);
  const step = Math.max(roundStep((high - low) / tickCount), leastStep);
  const digits = 2 + Math.max(1, Math.ceil(Math.log10(Math.max(-low, high) / step)));
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) {
    ticks.push([(i * step - low) / (high - low), shortLabel(i * step, digits)]);
  }
  return {share: value => (value - low) / (high - low), ticks};
}

// If some values are not above 0, they have a place of their own before the rest.
function logScale(values) {
  const [least, most] = rangeOf(values.filter(value => value > 0)) || [1, 1];
  const low = Math.log10(least) - 0.15, high = Math.log10(most) + 0.15;
  const start = values.some(value => value <= 0) ? 0.12 : 0;
  const share = value =>
      value > 0 ? start + (1 - start) * (Math.log10(value) - low) / (high - low) : start / 3;
  const ticks = start ? [[share(0), '0']] : [];
  const stride = Math.ceil((high - low) / 8);
  for (let power = Math.floor(low); power <= high; power += stride) {
    for (const factor of high - low < 3 ? [1, 2, 5] : [1]) {
      const value = factor * 10 ** power;
      if (share(value) >= start && share(value) <= 1)
        ticks.push([share(value), shortLabel(value, 3)]);
    }
  }
  return {share, ticks};
}

// Logarithmic, unless the values are too close together for that to help.
function fittingScale(values) {
  const [low, high] = rangeOf(values) || [0, 0], margin = Math.max(high - low, high / 100) / 20;
  return low > 0 && high < 5 * low ? linearScale(low - margin, high + margin, {tickCount: 8}) :
                                     logScale(values);
}

// Clears the canvas and draws the axes. Returns its context and the plotting area, in which
// x() and y() give the pixels of a share of each axis.
function drawAxes(canvas, xTicks, yTicks, {xTitle = '', yTitle = '', grid = true} = {}) {
  const {context, width, height} = prepareCanvas(canvas), colours = theme();
  const widest = Math.max(0, ...yTicks.map(([, label]) => context.measureText(label).width));
  const left = Math.min(widest, width / 3) + (yTitle ? 28 : 10), right = width - 12;
  const top = 8, bottom = height - (xTitle ? 36 : 20);
  const x = share => left + share * (right - left), y = share => bottom - share * (bottom - top);
  Object.assign(context, {textAlign: 'right', textBaseline: 'middle', fillStyle: colours.quiet});
  let free = Infinity;  // labels that would collide are left out
  for (const [share, label] of yTicks) {
    if (y(share) > free) continue;
    context.fillText(label, left - 6, y(share));
    free = y(share) - 13;
  }
  context.textAlign = 'center';
  free = -Infinity;
  for (const [share, label] of xTicks) {
    const half = context.measureText(label).width / 2;
    if (x(share) - half < free) continue;
    context.fillText(label, Math.min(x(share), width - half), bottom + 11);
    free = x(share) + half + 7;
  }
  context.fillText(xTitle, x(0.5), height - 7);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(yTitle, -y(0.5), 8);
  context.restore();
  if (grid) {
    context.fillStyle = colours.rule;
    for (const [share] of yTicks) context.fillRect(left, Math.round(y(share)), right - left, 1);
    for (const [share] of xTicks) context.fillRect(Math.round(x(share)), top, 1, bottom - top);
  }
  return {context, x, y, left, right, top, bottom};
}
