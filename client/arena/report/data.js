// The data that report.cpp puts in each page. A bot is known by its index in `names`.

import { byId } from "../../page/dom.js";

/** @import { Mark } from "../../page/board.js" */
/** @import { Turn } from "./stepper.js" */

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
 * @property {number[]} halfPoints Against each opponent, or with none against each bot.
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
 * What a bot's own page has, and no other.
 * @typedef {object} Own
 * @property {number} bot
 * @property {string} [unmarked] Why it has no mark.
 * @property {string} file Empty, unless it is a hand-in.
 * @property {string} warnings
 * @property {Turn[][]} turns For each of the page's games. A level has none.
 * @property {number} noteBytes The limit on the notes of one turn,
 * @property {number} pageBytes and on those of all.
 * @property {number} peakKib The most memory that it held. 0 for a level.
 * @property {Tally} tally
 * @property {Forfeits[]} forfeits
 * @property {number} reviewedGames Where the game is not solved.
 * @property {Lesson[]} lessons The first few of `lessonCount`.
 * @property {number} lessonCount
 */

/**
 * What a mark rests on. Only a hand-in has those that are optional.
 * @typedef {object} MarkRecord
 * @property {string} time
 * @property {string} version
 * @property {string} command
 * @property {string} [id] The course site's, or empty.
 * @property {boolean} [late]
 * @property {string} [hash]
 * @property {string} [remarks]
 */

/**
 * Each list has an item for each bot. earlier_marks.cpp reads these too, to add to a report.
 * @typedef {object} Index
 * @property {Tally[]} tallies
 * @property {string[]} pages
 * @property {string[]} files
 * @property {(string | null)[]} unmarked Why a bot has no mark.
 * @property {string} warning
 */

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
 * @property {string[]} names On the page of a student who is marked, the opponents and their own.
 * @property {boolean[]} hasMoved
 * @property {number[]} ranking Without the opponents.
 * @property {PackedGame[]} games On a bot's page, its own alone.
 * @property {Index} [index]
 * @property {Own} [own]
 * @property {MarkRecord} [record]
 */

/** @type {Report} */
export const report = JSON.parse(byId("data", HTMLScriptElement).text);

const turnsByGame = new Map(report.own?.turns.map((turns, at) => [report.games[at], turns]));

/** @param {number | undefined} id */
export function gameNumbered(id) {
  return report.games.find((game) => game.id === id);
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
