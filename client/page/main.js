// Starts the page, and shows the screen that the address names.

import { Connection, Refusal, isRefusal } from "./connection.js";
import { byId, setText, showRefusal, toast } from "./dom.js";
import { Lobby } from "./lobby.js";
import { namesOf, statusText } from "./narration.js";
import { loadGames, loadStandings } from "./records.js";
import { Replay } from "./replay.js";
import { amendVisit, currentRoute, currentVisit, followLinks, go, links } from "./routes.js";
import { findSeat } from "./seats.js";
import { Table } from "./table.js";
import { TableView, mayLeave } from "./table_view.js";
import { askName, previewRoom, saveName, savedName } from "./welcome.js";
import { duration } from "./words.js";

/** @import { Join } from "./protocol.js" */
/** @import { Route } from "./routes.js" */

const REFRESH_MS = 2000;
const TITLES = { lobby: "Tic-tac-toe", standings: "Standings", games: "Games", replay: "Replay" };

const connection = new Connection({
  onOnline,
  onOffline(why) {
    const isKept = table.seat && !table.seat.join && connection.grace > 0;
    const promise = isKept ? ` Your seat is kept for at least ${duration(connection.grace)}.` : "";
    setText(byId("offline"), `${why ?? "No connection."} Reconnecting…${promise}`);
    draw();
  },
  onNameRefused: (why) => chooseName(connection.name, why),
  onMessage(message) {
    if (message.type === "chat") tableView.chat.receive(message);
    else table.receive(message);
  },
});
const table = new Table(connection, draw);
const tableView = new TableView(connection, table);
const lobby = new Lobby(connection, table, sit);
const replay = new Replay();

let isNaming = false;
/** Whether the server has accepted the present name. Until then, no screen would work. */
let isWelcome = false;
/** Whether to open the table when its state comes: a seat was just taken or found. */
let isHeadingToTable = false;
/** Whether this tab's seat was last seen waiting for an opponent. */
let wasWaiting = false;
/** Why the address leads nowhere. @type {string | null} */
let deadEnd = null;

async function start() {
  const route = currentRoute();
  const room = route.screen === "table" ? route.room : null;
  let name = savedName();
  if (name === null) {
    if (room) previewRoom(room);
    name = await showNameScreen("", "");
    if (room) amendVisit({ rulesSeen: true });
  }
  const seat = await findSeat(room);
  // A table that was lost is opened again only for someone who is looking at it.
  if (seat) table.hold(room ? seat : { ...seat, join: null });
  isHeadingToTable = seat !== null && route.screen === "lobby" && currentVisit() === null;
  amendVisit({});
  draw();
  connection.open(name);
}

/** @param {string} suggestion @param {string} complaint */
async function showNameScreen(suggestion, complaint) {
  isNaming = true;
  draw();
  const name = await askName(suggestion, complaint);
  isNaming = false;
  return name;
}

/** @param {string} suggestion @param {string} [complaint] */
async function chooseName(suggestion, complaint = "") {
  const name = await showNameScreen(suggestion, complaint);
  isWelcome = name === connection.name && connection.online;
  if (!isWelcome) connection.open(name);
  draw();
}

async function onOnline() {
  isWelcome = true;
  saveName(connection.name);
  setText(byId("offline"), "");
  const hadBegun = Boolean(table.state?.players.O && table.seat);
  const route = currentRoute();
  if (route.screen === "table" && table.seat && table.isAt(route.room)) isHeadingToTable = true;
  await table.restore().catch(showUnlessOffline);
  if (hadBegun && !table.state && !table.cededSeat) toast("Your match ended while you were away.");
  if (!table.seat) isHeadingToTable = false;
  await load();
}

/** @param {Join} join */
async function sit(join) {
  if (!connection.online) return toast("The server cannot be reached just now.");
  if (!(await mayLeave(table))) return;
  byId("lobby").inert = true; // A double tap must not take two seats.
  await table.leave();
  isHeadingToTable = true;
  await table.sit(join).catch(showUnlessOffline);
  if (!table.seat) isHeadingToTable = false;
  byId("lobby").inert = false;
}

/** Fetches what the present address shows. */
async function load() {
  const route = currentRoute();
  deadEnd = null;
  replay.pause();
  draw();
  if (!connection.online) return;
  try {
    await loadRoute(route);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== "offline") deadEnd = error.message;
  }
  draw();
}

