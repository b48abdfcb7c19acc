// Starts the page, and shows the screen that the address names.

import { Connection } from "./connection.js";
import { byId, setText } from "./dom.js";
import { Lobby } from "./lobby.js";
import { namesOf, statusText } from "./narration.js";
import { checkDialog, closeDialog, drawNotice, showUnlessOffline, toast } from "./notices.js";
import { gamesScreen, standingsScreen } from "./records.js";
import { Replay } from "./replay.js";
import {
  currentLink,
  currentRoute,
  followLinks,
  isArriving,
  links,
  savedScroll,
} from "./routes.js";
import { Seat } from "./seat.js";
import { linkTo, showSeat } from "./seating.js";
import { TableScreen } from "./table_screen.js";
import { TableView } from "./table_view.js";
import { guardTaps, holdTaps } from "./taps.js";
import { findTicket, ticketsBesides } from "./tickets.js";
import { Welcome, savedName } from "./welcome.js";
import { duration, refusalText } from "./words.js";

/** @import { Route } from "./routes.js" */

/**
 * @typedef {object} Screen
 * @property {(route: Route) => string} section The id of the section of index.html to show.
 * @property {(route: Route, section: string) => string} draw Fills it, and gives the tab's title.
 * @property {(route: Route) => Promise<void>} [load] On coming here, and on each new connection.
 * @property {(route: Route) => Promise<void>} [refresh] Every two seconds, while it is in sight.
 * @property {(route: Route) => void} [act] After each drawing. It may change the address.
 * @property {() => void} [hide] On leaving its address.
 * @property {boolean} [needsName]
 * @property {() => {who: string, rules: string} | null} [invitation] For the screen that asks it.
 */

const REFRESH_MS = 2000;

const connection = new Connection({
  onOnline,
  onOffline,
  onNameRefused(why) {
    welcome.reject(refusalText({ code: "bad_message", message: why }));
    connection.open("Guest");
  },
  onMessage: (message) => seat.receive(message),
});
const seat = new Seat(connection, draw);
const welcome = new Welcome(seat);
const tableView = new TableView(seat);

/** @type {Record<string, Screen>} */
const screens = {
  lobby: new Lobby(seat),
  table: new TableScreen(seat, tableView),
  standings: standingsScreen(connection),
  games: gamesScreen(connection),
  replay: new Replay(connection),
  unknown: {
    section: () => "notice",
    draw: () => drawNotice("No such page", "The address may be mistyped, or cut short."),
  },
};

/** Whether this tab has looked for its seat. Until then, a screen could offer the wrong one. */
let isReady = false;
let shown = currentRoute();

async function onOnline() {
  setText(byId("offline"), "");
  await (isReady ? seat.restore() : findSeat()).catch(showUnlessOffline);
  isReady = true;
  await load();
}

/** @param {string | null} why */
function onOffline(why) {
  seat.isLive = false;
  const isKept = seat.ticket && !seat.ticket.join && connection.grace > 0;
  const promise = isKept ? ` Your seat is kept for at least ${duration(connection.grace)}.` : "";
  setText(byId("offline"), `${why ?? "No connection."} Reconnecting…${promise}`);
  draw();
}

/**
 * Tries the browser's tickets until one is good. Whoever has come by the home address is shown it.
 */
async function findSeat() {
  const { screen, subject, mode } = currentRoute();
  await seat.restore();
  while (seat.room === null && !seat.ticket) {
    const ticket = await findTicket(screen === "table" ? subject : null, mode === "watch");
    if (!ticket) return;
    await seat.take(ticket);
  }
  if (screen === "lobby" && isArriving()) showSeat(seat);
}

function onRoute() {
  const route = currentRoute();
  const isSame = route.screen === shown.screen && route.subject === shown.subject;
  if (!isSame) screens[shown.screen].hide?.();
  shown = route;
  welcome.isRenaming = false;
  closeDialog();
  load();
  if (!isSame) scrollTo(0, savedScroll());
}

