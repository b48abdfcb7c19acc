// Runs in the page before each of a test's scripts, so that no test depends on the machine's speed.
// The page times a person: how soon a second tap comes, and how long a toast is shown. Here that
// time passes only when the test says so.

/* exported shown, dialog */

const shown = (selector, scope = document) =>
  [...scope.querySelectorAll(selector)].filter(
    (each) => each.getClientRects().length && getComputedStyle(each).visibility === "visible",
  );
const dialog = document.querySelector("#dialog:not([hidden])");

window.person ??= makePerson();

function makePerson() {
  // The page's timers, by their length. Node tests the one that gives up on an answer.
  const LENGTHS = { blockTaps: 600, tabPing: 1500, toast: 4000, answer: 6000 };
  const stopped = new Map(["blockTaps", "toast", "answer"].map((name) => [LENGTHS[name], null]));
  const setRealTimeout = window.setTimeout.bind(window);
  window.setTimeout = (action, ms, ...rest) => {
    if (!stopped.has(ms)) return setRealTimeout(action, ms, ...rest);
    stopped.set(ms, action);
    return 0;
  };

  const person = {
    /** What events give as their time. */
    time: performance.now(),
    /** The tap on its way: its `target`, how many times the finger has lifted, and if it hit. */
    tap: null,

    stopTimer: (name) => stopped.set(LENGTHS[name], null),

    fireTimer(name) {
      stopped.get(LENGTHS[name])?.();
      person.stopTimer(name);
    },

    /** Takes long enough that the next tap or key is no slip. */
    pause() {
      person.time += 1000;
      person.fireTimer("blockTaps");
    },

    /** Where a finger can tap the element, unless it is disabled or something lies over it. */
    spot(element) {
      const look = () => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
        return element.contains(document.elementFromPoint(...point)) && point;
      };
      person.pause();
      if (!look()) person.fireTimer("toast");
      if (!look()) element.scrollIntoView({ block: "center" });
      return !element.disabled && look();
    },

    aim(element) {
      const point = person.spot(element);
      person.tap = point ? { target: element, lifts: 0, hasHit: false } : null;
      return point;
    },
  };
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => person.time });

  // The page may redraw while a finger is on its way. A tap that misses then does nothing.
  const judge = (event) => {
    const { tap } = person;
    if (!tap) return;
    tap.hasHit ||= tap.lifts === 1 && tap.target.contains(event.target);
    if (tap.hasHit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("pointerup", () => person.tap && (person.tap.lifts += 1), true);
  addEventListener("click", judge, true);
  return person;
}
