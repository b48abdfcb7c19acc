// The address bar says which screen is shown, so that links, reloads, Back and Forward all work.

/**
 * @typedef {{screen: "lobby"}
 *   | {screen: "table", room: string}
 *   | {screen: "standings", variant: string}
 *   | {screen: "games", player: string | null}
 *   | {screen: "replay", id: number}} Route
 */

/**
 * What an entry of the tab's history remembers besides its address.
 * @typedef {object} Visit
 * @property {string} [from] The address before it.
 * @property {boolean} [watch] Take no seat in this room.
 * @property {boolean} [rulesSeen] The room's rules were on the screen that led here.
 */

let onRoute = () => {};

export const links = {
  lobby: "/",
  /** A browser would take "." or ".." for a folder; a space after it changes no room's name. */
  table: (/** @type {string} */ room) => `/r/${encodeURIComponent(room.replace(/^\.\.?$/, "$& "))}`,
  standings: (/** @type {string} */ variant) => `/?standings=${encodeURIComponent(variant)}`,
  games: (player = "") => `/?games=${encodeURIComponent(player)}`,
  replay: (/** @type {number} */ id) => `/?game=${id}`,
};

/** @returns {Route} */
export function currentRoute() {
  const room = decode(/^\/r\/(.+?)\/?$/.exec(location.pathname)?.[1] ?? "").trim();
  const query = new URLSearchParams(location.search);
  if (room) return { screen: "table", room };
  if (query.has("standings")) {
    return { screen: "standings", variant: query.get("standings") || "classic" };
  }
  if (query.has("games")) return { screen: "games", player: query.get("games") || null };
  if (query.has("game")) return { screen: "replay", id: Number(query.get("game")) };
  return { screen: "lobby" };
}

/** @returns {Visit | null} Null if the address was typed, or followed from outside the page. */
export function currentVisit() {
  return history.state;
}

/** Opens another screen. @param {string} link @param {Visit} [visit] */
export function go(link, visit = {}) {
  if (link !== currentLink()) history.pushState({ ...visit, from: currentLink() }, "", link);
  onRoute();
}

/** Leaves this screen for the lobby, so that Back does not lead here again. */
export function returnToLobby() {
  if (currentVisit()?.from === links.lobby) return history.back();
  history.replaceState({}, "", links.lobby);
  onRoute();
}

/** Corrects the present entry, and opens nothing. @param {Visit} visit @param {string} [link] */
export function amendVisit(visit, link = currentLink()) {
  const amended = { ...currentVisit(), ...visit };
  // Safari throws if the history is changed too often.
  if (link === currentLink() && JSON.stringify(amended) === JSON.stringify(currentVisit())) return;
  history.replaceState(amended, "", link);
}

/**
 * Calls `listener` whenever the address changes, and keeps links from reloading the page.
 * @param {() => void} listener
 */
export function followLinks(listener) {
  onRoute = listener;
  addEventListener("popstate", onRoute);
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest("a");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(anchor.pathname + anchor.search, JSON.parse(anchor.dataset.visit ?? "{}"));
  });
}

function currentLink() {
  return location.pathname + location.search;
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A typed name with a stray percent sign.
  }
}
