// A class on the projector: the way in, the ladder, and recent games that play by themselves.

import { squaresIn } from "../../arena/report/stepper.js";
import { awaitsTap, keepAwake, prepareAwake } from "../../page/awake.js";
import { Board, markIcon, positionAfter } from "../../page/board.js";
import { byId, make, setText } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { lookUpLink, qrPicture } from "../../page/sharing.js";
import { boardsIn, levelName } from "../../page/words.js";
import { Poll, classPath, getAbout, getLadder, getRecentGames, untilAnswered } from "./api.js";
import { LadderList } from "./ladder.js";
import { conditionsOf, loadWords, reasonFor } from "./wording.js";

/** @import { Mark } from "../../page/board.js" */
/** @import { Refusal } from "../../page/connection.js" */
/** @import { About, Game, Ladder, Report } from "./api.js" */

/** More rows than this could not be read from the back, so the second column turns pages. */
const MOST_ROWS = 16;
const LEAST_ROWS = 9;
const PAGE_MS = 8000;
const MOVE_MS = { 1: 800, 9: 300 }; // By the number of boards.
const RESULT_MS = 2500;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Chooses the next game to show: the newest of those that have been shown least. */
class Playlist {
  /** @type {Report | null} */
  #report = null;
  /** @type {Map<number, number>} How often each game has been shown, by its id. */
  #showings = new Map();

  /** @param {Report} report */
  update(report) {
    this.#report = report;
    this.#showings = new Map(report.games.map(({ id }) => [id, this.#showings.get(id) ?? 0]));
  }

  next() {
    const least = Math.min(...this.#showings.values());
    const game = this.#report?.games.find(({ id }) => this.#showings.get(id) === least);
    if (!game || !this.#report) return null;
    this.#showings.set(game.id, least + 1);
    const names = this.#report.names.map(levelName);
    return { game, names: { X: names[game.X], O: names[game.O] } };
  }
}

/** @param {Game} game @param {Record<Mark, string>} names */
function resultOf({ winner, fault }, names) {
  if (!winner) return say("projector.draw");
  const name = names[winner];
  return fault ? say("projector.byForfeit", { name }) : say("result.wins", { name });
}

/**
 * Plays one game after another, for as long as the page is open.
 * @param {HTMLElement} stage
 * @param {Playlist} playlist
 * @param {About} about
 */
async function playGames(stage, playlist, { variant }) {
  const boards = boardsIn(variant);
  const board = new Board();
  board.element.inert = true;
  const [players, result] = [make("div", { class: "players" }), make("p", { class: "result" })];
  stage.append(players, board.element, result);
  board.draw(positionAfter({ boards, first: "X", moves: [], result: null }, 0));
  setText(result, say("projector.noGames"));
  for (;;) {
    const next = stage.offsetParent && playlist.next(); // A narrow screen hides one stage.
    if (!next) {
      await sleep(MOVE_MS[boards]);
      continue;
    }
    const { game, names } = next;
    const player = (/** @type {Mark} */ mark) =>
      make("p", {}, markIcon(mark), make("bdi", {}, names[mark]));
    players.replaceChildren(player("X"), player("O"));
    setText(result, "");
    const moves = squaresIn(game.moves);
    const ending = { winner: game.winner ?? null, line: squaresIn(game.line) };
    for (let count = 0; count <= moves.length; count++) {
      if (count > 0) await sleep(MOVE_MS[boards]);
      board.draw(positionAfter({ boards, first: "X", moves, result: ending }, count));
    }
    setText(result, resultOf(game, names));
    await sleep(RESULT_MS);
  }
}

/**
 * The first column always has the top of the ladder.
 * @param {LadderList} list
 * @param {Ladder} ladder
 */
function drawLadder(list, { players }) {
  const columns = players.length > MOST_ROWS ? 2 : 1;
  const rows = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, Math.ceil(players.length / columns)));
  const pages = Math.max(1, Math.ceil(players.length / rows) - 1);
  const page = 1 + Math.floor(performance.now() / PAGE_MS) % pages;
  byId("screen").dataset.columns = String(columns);
  byId("screen").style.setProperty("--rows", String(rows));
  list.draw([...players.slice(0, rows), ...players.slice(page * rows, (page + 1) * rows)]);
  setText(byId("page"), pages > 1 ? say("projector.page", { page, pages }) : "");
}

/** @param {About} about @param {Ladder} ladder */
function drawFacts(about, { open, waiting, players }) {
  setText(byId("invitation"), open ? say("projector.invitation") : say("projector.closed"));
  byId("screen").classList.toggle("closed", !open);
  const students = players.filter(({ computer }) => !computer).length;
  setText(byId("facts"), [
    conditionsOf(about),
    say("projector.handedIn", { students }),
    ...(waiting > 0 ? [say("projector.queue", { waiting })] : []),
  ].join(" · "));
}

/** The host may have joined a network since the page was opened. */
async function drawLink() {
  const found = await lookUpLink(classPath);
  const shown = found?.link.replace(/^http:\/\//, "");
  if (!found || !shown || shown === byId("link").textContent) return;
  byId("qr-code").replaceChildren(qrPicture(found.rows));
  setText(byId("link"), shown);
  byId("link").style.setProperty("--letters", String(shown.length));
  byId("local").hidden = !found.isLocal;
}

/** @param {Refusal | null} trouble */
function showTrouble(trouble) {
  const words = trouble?.code === "offline"
    ? say("projector.offline")
    : trouble && reasonFor(trouble);
  setText(byId("offline"), words ?? "");
}

function stayAwake() {
  keepAwake(!document.hidden);
  byId("tap").hidden = !awaitsTap();
}

async function main() {
  await loadWords();
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  addEventListener("click", () => {
    prepareAwake();
    stayAwake();
  });
  const about = await untilAnswered(getAbout, showTrouble);
  document.title = `${about.title} · ttt`;
  const list = new LadderList(byId("places"));
  const playlist = new Playlist();
  for (const id of ["main-game", "side-game"]) playGames(byId(id), playlist, about);
  new Poll().run(async () => {
    const [ladder, games] = await Promise.all([getLadder(), getRecentGames(), drawLink()]);
    byId("screen").hidden = false;
    drawFacts(about, ladder);
    drawLadder(list, ladder);
    playlist.update(games);
  }, showTrouble);
}

main();
