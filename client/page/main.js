// Joins the page's parts up, and shows the screen that the address names.

import { keepAwake, prepareAwake } from "./awake.js";
import { opponent } from "./board.js";
import { Connection } from "./connection.js";
import { byId, setText } from "./dom.js";
import { identityIn, noteSeen } from "./entrant.js";
import { hostKey, saveHostKey } from "./keys.js";
import { say } from "./language.js";
import { fetchPart, showSection } from "./loading.js";
import { namesOf, sequelText, statusText } from "./narration.js";
import { checkDialog, closeDialog, drawBulletin, showUnlessOffline, toast } from "./notices.js";
import { inheritName, savedName } from "./own_name.js";
import { GUEST, sameName } from "./protocol.js";
import {
  currentRoute,
  followLinks,
  isArriving,
  links,
  savedScroll,
  setArriving,
  takeSecretsFromAddress,
} from "./routes.js";
import { Screens } from "./screens.js";
import { Seat } from "./seat.js";
import { linkTo, showSeat } from "./seating.js";
import { prepareSignal, signal } from "./signal.js";
import { blockTaps, guardTaps } from "./taps.js";
import { findTicket, isReleased, onRelease, reclaimTicket, ticketsBesides } from "./tickets.js";
import { Welcome, handOver } from "./welcome.js";
import { duration, lastGameText, refusalText } from "./words.js";

/** @import { Route } from "./routes.js" */
/** @import { Screen } from "./screens.js" */
/** @import { Ticket } from "./tickets.js" */

const REFRESH_MS = 2000;

const connection = new Connection({
  onOnline,
  onOffline,
  onNameRefused(why) {
    welcome.askAgain(refusalText(why));
    connection.open(GUEST);
  },
  onRenamed(name) {
    welcome.noteRenamed(name);
    load();
  },
  onMessage(message) {
    for (const listener of [seat, screens]) listener.receive(message);
  },
});
const seat = new Seat(connection, draw);
const { entrant } = seat;
const welcome = new Welcome(seat);
const screens = new Screens(
  seat,
  () => ownPlace()?.link ?? links.lobby,
  (name) => name === currentRoute().screen && show(),
);

/** Whether this tab has looked for its seat. Until then, a screen could offer the wrong one. */
let isReady = false;
let shown = currentRoute();
/** @type {string | undefined} The code that the address held, until it has been asked about. */
let linkCode;

async function onOnline() {
  setText(byId("offline"), "");
  await findSeat().catch(showUnlessOffline);
  if (!isReady && currentRoute().screen === "lobby" && isArriving()) showSeat(seat);
  isReady = true;
  await load();
}

/** @param {string | null} why */
function onOffline(why) {
  seat.isLive = false;
  const isKept = seat.ticket && !seat.ticket.join && !seat.party && connection.grace > 0;
  const promise = isKept ? say("offline.seatKept", { time: duration(connection.grace) }) : "";
  setText(
    byId("offline"),
    [why ?? say("offline.none"), say("offline.reconnecting"), promise].join(" ").trim(),
  );
  draw();
}

/** Returns to this tab's seat, or else tries those that no other tab holds until one is good. */
async function findSeat() {
  const { screen, subject, mode } = currentRoute();
  /** A projector takes no seat, and a party's address only that party's. @param {Ticket} ticket */
  const suits = ({ party }) =>
    screen === "party"
      ? sameName(party ?? "", subject)
      : mode !== "watch" && screen !== "bigScreen";
  await seat.restore();
  const isFree = () => seat.room === null && !seat.ticket && !(isReady && document.hidden);
  while (isFree()) {
    const ticket = await findTicket(screen === "table" ? subject : null, suits);
    await seat.idle; // The person may have sat down meanwhile.
    if (!ticket || !isFree()) return;
    await seat.take(ticket);
  }
}

/** Another tab may have been closed. A phone closes one that sleeps without a word. */
function takeUpSeat() {
  if (isReady && connection.online && !seat.ticket) findSeat().catch(showUnlessOffline);
}

function takeSecrets() {
  const { key, code } = takeSecretsFromAddress();
  linkCode = code ?? linkCode;
  const { screen, subject } = currentRoute();
  // Somebody's link with a wrong key must not cost the host the right one.
  const isWanted = ["party", "bigScreen"].includes(screen) && hostKey(subject) === null;
  if (key && isWanted) saveHostKey(subject, key);
}

async function askAboutCode() {
  if (!linkCode || !connection.online) return;
  const code = linkCode;
  linkCode = undefined;
  const { screen, subject } = currentRoute();
  if (screen === "party") {
    setArriving(false); // Or the phone would join under its own name as well.
    if (await (await handOver()).followPlaceLink(seat, subject, code)) welcome.close();
  } else {
    await (await handOver()).followNameLink(connection, code);
    draw();
  }
}

function onRoute() {
  takeSecrets();
  const route = currentRoute();
  const isSame = route.screen === shown.screen && route.subject === shown.subject;
  if (!isSame) screens.get(shown.screen)?.hide?.();
  shown = route;
  welcome.isRenaming = false;
  closeDialog();
  if (isSame) load();
  else show();
}

/** Shows a screen that was not shown before, as far down as it was left. */
function show() {
  const loaded = load();
  scrollTo(0, savedScroll());
  loaded.then(() => scrollY === 0 && scrollTo(0, savedScroll())); // A list may have come since.
}

/** Draws what is known at once, and again when the server has answered. */
async function load() {
  const route = currentRoute();
  draw();
  if (!connection.online) return;
  await screens.get(route.screen)?.load?.(route).catch(showUnlessOffline);
  draw();
}