/** @param {Route} route */
async function loadRoute(route) {
  if (route.screen === "table") {
    const visit = currentVisit() ?? {};
    const isWanted = table.isAt(route.room) || (await mayLeave(table));
    return isWanted ? table.visit(route.room, visit) : history.back();
  }
  await table.leaveUnlessSeated();
  if (route.screen === "lobby") await lobby.load();
  else if (route.screen === "standings") await loadStandings(connection, route.variant);
  else if (route.screen === "games") await loadGames(connection, route.player);
  else if (!(await replay.load(connection, route.id))) deadEnd = "This server has no such game.";
}

/** Keeps the lobby current, and tries again for a seat or a table that could not be had. */
function refresh() {
  const route = currentRoute();
  if (document.hidden || !connection.online) return;
  if (table.seat && !table.isLive) table.restore().catch(showUnlessOffline);
  if (route.screen === "lobby") lobby.load().catch(showUnlessOffline);
  if (route.screen === "table" && table.missing && !deadEnd) {
    amendVisit({ rulesSeen: false });
    load();
  }
}

function draw() {
  followTable();
  const route = currentRoute();
  showScreen(screenFor(route));
  tableView.draw();
  drawFrame(route);
}

/** Keeps the address in step with the table, and opens the table when play begins. */
function followTable() {
  const { state, seat, mark } = table;
  if (!state) return;
  const route = currentRoute();
  const hasBegun = wasWaiting && state.status === "playing";
  wasWaiting = seat !== null && state.status === "waiting";
  if (route.screen === "table") {
    // Coming back to this address must not take a second seat, or make the room anew. The address
    // changes when a quick match that was lost is sought again.
    if (table.isAt(route.room) || isHeadingToTable) {
      amendVisit({ watch: true }, links.table(state.room));
    }
    isHeadingToTable = false;
  } else if (mark && (isHeadingToTable || hasBegun)) {
    isHeadingToTable = false;
    go(links.table(state.room));
  }
}

/** @param {Route} route @returns {string} The id of a section of index.html. */
function screenFor(route) {
  if (isNaming) return "welcome";
  if (!isWelcome) return "loading";
  if (deadEnd) return "dead-end";
  if (route.screen === "replay") return replay.holds(route.id) ? "replay" : "loading";
  if (route.screen !== "table") return route.screen;
  if (table.missing) return "missing";
  if (!table.isAt(route.room)) return "loading";
  return table.cededSeat ? "ceded" : table.state ? "table" : "loading";
}

/** @param {string} id */
function showScreen(id) {
  const screen = byId(id);
  if (!screen.hidden) return;
  for (const section of byId("screens").children) {
    section.toggleAttribute("hidden", section !== screen);
  }
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.dataset.screen = id;
  screen.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The header, the tab's title, and the way back to one's table. @param {Route} route */
function drawFrame(route) {
  const { state, mark } = table;
  setText(byId("my-name"), connection.name);
  setText(byId("dead-end-text"), deadEnd ?? "");
  byId("nav-games", HTMLAnchorElement).href = links.games(connection.name);
  for (const screen of ["lobby", "standings", "games"]) {
    byId(`nav-${screen}`).setAttribute("aria-current", route.screen === screen ? "page" : "false");
  }

  byId("my-table").hidden = !mark || !state || route.screen === "table" || isNaming;
  if (state) {
    setText(byId("my-table-status"), statusText(state, mark).headline);
    byId("my-table", HTMLAnchorElement).href = links.table(state.room);
  }

  const names = state?.players.O ? namesOf(state) : null;
  const atTable = names ? `${names.X} vs ${names.O}` : state ? "Waiting" : TITLES.lobby;
  const title = route.screen === "table" ? atTable : TITLES[route.screen];
  document.title = `${table.isMyTurn ? "● Your move" : title} · ttt`;
}

/** The banner already says that the connection is down. @param {unknown} error */
function showUnlessOffline(error) {
  if (!isRefusal(error, "offline")) showRefusal(error);
}

byId("rename").onclick = () => chooseName(connection.name);
byId("sit-down").onclick = async () => {
  await table.leave();
  amendVisit({ watch: false, rulesSeen: true });
  await load();
};
byId("play-here").onclick = () => {
  if (table.cededSeat) table.hold(table.cededSeat);
  table.restore().catch(showUnlessOffline).then(load);
};
followLinks(load);
setInterval(refresh, REFRESH_MS);
addEventListener("online", () => connection.wake());
document.addEventListener("visibilitychange", () => document.hidden || connection.wake());
// A page that comes back from the browser's cache has given up its seat, so it starts afresh.
addEventListener("pagehide", () => connection.close());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
start();
