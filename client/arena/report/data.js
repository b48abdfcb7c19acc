// The data that report.cpp puts in each page. A bot is known by its index in `names`.

import { byId, make } from "../../page/dom.js";

/** @import { Mark } from "../../page/board.js" */

/**
 * Lists of squares are joined by commas, since a page may hold 100,000 games. X opens.
 * @typedef {object} PackedGame
 * @property {number} id
 * @property {number} X
 * @property {number} O
 * @property {string} moves
 * @property {Mark} [winner]
 * @property {string} [line]
 * @property {string} [fault] What the loser did, if it forfeited: "crashed".
 * @property {Record<number, string | undefined>} better For each mistake, by its move's index.
 */

/**
 * @typedef {object} Tally
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} forfeits
 * @property {number} mistakes
 * @property {number[]} halfPoints Against each bot.
 * @property {string[]} faults
 */

/**
 * A bot's forfeits of one kind, with the first as an example.
 * @typedef {object} Forfeits
 * @property {string} fault
 * @property {number} games
 * @property {number} [game] None, if the example is from a trial game.
 * @property {boolean} compiled
 * @property {string} moves
 * @property {string} cause
 * @property {string} advice
 * @property {string} errors
 */

/**
 * A mistake, and how often the bot made it in the same position.
 * @typedef {{game: number, move: number, times: number, cost: string}} Lesson
 */

/**
 * One turn of a program's.
 * @typedef {object} Turn
 * @property {number} [us] The microseconds that it took. None, if no answer came in time.
 * @property {string} [notes] What it wrote to standard error.
 * @property {boolean} [cut] Whether it wrote more than that.
 */

/**
 * What a bot's own page has, and no other.
 * @typedef {object} Own
 * @property {number} bot
 * @property {string} file Empty, unless it is a hand-in.
 * @property {string} warnings
 * @property {Turn[][]} turns For each of the page's games. A level has none.
 * @property {number} noteBytes The limit on the notes of one turn,
 * @property {number} pageBytes and on those of all.
 * @property {Tally} tally
 * @property {Forfeits[]} forfeits
 * @property {number} reviewedGames Where the game is not solved.
 * @property {Lesson[]} lessons The first few of `lessonCount`.
 * @property {number} lessonCount
 */

/** @typedef {{tallies: Tally[], pages: string[], files: string[], warning: string}} Index */

/**
 * @typedef {object} Report
 * @property {string} variant
 * @property {number} side Rows, and columns, of the whole grid.
 * @property {boolean} solved Whether every mistake is known. If not, they are estimates.
 * @property {number} plannedGames
 * @property {number} playedGames
 * @property {number} moveMs
 * @property {number} firstMoveMs
 * @property {number} opponents How many of the first bots the others are marked against.
 * @property {string} meaning Of a mark.
 * @property {boolean} shuffle
 * @property {string} seed
 * @property {string[]} names
 * @property {boolean[]} hasMoved
 * @property {number[]} ranking Without the opponents.
 * @property {PackedGame[]} games On a bot's page, its own alone.
 * @property {Index} [index]
 * @property {Own} [own]
 */

/** @type {Report} */
export const report = JSON.parse(byId("data", HTMLScriptElement).text);

const turnsByGame = new Map(report.own?.turns.map((turns, at) => [report.games[at], turns]));

export const boards = (report.side / 3) ** 2;

/** @param {string | undefined} list */
export function squaresIn(list) {
  return list ? list.split(",") : [];
}

/** @param {number | undefined} id */
export function gameNumbered(id) {
  return report.games.find((game) => game.id === id);
}

/** Who makes the move with this index. @param {number} move @returns {Mark} */
export function moverOf(move) {
  return move % 2 === 0 ? "X" : "O";
}

/**
 * The turns that the page's own bot took in a game, each with the index of its move.
 * @param {PackedGame} game
 */
export function ownTurnsIn(game) {
  const first = game.X === report.own?.bot ? 0 : 1;
  const turns = turnsByGame.get(game) ?? [];
  return turns.map((turn, at) => (
    { ...turn, game, move: first + 2 * at, limit: at === 0 ? report.firstMoveMs : report.moveMs }));
}

/** @typedef {ReturnType<typeof ownTurnsIn>[number]} OwnTurn */

/** "0.4 ms of 100" @param {OwnTurn} turn */
export function timeTaken({ us, limit }) {
  if (us === undefined) return "no answer";
  return `${us < 100 ? "under 0.1" : (us / 1000).toFixed(us < 10_000 ? 1 : 0)} ms of ${limit}`;
}

/** What the bot wrote in a turn, if anything. @param {Turn} turn */
export function notesOf({ notes = "", cut }) {
  const text = [notes.trimEnd(), cut ? "[The rest was not kept.]" : ""].filter(Boolean).join("\n");
  return text && make("pre", {}, text);
}

/**
 * A square as bots know it: "TR" is "0 2", and "CC TR" is "3 5".
 * @param {string} name
 */
export function rowAndColumn(name) {
  const number = (/** @type {string} */ letters, /** @type {number} */ at) =>
    name.split(" ").reduce((sum, part) => sum * 3 + letters.indexOf(part[at]), 0);
  return `${number("TCB", 0)} ${number("LCR", 1)}`;
}