async function refresh() {
  const route = currentRoute();
  if (document.hidden || !connection.online || !isReady) return;
  if (seat.ticket && !seat.isLive) seat.restore().catch(showUnlessOffline);
  await screens.get(route.screen)?.refresh?.(route).catch(showUnlessOffline);
  draw();
}

function draw() {
  const route = currentRoute();
  const screen = screens.get(route.screen);
  const asksName = isNameDue(screen);
  fetchScreens(route, asksName);
  const shows = isReady && !asksName ? screen : null;
  const section = asksName ? "welcome" : (shows?.section(route) ?? "loading");
  showSection(section);
  if (asksName) welcome.draw((isReady && screen?.invitation?.()) || null);
  const title = shows?.draw(route, section) ?? say("common.title");
  drawFrame(route, title);
  drawWayBack(section);
  drawBulletin(["welcome", "loading", "big"].includes(section) ? null : bulletin());
  keepAwake(!document.hidden && (section === "big" || entrant.isWaiting));
  checkDialog();
  if (isReady) askAboutCode();
  if (!isReady || asksName) return;
  screen?.act?.(route);
  entrant.update();
}

/** Until the screen knows, start.js's guess stands. @param {Screen | null} screen */
function isNameDue(screen) {
  if (welcome.isRenaming) return isReady;
  if (savedName() !== null || seat.ticket) return false;
  const needsName = isReady && screen ? screen.needsName : null;
  return needsName === null ? !byId("welcome").hidden : Boolean(needsName);
}

/**
 * The one that is wanted now, and the one for a game, which may begin at any moment.
 * @param {Route} route
 * @param {boolean} asksName
 */
function fetchScreens({ screen }, asksName) {
  if (screen !== "lobby" || !asksName || welcome.hasBegun) screens.fetch(screen);
  if (entrant.party !== null) screens.fetch("party");
  else if (seat.ticket || (screens.get("lobby") && isReady && !asksName)) screens.fetch("table");
}

function bulletin() {
  const game = entrant.missedGame;
  if (!game) return welcome.bulletin;
  const dismiss = () => {
    noteSeen(game.room);
    draw();
  };
  return { text: lastGameText(game), dismiss };
}

/** @param {Route} route @param {string} title */
function drawFrame(route, title) {
  const name = savedName() === null ? "" : connection.name;
  const identity = route.screen === "party" ? identityIn(route.subject) : null;
  const nameInParty = identity?.isHostsName && !identity.isOut ? identity.you : null;
  setText(byId("my-name"), seat.name ?? nameInParty ?? name);
  byId("nav-games", HTMLAnchorElement).href = links.games(name);
  byId("nav-games").hidden = !connection.name; // Or an early tap would show everyone's games.
  for (const screen of ["lobby", "standings", "games"]) {
    byId(`nav-${screen}`).setAttribute("aria-current", route.screen === screen ? "page" : "false");
  }
  document.body.classList.toggle("offline", !connection.online);
  const { state, mark, isMyTurn } = seat;
  const waiter = state?.held && mark === "X" && say("status.isWaiting", { name: namesOf(state).O });
  const call = waiter || (isMyTurn && say("status.yourMove"));
  document.title = `${call ? `● ${call}` : title} · ttt`;
}

/** Where one has a seat or waits for one, and how things stand there. */
function ownPlace() {
  const { state, mark, ticket, room, party } = seat;
  if (room !== null && (ticket || !party)) {
    const status = state
      ? (state.result && sequelText(state, mark)) || statusText(state, mark).headline
      : say("nav.returning");
    return { link: linkTo(seat), what: say("nav.yourTable"), status };
  }
  if (entrant.party !== null) {
    const resting = entrant.rest === "over" ? say("nav.results") : say("party.resting");
    const taking = entrant.rest ? resting : say("nav.nextGame");
    const status = entrant.refusal ? say("nav.out") : taking;
    return { link: links.party(entrant.party), what: say("nav.yourParty"), status };
  }
  const other = ticketsBesides(ticket).find((each) => each.room !== null);
  if (!other) return null;
  const status = isReleased(other) ? say("nav.tabClosed") : say("nav.otherTab");
  return { link: linkTo(other), what: say("nav.yourTable"), status };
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

export function start() {
  seat.onGame = () => {
    blockTaps();
    showSeat(seat);
    scrollTo(0, 0);
    const { party, mark, state } = seat;
    if (party && mark && state?.ply === 0) signal(mark, namesOf(state)[opponent(mark)]);
  };
  entrant.onNameTaken = (party) => welcome.askAgain(say("welcome.takenInParty"), party);
  addEventListener("click", () => {
    const { screen } = currentRoute();
    if (entrant.party !== null || screen === "party") prepareSignal();
    if (entrant.party !== null || screen === "party" || screen === "bigScreen") prepareAwake();
  });
  seat.onNews = toast;
  seat.onChat = async (chat) => {
    const view = await fetchPart("chat", screens.tableView());
    view.chat.announce(chat, seat, () => showSeat(seat));
  };
  guardTaps();
  followLinks(onRoute); // First, since whatever is saved may go into the history's state.
  inheritName();
  reclaimTicket();
  onRelease(takeUpSeat);
  takeSecrets();
  setInterval(refresh, REFRESH_MS);
  addEventListener("resize", draw);
  addEventListener("online", () => connection.wake());
  document.addEventListener("visibilitychange", () => {
    const sleepers = [connection, entrant, screens.get(currentRoute().screen), seat];
    if (!document.hidden) for (const sleeper of sleepers) sleeper?.wake?.();
    if (connection.online) seat.followVisibility().catch(showUnlessOffline);
    takeUpSeat();
    draw();
    refresh();
  });
  // A page that comes back from the browser's cache has let go of its ticket, so it starts afresh.
  addEventListener("pagehide", () => connection.close());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  byId("too-old").remove();
  connection.open(savedName() ?? GUEST);
  draw();
}
