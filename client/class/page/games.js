// One version's games: the stepper, a button for each game, and the bot's moves with their notes.

import { Stepper, moverOf, notesOf, rowAndColumn } from "../../arena/report/stepper.js";
import { squaresIn, timeTaken } from "../../arena/report/stepper.js";
import { byId, make, showRows } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { levelName } from "../../page/words.js";

/** @import { ShownGame } from "../../arena/report/stepper.js" */
/** @import { Mark } from "../../page/board.js" */
/** @import { About, Report } from "./api.js" */

/**
 * @typedef {object} OwnGameFacts
 * @property {string} key Tells it from the version's other games.
 * @property {Mark} side
 * @property {string} rival
 * @property {keyof OUTCOMES} outcome
 * @property {number} mistakes
 */

/** @typedef {ShownGame & OwnGameFacts} OwnGame */

const GAMES_FOR_A_RIVAL = 4;

/** The tint of each, the most instructive first. */
const OUTCOMES = { forfeit: "loss", loss: "loss", draw: "draw", win: "win" };

/**
 * @param {Report | undefined} report
 * @param {string} kind What the games' keys begin with.
 * @returns {OwnGame[]}
 */
function ownGamesIn(report, kind) {
  const own = report?.own;
  if (!own) return [];
  const names = report.names.map(levelName);
  return report.games.map((game, at) => {
    const side = game.X === own.bot ? "X" : "O";
    const turns = (own.turns[at] ?? []).map((turn, count) => ({
      ...turn,
      move: 2 * count + (side === "X" ? 0 : 1),
      limit: count === 0 ? report.firstMoveMs : report.moveMs,
    }));
    const better = Object.entries(game.better).filter(([move]) => moverOf(Number(move)) === side);
    const lost = game.fault ? "forfeit" : "loss";
    return {
      ...game,
      key: `${kind} ${game.id}`,
      names: { X: names[game.X], O: names[game.O] },
      side,
      rival: names[side === "X" ? game.O : game.X],
      outcome: !game.winner ? "draw" : game.winner === side ? "win" : lost,
      better: Object.fromEntries(better),
      mistakes: better.length,
      turns,
    };
  });
}

/** @param {OwnGame[]} games */
function mostInstructive(games) {
  const rank = (/** @type {OwnGame} */ game) => Object.keys(OUTCOMES).indexOf(game.outcome);
  return [...games]
    .sort((one, other) => rank(one) - rank(other) || other.mistakes - one.mistakes)[0];
}

export class Games {
  #stepper;
  /** @type {OwnGame[]} */
  #trials = [];
  /** @type {OwnGame[]} The oldest first. */
  #onLadder = [];
  #shownKey = "";

  /** @param {About} about */
  constructor({ side, variant }) {
    const rules = { side, solved: variant === "classic" };
    this.#stepper = new Stepper(byId("game-board"), byId("game-panel"), rules);
    byId("game").addEventListener("keydown", (event) => this.#stepper.followKey(event));
  }

  /**
   * Plays the game that has most to teach. A forfeit is shown where it happened.
   * @param {Report} [report] Without one, nothing is shown.
   */
  showTrials(report) {
    this.#stepper.pause();
    this.#trials = ownGamesIn(report, "trial");
    this.#onLadder = [];
    byId("series").replaceChildren();
    byId("games").hidden = this.#trials.length === 0;
    if (this.#trials.length > 0) this.#open(mostInstructive(this.#trials));
  }

  /** The server tells only of the latest, and the earlier ones stay. @param {Report} report */
  addLadderGames(report) {
    const known = new Set(this.#onLadder.map(({ key }) => key));
    const games = ownGamesIn(report, "ladder").filter(({ key }) => !known.has(key));
    this.#onLadder.push(...games.reverse());
    this.#drawButtons();
  }

  /** @param {OwnGame} game */
  #open(game) {
    this.#shownKey = game.key;
    this.#stepper.open(game, game.outcome === "forfeit" ? Infinity : 0);
    if (game.outcome !== "forfeit") this.#stepper.playOrPause();
    byId("turns").replaceChildren(...game.turns.map((turn) => this.#turnRow(game, turn)));
    this.#drawButtons();
  }

  #drawButtons() {
    const rivals = [...new Set(this.#onLadder.map(({ rival }) => rival))];
    const against = (/** @type {string} */ name) =>
      this.#onLadder.filter(({ rival }) => rival === name).slice(0, GAMES_FOR_A_RIVAL);
    const series = [
      { title: say("games.trial"), games: this.#trials },
      ...rivals.map((title) => ({ title, games: against(title) })),
    ];
    // A row is known by its games' keys alone, since their notes are long.
    const rows = series.map(({ title, games }, at) =>
      ({ at, title, keys: games.map(({ key }) => key) }));
    showRows(byId("series"), rows, ({ at, title }) => make("li", {},
      make("bdi", {}, title), ...series[at].games.map((game) => this.#gameButton(game))));
    for (const button of byId("series").querySelectorAll("button")) {
      button.setAttribute("aria-current", String(button.dataset.game === this.#shownKey));
    }
  }

  /** @param {OwnGame} game */
  #gameButton(game) {
    const { outcome, side, rival, mistakes } = game;
    const title = [
      say(`games.${outcome}.title`, { side, rival }),
      ...(mistakes > 0 ? [say("games.mistakes", { mistakes })] : []),
    ].join(" · ");
    const tint = OUTCOMES[outcome];
    const button = make("button",
      { type: "button", class: tint, title, "aria-label": title, "data-game": game.key },
      say(`games.${outcome}.letter`));
    button.classList.toggle("has-mistakes", game.mistakes > 0);
    button.onclick = () => this.#open(game);
    return button;
  }

  /** @param {OwnGame} game @param {OwnGame["turns"][number]} turn */
  #turnRow(game, turn) {
    const played = squaresIn(game.moves)[turn.move];
    const better = game.better[turn.move];
    const button = make("button", { type: "button" }, played
      ? say("games.move", { move: turn.move + 1, square: rowAndColumn(played) })
      : say("games.forfeitedTurn"));
    button.onclick = () => {
      this.#stepper.open(game, turn.move + 1);
      byId("game").scrollIntoView({ block: "nearest" });
    };
    const remark = better && say("games.better", { square: rowAndColumn(better) });
    return make("li", {},
      make("div", {}, button, make("small", {}, timeTaken(turn))),
      make("div", {}, remark ? make("p", { class: "mistake" }, remark) : "", notesOf(turn)));
  }
}
