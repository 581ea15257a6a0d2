// Small helpers for the document. Users' text enters it only as text nodes, never as markup.

const byId = id => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function swatch(colour) {
  const made = element('span', {className: 'swatch'});
  made.style.setProperty('--colour', colour);
  return made;
}

function legendEntry(colour, label) {
  return element('span', {}, swatch(colour), label);
}

// A menu of [value, text] pairs that sets a property of a chart, and redraws it.
function chartMenu(chart, property, label, options) {
  const onchange = event => {
    chart[property] = options[event.target.selectedIndex][0];
    chart.draw();
  };
  const choices = options.map(
      ([value, text]) => element('option', {selected: value === chart[property]}, text));
  return element(
      'label', {}, `${label} `, element('select', {name: property, onchange}, ...choices));
}

function addNote(text) {
  byId('notes').append(element('li', {}, text));
}

// The style sheet's colours, for drawing on a canvas.
function theme() {
  const style = getComputedStyle(document.documentElement);
  const names = ['card', 'ink', 'quiet', 'rule', 'fixed', 'scenery', 'bad', 'clear'];
  return Object.fromEntries(names.map(name => [name, style.getPropertyValue(`--${name}`)]));
}

// Calls `draw` whenever the page's size or colours change.
function redrawOnChange(draw) {
  addEventListener('resize', draw);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
}

// Clears a canvas, and returns its context, set to draw in CSS pixels, and its size in them.
function prepareCanvas(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, ratio = devicePixelRatio;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const context = canvas.getContext('2d');
  context.scale(ratio, ratio);
  context.font = '11px system-ui, Helvetica, Arial, sans-serif';
  context.lineJoin = 'round';
  return {context, width, height};
}

// Where a pointer event is within its target.
function pointerAt(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

// A button that stays in or out.
const isPressed = button => button.getAttribute('aria-pressed') === 'true';

function makeToggle(button, changed) {
  button.setAttribute('aria-pressed', true);
  button.onclick = () => {
    button.setAttribute('aria-pressed', !isPressed(button));
    changed();
  };
  return button;
}

let pointed = null;  // where the pointer is, and what gives the text for that place

// Call it when what is under a pointer that stays still may have changed.
function refreshTooltip() {
  const tooltip = byId('tooltip'), text = pointed?.describe();
  tooltip.hidden = !text;
  tooltip.textContent = text || '';
  if (!text) return;
  tooltip.style.left = 0;  // so that it is measured with room to spread
  const left = clamp(innerWidth - tooltip.offsetWidth - 20, 0, pointed.x + 14);
  const top = Math.min(pointed.y + 14, innerHeight - tooltip.offsetHeight - 6);
  Object.assign(tooltip.style, {left: `${left}px`, top: `${top}px`});
}

function hideTooltip() {
  pointed = null;
  refreshTooltip();
}

addEventListener('scroll', hideTooltip);
addEventListener('pointerdown', hideTooltip, {capture: true});

// `describe` gives the text for a place in the target, or nothing. After a tap it stays.
function addTooltip(target, describe) {
  const show = event => {
    const place = pointerAt(event);
    pointed = {x: event.clientX, y: event.clientY, describe: () => describe(...place)};
    refreshTooltip();
  };
  target.addEventListener('pointermove', show);
  target.addEventListener('pointerup', show);
  target.addEventListener('pointerleave', event => {
    if (event.pointerType !== 'touch') hideTooltip();
  });
}

function formatValue(value, digits = 3) {
  if (typeof value !== 'number') return value === null ? '–' : String(value);
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) {
    return Number(value.toPrecision(digits)).toExponential();
  }
  if (size >= 10 ** digits) return Math.round(value).toLocaleString('en-US');
  return String(Number(value.toPrecision(digits)));
}

function counted(count, noun, plural = `${noun}s`) {
  return `${formatValue(count)} ${count === 1 ? noun : plural}`;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

// The least and greatest of the numbers among `values`, or null if there are none.
function rangeOf(values) {
  let low = Infinity, high = -Infinity;
  for (const value of values) {
    if (typeof value !== 'number') continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : null;
}
