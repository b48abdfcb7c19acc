// Starts the page, and shows the screen that the address names.

import { BigScreen } from "./big_screen.js";
import { opponent } from "./board.js";
import { Connection } from "./connection.js";
import { byId, setText } from "./dom.js";
import { Lobby } from "./lobby.js";
import { namesOf, sequelText, statusText } from "./narration.js";
import { checkDialog, closeDialog, drawNotice, showUnlessOffline, toast } from "./notices.js";
import { saveHostKey } from "./party.js";
import { PartyScreen } from "./party_screen.js";
import { sameName } from "./protocol.js";
import { gamesScreen, standingsScreen } from "./records.js";
import { Replay } from "./replay.js";
import {
  currentRoute,
  followLinks,
  isArriving,
  links,
  savedScroll,
  takeKeyFromAddress,
} from "./routes.js";
import { Seat } from "./seat.js";
import { linkTo, showSeat } from "./seating.js";
import { prepareSignal, signal } from "./signal.js";
import { TableScreen } from "./table_screen.js";
import { TableView } from "./table_view.js";
import { blockTaps, guardTaps } from "./taps.js";
import { findTicket, ticketsBesides } from "./tickets.js";
import { Tutorial } from "./tutorial.js";
import { Welcome, savedName } from "./welcome.js";
import { duration, refusalText } from "./words.js";

/** @import { Route } from "./routes.js" */
/** @import { Ticket } from "./tickets.js" */

/**
 * @typedef {object} Screen
 * @property {(route: Route) => string} section Starts watching whatever it shows, and gives the
 *   id of the section of index.html for it.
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
    welcome.askAgain(refusalText(why));
    connection.open("Guest");
  },
  onMessage(message) {
    for (const listener of [seat, replay]) listener.receive(message);
  },
});
const seat = new Seat(connection, draw);
const { entrant } = seat;
const replay = new Replay(connection, draw);
const welcome = new Welcome(seat);
const tableView = new TableView(seat);

/** @type {Record<string, Screen>} */
const screens = {
  lobby: new Lobby(seat),
  table: new TableScreen(seat, tableView),
  standings: standingsScreen(connection),
  games: gamesScreen(connection),
  replay,
  review: replay,
  learn: new Tutorial(draw, () => ownPlace()?.link ?? links.lobby),
  party: new PartyScreen(seat, tableView),
  bigScreen: new BigScreen(draw),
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
  const isKept = seat.ticket && !seat.ticket.join && !seat.party && connection.grace > 0;
  const promise = isKept ? ` Your seat is kept for at least ${duration(connection.grace)}.` : "";
  setText(byId("offline"), `${why ?? "No connection."} Reconnecting…${promise}`);
  draw();
}

/**
 * Tries the browser's tickets until one is good. Whoever has come by the home address is shown it.
 */
async function findSeat() {
  const { screen, subject, mode } = currentRoute();
  /** A projector takes no seat, and a party's address only that party's. @param {Ticket} ticket */
  const suits = ({ party }) =>
    screen === "party"
      ? sameName(party ?? "", subject)
      : mode !== "watch" && screen !== "bigScreen";
  await seat.restore();
  while (seat.room === null && !seat.ticket) {
    const ticket = await findTicket(screen === "table" ? subject : null, suits);
    if (!ticket) return;
    await seat.take(ticket);
  }
  if (screen === "lobby" && isArriving()) showSeat(seat);
}

function keepHostKey() {
  const key = takeKeyFromAddress();
  const { screen, subject } = currentRoute();
  if (key && ["party", "bigScreen"].includes(screen)) saveHostKey(subject, key);
}

function onRoute() {
  keepHostKey();
  const route = currentRoute();
  const isSame = route.screen === shown.screen && route.subject === shown.subject;
  if (!isSame) screens[shown.screen].hide?.();
  shown = route;
  welcome.isRenaming = false;
  closeDialog();
  const loaded = load();
  if (isSame) return;
  scrollTo(0, savedScroll());
  loaded.then(() => scrollY === 0 && scrollTo(0, savedScroll())); // A list may have come since.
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
  if (!isReady || asksName) return;
  screen.act?.(route);
  entrant.update();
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

/** Where one has a seat or waits for one, and how things stand there. */
function ownPlace() {
  const { state, mark, ticket, room, party } = seat;
  if (room !== null && (ticket || !party)) {
    const status = state
      ? (state.result && sequelText(state, mark)) || statusText(state, mark).headline
      : "returning…";
    return { link: linkTo(seat), what: "Your table", status };
  }
  if (entrant.party !== null && !entrant.refusal) {
    const resting = entrant.rest === "over" ? "See the results" : "You are resting";
    const status = entrant.rest ? resting : "Waiting for your next game";
    return { link: links.party(entrant.party), what: "Your party", status };
  }
  const other = ticketsBesides(ticket).find((each) => each.room !== null);
  if (!other) return null;
  return { link: linkTo(other), what: "Your table", status: "Open in another tab" };
}

/** The banner that leads there from any other screen. @param {string} section */
function drawWayBack(section) {
  const { screen, subject, mode } = currentRoute();
  const isAtTable = screen === "table" && mode !== "watch";
  const here = isAtTable ? links.table(subject) : screen === "party" && links.party(subject);
  const place = isReady && section !== "welcome" ? ownPlace() : null;
  const banner = byId("my-table", HTMLAnchorElement);
  banner.hidden = !place || (here !== false && sameName(place.link, here));
  if (!place) return;
  banner.href = place.link;
  banner.classList.toggle("seated", seat.ticket !== null);
  setText(byId("my-table-what"), place.what);
  setText(byId("my-table-status"), place.status);
}

function start() {
  seat.onGame = () => {
    blockTaps();
    showSeat(seat);
    scrollTo(0, 0);
    const { party, mark, state } = seat;
    if (party && mark && state?.ply === 0) signal(mark, namesOf(state)[opponent(mark)]);
  };
  entrant.onNameTaken = (party) =>
    welcome.askAgain("Somebody in this party has that name. Choose another.", () =>
      entrant.join(party),
    );
  addEventListener("click", () => {
    if (entrant.party !== null || currentRoute().screen === "party") prepareSignal();
  });
  seat.onLost = toast;
  seat.onChat = (chat) => tableView.chat.announce(chat, seat, () => showSeat(seat));
  guardTaps();
  keepHostKey();
  followLinks(onRoute);
  setInterval(refresh, REFRESH_MS);
  addEventListener("resize", draw);
  addEventListener("online", () => connection.wake());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) for (const sleeper of [connection, entrant]) sleeper.wake();
    if (connection.online) seat.followVisibility().catch(showUnlessOffline);
    draw();
    refresh();
  });
  // A page that comes back from the browser's cache has let go of its ticket, so it starts afresh.
  addEventListener("pagehide", () => connection.close());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  byId("too-old").remove();
  connection.open(savedName() ?? "Guest");
  draw();
}

// The board needs this, which came with iOS 15. Without it, the page's first words stay.
if (CSS.supports("aspect-ratio", "1")) start();
