// The browser's tickets: what it needs to return to a seat. Each has one tab as its holder, which
// lets two tabs be two players.

import { randomDigits, sameName } from "./protocol.js";
import { attempt, inBrowser, inTab } from "./storage.js";

/** @import { Join } from "./protocol.js" */

/**
 * @typedef {object} Ticket
 * @property {string} token
 * @property {string | null} room Null until the server has named it.
 * @property {Join | null} join What opens the table again if it is lost. Null unless it waits.
 * @property {string} [party] The party, if this is one of its games.
 */

/** @typedef {{seat: Ticket, holder: string | null, savedAt: number}} Saved */

const PREFIX = "seat:";
const PING_TIMEOUT_MS = 1500;
const RELOAD_MS = 2000;
const REOPEN_WITHIN_MS = 3_600_000;
const thisTab = randomDigits(16);

addEventListener("storage", ({ key, newValue }) => {
  if (key === "calling" && newValue === thisTab) tellOtherTabs("here", thisTab);
});

addEventListener("pagehide", () => {
  for (const { seat } of allSaved().filter(({ holder }) => holder === thisTab)) save(seat, null);
});

/** Saves a ticket, with this tab as its holder. @param {Ticket} ticket */
export function claimTicket(ticket) {
  save(ticket, thisTab);
  inTab.set("token", ticket.token);
}

/** After a reload, takes this tab's ticket back before another tab takes it up. */
export function reclaimTicket() {
  const saved = inBrowser.get(PREFIX + inTab.get("token"));
  if (saved?.holder === null) save(saved.seat, thisTab);
}

/** @param {() => void} listener Called when another tab has gone, and had time to come back. */
export function onRelease(listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX) && inBrowser.get(key)?.holder === null) {
      setTimeout(listener, RELOAD_MS);
    }
  });
}

/** Whether its tab has been closed. @param {Ticket} ticket */
export function isReleased(ticket) {
  return inBrowser.get(PREFIX + ticket.token)?.holder === null;
}

/** @param {Ticket} ticket */
export function forgetTicket(ticket) {
  inBrowser.remove(PREFIX + ticket.token);
}

/** Whether another tab took the seat while this one was asleep. @param {Ticket} ticket */
export function isClaimedElsewhere(ticket) {
  return (inBrowser.get(PREFIX + ticket.token)?.holder ?? thisTab) !== thisTab;
}

/** Whether another tab gave the seat up, or saw it end. @param {Ticket} ticket */
export function isForgotten(ticket) {
  return inBrowser.get(PREFIX + ticket.token) === null;
}

/** The browser's other seats, the newest first. @param {Ticket | null} own */
export function ticketsBesides(own) {
  return allSaved()
    .map(({ seat }) => seat)
    .filter(({ token }) => token !== own?.token);
}

/**
 * The seat with which a tab starts, among those that no open tab claims: its own from before a
 * reload, or else one in the room that its address names, or else the newest.
 * @param {string | null} room
 * @param {(ticket: Ticket) => boolean} suits Whether one that is not its own will do.
 * @returns {Promise<Ticket | null>}
 */
export async function findTicket(room, suits) {
  const isOwn = (/** @type {Saved} */ { seat }) => seat.token === inTab.get("token");
  const isHere = (/** @type {Saved} */ { seat }) => room !== null && isFor(seat, room);
  const all = allSaved();
  const others = (all.some(isHere) ? all.filter(isHere) : all).filter(({ seat }) => suits(seat));
  for (const saved of new Set([...all.filter(isOwn), ...others])) {
    const holder = saved.holder ?? thisTab;
    if (holder !== thisTab && (await answersPing(holder))) continue;
    if (isForgotten(saved.seat)) continue;
    // A table that was lost is opened again only for someone who still expects it.
    const { seat, savedAt } = saved;
    const isRecent = Boolean(seat.join?.room) && Date.now() - savedAt < REOPEN_WITHIN_MS;
    return isOwn(saved) || isHere(saved) || isRecent ? seat : { ...seat, join: null };
  }
  return null;
}

/** @param {Ticket} ticket @param {string} room */
export function isFor(ticket, room) {
  return ticket.room !== null && sameName(ticket.room, room);
}

/** @param {Ticket} seat @param {string | null} holder */
function save(seat, holder) {
  inBrowser.set(PREFIX + seat.token, { seat, holder, savedAt: Date.now() });
}

/** @returns {Saved[]} The newest first. */
function allSaved() {
  return inBrowser
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => inBrowser.get(key))
    .filter((saved) => saved?.seat)
    .sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * A tab that crashed, or that the phone froze, is still listed as a holder but gives no answer.
 * @param {string} tab
 * @returns {Promise<boolean>}
 */
function answersPing(tab) {
  return new Promise((resolve) => {
    addEventListener("storage", ({ key, newValue }) => {
      if (key === "here" && newValue === tab) resolve(true);
    });
    tellOtherTabs("calling", tab);
    setTimeout(() => resolve(false), PING_TIMEOUT_MS);
  });
}

/**
 * They get a `storage` event; iOS 15 has no BroadcastChannel.
 * @param {string} key
 * @param {string} tab
 */
function tellOtherTabs(key, tab) {
  attempt(() => {
    localStorage.setItem(key, tab);
    localStorage.removeItem(key);
  });
}