/** Draws what is known at once, and again when the server has answered. */
async function load() {
  const route = currentRoute();
  draw();
  if (!connection.online) return;
  await screens[route.screen].load?.(route).catch(showUnlessOffline);
  draw();
}

async function refresh() {
  const route = currentRoute();
  if (document.hidden || !connection.online || !isReady) return;
  if (seat.ticket && !seat.isLive) seat.restore().catch(showUnlessOffline);
  await screens[route.screen].refresh?.(route).catch(showUnlessOffline);
  draw();
}

function draw() {
  const route = currentRoute();
  const screen = screens[route.screen];
  const asksName = welcome.isRenaming || (!welcome.hasName && screen.needsName && !seat.ticket);
  const section = !isReady ? "loading" : asksName ? "welcome" : screen.section(route);
  showSection(section);
  if (section === "welcome") welcome.draw(screen.invitation?.() ?? null);
  const title = isReady && !asksName ? screen.draw(route, section) : "Tic-tac-toe";
  drawFrame(route, title);
  drawWayBack(section);
  checkDialog();
  if (isReady && !asksName) screen.act?.(route);
}

/** @param {string} id */
function showSection(id) {
  const section = byId(id);
  if (!section.hidden) return;
  for (const each of byId("screens").children) each.toggleAttribute("hidden", each !== section);
  document.body.dataset.section = id;
  document.body.classList.toggle("staged", section.classList.contains("stage"));
  const first = id === "welcome" ? byId("name") : section;
  if (byId("dialog").hidden) first.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {Route} route @param {string} title */
function drawFrame(route, title) {
  setText(byId("my-name"), welcome.hasName ? connection.name : "");
  byId("nav-games", HTMLAnchorElement).href = links.games(welcome.hasName ? connection.name : "");
  for (const screen of ["lobby", "standings", "games"]) {
    byId(`nav-${screen}`).setAttribute("aria-current", route.screen === screen ? "page" : "false");
  }
  document.body.classList.toggle("offline", !connection.online);
  const { state, mark, isMyTurn } = seat;
  const waiter = state?.held && mark === "X" && `● ${namesOf(state).O} is waiting`;
  document.title = `${waiter || (isMyTurn ? "● Your move" : title)} · ttt`;
}

/** The banner that leads to one's seat from any other screen. @param {string} section */
function drawWayBack(section) {
  const { screen, subject, mode } = currentRoute();
  const isThere = (/** @type {string} */ link) =>
    screen === "table" && mode !== "watch" ? links.table(subject) === link : currentLink() === link;
  const elsewhere = ticketsBesides(seat.ticket).find(({ room }) => room !== null)?.room;
  const link = seat.room !== null ? linkTo(seat) : elsewhere && links.table(elsewhere);
  const banner = byId("my-table", HTMLAnchorElement);
  banner.hidden = !link || isThere(link) || !isReady || section === "welcome";
  if (!link) return;
  banner.href = link;
  const { headline, detail } = seat.state
    ? statusText(seat.state, seat.mark)
    : { headline: seat.ticket ? "Returning to it…" : "Open in another tab", detail: "" };
  setText(byId("my-table-status"), seat.state?.result ? `${headline} · ${detail}` : headline);
}

function start() {
  seat.onGame = () => {
    holdTaps();
    showSeat(seat);
    scrollTo(0, 0);
  };
  seat.onLost = toast;
  seat.onChat = (chat) => tableView.chat.announce(chat, seat, () => showSeat(seat));
  guardTaps();
  followLinks(onRoute);
  setInterval(refresh, REFRESH_MS);
  addEventListener("resize", draw);
  addEventListener("online", () => connection.wake());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) connection.wake();
    if (connection.online) seat.followVisibility().catch(showUnlessOffline);
    refresh();
  });
  // A page that comes back from the browser's cache has let go of its ticket, so it starts afresh.
  addEventListener("pagehide", () => connection.close());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  byId("too-old").remove();
  connection.open(savedName() ?? "Guest");
}

// The board needs this, which came with iOS 15. Without it, the page's first words stay.
if (CSS.supports("aspect-ratio", "1")) start();
