// The address bar says which screen is shown, so that links, reloads, Back and Forward all work.
// Going somewhere changes nothing else.

import { isGenerated } from "./protocol.js";
import { attempt, saveFallback } from "./storage.js";

/**
 * What a table's address allows: to make the room, only to sit down in it, or only to watch.
 * @typedef {"open" | "join" | "watch"} Mode
 */

/**
 * @typedef {object} Route
 * @property {string} screen
 * @property {string} subject The room, party, variant, player or game that it shows, or "".
 * @property {Mode} [mode] Of a table.
 */

/** The screens whose address is `/?KEY=SUBJECT`. */
const BY_QUERY = {
  standings: "standings",
  games: "games",
  game: "replay",
  learn: "learn",
  parties: "parties",
};
const GENERATED_THEN_STRAY = /^((?:quick|table)-[\da-f]{6}|private-[\da-f]{16})[^\p{L}\p{N}]/iu;
/** What a link takes along from the sentence around it. */
const STRAYS = /[.,;:!?)\]>"'”»。，）]+$/;

let onRoute = () => {};

export const links = {
  lobby: "/",
  /** A browser would take "." or ".." for a folder; a space after it changes no room's name. */
  table: (/** @type {string} */ room) => `/r/${encodeURIComponent(room.replace(/^\.\.?$/, "$& "))}`,
  /** A link that is handed out never makes a room. @type {(room: string) => string} */
  invitation: (room) => links.table(room) + (isGenerated(room) ? "" : "?join"),
  /** @type {(room: string) => string} */
  watch: (room) => `${links.table(room)}?watch`,
  standings: (/** @type {string} */ variant) => `/?standings=${encodeURIComponent(variant)}`,
  games: (player = "") => `/?games=${encodeURIComponent(player)}`,
  replay: (/** @type {number} */ id) => `/?game=${id}`,
  learn: "/?learn",
  party: (/** @type {string} */ party) => `/p/${encodeURIComponent(party)}`,
  /** @type {(party: string) => string} */
  bigScreen: (party) => `${links.party(party)}/screen`,
};

/** @returns {Route} */
export function currentRoute() {
  const { pathname, search } = location;
  const room = decode(/^\/r\/([^/]+)\/?$/.exec(pathname)?.[1] ?? "").trim();
  if (room) {
    const subject = GENERATED_THEN_STRAY.exec(room)?.[1] ?? room;
    return { screen: "table", subject, mode: modeOf(search) };
  }
  const path = decode(pathname).replace(STRAYS, "");
  const [, party, big] = /^\/p\/([^/]+?)[.,;:!)]*(\/screen)?\/?$/.exec(path) ?? [];
  if (party) return { screen: big ? "bigScreen" : "party", subject: party.trim() };
  if (path !== "/" && path !== "/index.html") return { screen: "unknown", subject: "" };
  const query = new URLSearchParams(search);
  if (query.has("review")) return { screen: "review", subject: search };
  for (const [word, value] of query) {
    const key = word.replace(STRAYS, "");
    const screen = Object.entries(BY_QUERY).find(([each]) => each === key)?.[1];
    // A player's name may end with any mark.
    if (screen) return { screen, subject: key === "games" ? value : value.replace(STRAYS, "") };
  }
  return { screen: "lobby", subject: "" };
}

/**
 * Whether the person has just come here from outside the page or by a link that says "Join", and
 * nothing has been done about it yet. That alone counts as asking for a seat: Back, Forward and a
 * reload do not.
 * @returns {boolean}
 */
export function isArriving() {
  return Boolean(history.state?.arriving);
}

/** @param {boolean} arriving */
export function setArriving(arriving) {
  if (arriving !== isArriving()) amendEntry({ arriving });
}

/** How far down this entry's screen was when it was left. @returns {number} */
export function savedScroll() {
  return history.state?.scroll ?? 0;
}

/** Opens another screen. @param {string} link @param {boolean} [arriving] As `isArriving`. */
export function go(link, arriving = false) {
  if (link !== currentLink()) {
    amendEntry({ arriving: false, scroll: scrollY });
    history.pushState({ arriving }, "", link);
  }
  onRoute();
}

/** Puts another address in place of this one. @param {string} link */
export function redirect(link) {
  amendEntry({}, link);
  onRoute();
}

/**
 * Calls `listener` whenever the address changes, and keeps links from reloading the page.
 * @param {() => void} listener
 */
export function followLinks(listener) {
  if (history.state === null) setArriving(true);
  history.scrollRestoration = "manual";
  onRoute = () => {
    saveFallback();
    listener();
  };
  addEventListener("popstate", () => {
    setArriving(false);
    onRoute();
  });
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest("a");
    if (!anchor || anchor.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(anchor.pathname + anchor.search, "arrives" in anchor.dataset);
  });
}

/**
 * Takes a host's key, or a code, out of the address, where a projector would show it and Back would
 * bring it again.
 */
export function takeSecretsFromAddress() {
  const key = /^#([\da-f]{32})/i.exec(location.hash)?.[1].toLowerCase();
  const code = /^#code=([\da-z-]+)/i.exec(location.hash)?.[1];
  if (location.hash) attempt(() => history.replaceState(history.state, "", currentLink()));
  return { key, code };
}

function currentLink() {
  return location.pathname + location.search;
}

/** Safari throws if the history is changed too often. @param {object} facts */
function amendEntry(facts, link = location.href) {
  attempt(() => history.replaceState({ ...history.state, ...facts }, "", link));
}

/**
 * The word may have been cut short, or have punctuation after it.
 * @param {string} search
 * @returns {Mode}
 */
function modeOf(search) {
  const words = search.toLowerCase().match(/[?&][a-z]+/g) ?? [];
  const says = (/** @type {Mode} */ mode) => words.some((word) => mode.startsWith(word.slice(1)));
  return says("watch") ? "watch" : says("join") ? "join" : "open";
}

/** A typed name may have a stray percent sign. @param {string} text */
function decode(text) {
  return attempt(() => decodeURIComponent(text)) ?? text;
}
