// A tap is meant for what the person saw. The second of a double tap must not reach what the first
// put under the finger, and nor must a tap that was on its way when the screen changed by itself.

/** @typedef {{words: string, x: number, y: number}} Look How a control looks, and where. */

const DOUBLE_TAP_MS = 600;
const FINGER_PX = 48;
const NUDGE_PX = 3;
const CONTROLS = "a, button, input, label, #backdrop, #toast";

/** The last tap, and how each control around it looked just before. */
let last = { x: 0, y: 0, at: -Infinity, seen: new Map() };
let lastEnter = { at: -Infinity, seen: new Map() };
let unblocking = 0;

export function guardTaps() {
  // The press of a stray tap would move the focus, and so bring up a phone's keyboard.
  addEventListener("mousedown", (event) => isStray(event) && event.preventDefault(), true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
}

/** Lets no tap through for a moment. */
export function blockTaps() {
  document.body.classList.add("settling");
  clearTimeout(unblocking);
  unblocking = setTimeout(() => document.body.classList.remove("settling"), DOUBLE_TAP_MS);
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.detail === 0) return; // It comes from a key.
  const { clientX: x, clientY: y, timeStamp: at } = event;
  if (isStray(event)) {
    swallow(event);
    return;
  }
  const offsets = [-1, -0.5, 0, 0.5, 1].map((part) => part * FINGER_PX);
  const around = offsets.flatMap((dx) =>
    offsets.map((dy) => document.elementFromPoint(x + dx, y + dy)),
  );
  last = { x, y, at, seen: looksOf(around) };
}

/** @param {MouseEvent} event */
function isStray({ clientX, clientY, timeStamp, target }) {
  const isNear = Math.hypot(clientX - last.x, clientY - last.y) <= FINGER_PX;
  return isNear && timeStamp - last.at <= DOUBLE_TAP_MS && isNew(target, last.seen);
}

/** Enter repeats, or is pressed twice, as easily. @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, timeStamp: at } = event;
  const isSecond = event.repeat || at - lastEnter.at <= DOUBLE_TAP_MS;
  if (key === "Enter" && isSecond && isNew(target, lastEnter.seen)) {
    swallow(event);
  } else {
    lastEnter = { at: key === "Enter" ? at : -Infinity, seen: looksOf([target]) };
  }
}

/**
 * Whether the target is a control that was not seen, or has changed or moved since.
 * @param {EventTarget | null} target
 * @param {Map<Element, Look>} seen
 */
function isNew(target, seen) {
  return [...looksOf([target])].some(([control, { words, x, y }]) => {
    const before = seen.get(control);
    return before?.words !== words || Math.hypot(x - before.x, y - before.y) > NUDGE_PX;
  });
}

/** @param {(EventTarget | null)[]} targets */
function looksOf(targets) {
  /** @type {Map<Element, Look>} */
  const looks = new Map();
  for (const target of targets) {
    const control = target instanceof Element && target.closest(CONTROLS);
    if (!control) continue;
    const { x, y } = control.getBoundingClientRect();
    looks.set(control, {
      words: `${control.getAttribute("aria-disabled")} ${control.textContent}`,
      x,
      y,
    });
  }
  return looks;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
