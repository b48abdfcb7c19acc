// Remembers seats, so that a reloaded or reopened tab returns to its own. Each seat has one tab as
// its holder, which lets two tabs be two players.

import { randomDigits, sameName } from "./protocol.js";
import { inBrowser, inTab } from "./storage.js";

/** @import { Join } from "./protocol.js" */

/**
 * @typedef {object} Seat
 * @property {string} token
 * @property {string | null} room Null until the server has named it.
 * @property {Join | null} join What opens the table again if it is lost. Null once play has begun.
 */

/** @typedef {{seat: Seat, holder: string | null, savedAt: number}} SavedSeat */

const PREFIX = "seat:";
const ROLL_CALL_MS = 1500;
const thisTab = randomDigits(16);
const otherTabs = new BroadcastChannel("tabs");

otherTabs.addEventListener("message", ({ data }) => {
  if (data.calling === thisTab) otherTabs.postMessage({ here: thisTab });
});

addEventListener("pagehide", () => {
  for (const saved of savedSeats().filter(({ holder }) => holder === thisTab)) {
    inBrowser.set(PREFIX + saved.seat.token, { ...saved, holder: null });
  }
});

/** Saves a seat, with this tab as its holder. @param {Seat} seat */
export function holdSeat(seat) {
  inBrowser.set(PREFIX + seat.token, { seat, holder: thisTab, savedAt: Date.now() });
  inTab.set("token", seat.token);
}

/** @param {Seat} seat */
export function forgetSeat(seat) {
  inBrowser.remove(PREFIX + seat.token);
}

/** Whether another tab took the seat while this one was asleep. @param {Seat} seat */
export function isHeldElsewhere(seat) {
  return (inBrowser.get(PREFIX + seat.token)?.holder ?? thisTab) !== thisTab;
}

/**
 * A seat that no open tab holds: this tab's own from before a reload, or else the newest.
 * @param {string | null} room Only a seat in this room will do.
 */
export async function findSeat(room) {
  const isOwn = (/** @type {SavedSeat} */ { seat }) => Number(seat.token === inTab.get("token"));
  const candidates = savedSeats()
    .filter(({ seat }) => room === null || sameName(seat.room ?? "", room))
    .sort((a, b) => isOwn(b) - isOwn(a) || b.savedAt - a.savedAt);
  for (const { seat, holder } of candidates) {
    if (holder === null || !(await answersRollCall(holder))) return seat;
  }
  return null;
}

/** @returns {SavedSeat[]} */
function savedSeats() {
  return inBrowser
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => inBrowser.get(key))
    .filter((saved) => saved?.seat);
}

/**
 * A tab that crashed, or that the phone froze, is still listed as a holder but gives no answer.
 * @param {string} tab
 * @returns {Promise<boolean>}
 */
function answersRollCall(tab) {
  return new Promise((resolve) => {
    otherTabs.addEventListener("message", ({ data }) => data.here === tab && resolve(true));
    otherTabs.postMessage({ calling: tab });
    setTimeout(() => resolve(false), ROLL_CALL_MS);
  });
}
