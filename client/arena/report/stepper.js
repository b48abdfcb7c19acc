// Steps through one game, in the report's viewer and on a class's page. It is made for a show too:
// nothing in it tells a game's result, or its length, before the last move.

import { Board, markIcon, opponent, positionAfter } from "../../page/board.js";
import { make } from "../../page/dom.js";
import { canSay, numberText, say } from "../../page/language.js";

/** @import { Mark, Position, RecordedGame } from "../../page/board.js" */

/**
 * One turn of a program's.
 * @typedef {object} Turn
 * @property {number} [us] The microseconds that it took. None, if no answer came in time.
 * @property {string} [notes] What it wrote to standard error.
 * @property {boolean} [cut] Whether it wrote more than that.
 */

/**
 * @typedef {object} ShownGame
 * @property {Record<Mark, string>} names
 * @property {string} moves Joined by commas, as is `line`. X opens.
 * @property {Mark} [winner]
 * @property {string} [line]
 * @property {string} [fault] What the loser did, if it forfeited: "crashed".
 * @property {boolean} [bothLose] If the winner of a forfeit never moved.
 * @property {Record<number, string | undefined>} better For each mistake, by its move's index.
 * @property {(Turn & {move: number, limit: number})[]} turns Those of the reader's own bot.
 */

/** @param {string | undefined} list */
export function squaresIn(list) {
  return list ? list.split(",") : [];
}

/** Who makes the move with this index. @param {number} move @returns {Mark} */
export function moverOf(move) {
  return move % 2 === 0 ? "X" : "O";
}

/** "0.4 ms of 100" @param {Turn & {limit: number}} turn */
export function timeTaken({ us, limit }) {
  if (us === undefined) return say("stepper.noAnswer");
  const digits = us < 10_000 ? 1 : 0;
  const ms = numberText(Math.max(us, 100) / 1000,
    { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: false });
  return say(us < 100 ? "stepper.timeUnder" : "stepper.time", { ms, limit: String(limit) });
}

/** What the bot wrote in a turn, if anything. @param {Turn} turn */
export function notesOf({ notes = "", cut }) {
  const kept = notes.trimEnd();
  const rest = cut ? `${kept && "\n"}${say("stepper.cut")}` : "";
  return (kept || rest) && make("pre", {}, make("span", { lang: "en" }, kept), rest);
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

/** A board with its rows and columns numbered, which can point out a mistake. */
export class Figure {
  #board = new Board();
  #boards;

  /** @param {HTMLElement} parent @param {number} side Rows, and columns, of the whole grid. */
  constructor(parent, side) {
    this.#boards = (side / 3) ** 2;
    const axis = (/** @type {string} */ name) => make("div", { class: name, "aria-hidden": "true" },
      ...Array.from({ length: side }, (_, at) => make("span", {}, String(at))));
    this.#board.element.inert = true; // The words beside it say what it shows.
    parent.classList.toggle("large", side > 3);
    parent.append(axis("columns"), axis("rows"), this.#board.element);
  }

  /**
   * @param {Position} position
   * @param {string} [played]
   * @param {string} [better]
   */
  draw(position, played, better) {
    this.#board.draw(position, { ghost: better });
    for (const square of this.#board.element.querySelectorAll("button")) {
      square.classList.toggle("played", square.dataset.square === played);
      square.classList.toggle("better", square.dataset.square === better);
    }
  }

  /**
   * The position that a bot faced after these moves, with the move it chose and a better one.
   * @param {string[]} moves
   * @param {string} [played]
   * @param {string} [better]
   */
  drawChoice(moves, played, better) {
    /** @type {RecordedGame} */
    const game =
      { boards: this.#boards, first: "X", moves: [...moves, played ?? ""], result: null };
    const faced = positionAfter(game, moves.length);
    const { board } = positionAfter(game, moves.length + 1);
    this.draw({ ...faced, board, last: played ? null : faced.last }, played, better);
  }
}

/**
 * What names a kind of forfeit in a sentence's key. The `fault` of a game is one of a fixed list,
 * in arena/bot.hpp, and stored games hold it, so it serves as the kind's code.
 * @param {string} fault
 */
export function forfeitKind(fault) {
  const kind = fault.replaceAll(" ", "-");
  return canSay(`forfeit.${kind}.plain`) ? kind : "other";
}

/** @param {ShownGame} game */
function endingOf({ names, winner, line, fault, bothLose }) {
  if (!winner) return say("stepper.draw");
  const name = names[winner];
  if (!fault) return say(line ? "stepper.wins" : "stepper.winsOnBoards", { name });
  const [kind, loser] = [forfeitKind(fault), names[opponent(winner)]];
  if (!bothLose) return say(`forfeit.${kind}.ending`, { name: loser, winner: name });
  return `${say(`forfeit.${kind}.plain`, { name: loser })} ${say("stepper.bothLose", { name })}`;
}

/** A page has one at most. */
export class Stepper {
  playButton = make("button", { id: "play", type: "button" }, say("stepper.play"));
  #title = make("h2", { id: "viewer-title" });
  #caption = make("p", { id: "caption" });
  #remark = make("p", { id: "remark" });
  #ending = make("p", { id: "ending" });
  #turn = make("div", { id: "turn" });
  #slider =
    make("input", { id: "moves", type: "range", min: "0", "aria-label": say("stepper.move") });
  #pace = make("select", { id: "pace" },
    new Option(say("stepper.slow"), "2000"),
    new Option(say("stepper.steady"), "800", true, true),
    new Option(say("stepper.quick"), "250"));
  #figure;
  #rules;
  /** @type {ShownGame | undefined} */
  #game;
  #count = 0;
  /** @type {number | undefined} Set while the game plays by itself. */
  #timer;

  /**
   * @param {HTMLElement} figure Gets the board,
   * @param {HTMLElement} panel and this the words and the buttons.
   * @param {{side: number, solved: boolean}} rules If not solved, mistakes are estimates.
   */
  constructor(figure, panel, rules) {
    this.#figure = new Figure(figure, rules.side);
    this.#rules = rules;
    /** @param {string} id @param {string} label @param {() => number} step */
    const button = (id, label, step) => {
      const element = make("button", { id, type: "button" }, label);
      element.addEventListener("click", () => this.#stopAt(step()));
      return element;
    };
    this.#slider.max = String(rules.side ** 2);
    this.#slider.addEventListener("input", () => this.#stopAt(this.#slider.valueAsNumber));
    this.playButton.addEventListener("click", () => this.playOrPause());
    panel.append(
      this.#title,
      make("div", { class: "story", "aria-live": "polite" },
        this.#caption, this.#remark, this.#ending, this.#turn),
      this.#slider,
      make("div", { class: "controls" },
        button("first", say("stepper.start"), () => 0),
        button("back", say("stepper.back"), () => this.#count - 1),
        this.playButton,
        button("next", say("stepper.next"), () => this.#count + 1),
        button("last", say("stepper.end"), () => Infinity)),
      make("label", { class: "note" }, say("stepper.pace"), " ", this.#pace));
  }

  /** @param {ShownGame} game @param {number} count Of moves to show. */
  open(game, count) {
    this.#game = game;
    const player = (/** @type {Mark} */ side) => make("span", { class: "player" },
      markIcon(side),
      make("span", { class: "unseen" }, `${side}: `),
      make("bdi", {}, game.names[side]));
    this.#title.replaceChildren(player("X"), player("O"));
    this.#stopAt(count);
  }

  /** Steps for an arrow key, Home or End. @param {KeyboardEvent} event */
  followKey(event) {
    /** @type {Record<string, number | undefined>} */
    const counts =
      { Home: 0, ArrowLeft: this.#count - 1, ArrowRight: this.#count + 1, End: Infinity };
    const count = counts[event.key];
    if (count === undefined || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    this.#stopAt(count);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.playButton.textContent = say("stepper.play");
  }

  playOrPause() {
    const isOver = () => this.#count === squaresIn(this.#game?.moves).length;
    const advance = (/** @type {number} */ count) => {
      this.#show(count);
      if (isOver()) {
        this.pause();
        return;
      }
      this.playButton.textContent = say("stepper.pause");
      this.#timer = setTimeout(() => advance(this.#count + 1), Number(this.#pace.value));
    };
    if (this.#timer === undefined) advance(isOver() ? 0 : this.#count + 1);
    else this.pause();
  }

  /** @param {number} count */
  #stopAt(count) {
    this.pause();
    this.#show(count);
  }

  /** @param {number} count */
  #show(count) {
    const game = this.#game;
    if (!game) return;
    const moves = squaresIn(game.moves);
    const result = { winner: game.winner ?? null, line: squaresIn(game.line) };
    /** @type {RecordedGame} */
    const record = { boards: (this.#rules.side / 3) ** 2, first: "X", moves, result };
    this.#count = Math.max(0, Math.min(count, moves.length));
    const index = this.#count - 1;
    const move = moves[index];
    const better = game.better[index];
    const isOver = this.#count === moves.length;
    const name = game.names[moverOf(index)];
    const remark = this.#rules.solved ? "stepper.mistake" : "stepper.likelyMistake";

    if (better) this.#figure.drawChoice(moves.slice(0, index), move, better);
    else this.#figure.draw(positionAfter(record, this.#count));
    this.#slider.value = String(this.#count);
    this.#caption.textContent = move
      ? say("stepper.played", { move: this.#count, name, square: rowAndColumn(move) })
      : say("stepper.opens", { name: game.names.X });
    this.#remark.textContent = better ? say(remark, { square: rowAndColumn(better) }) : "";
    this.#ending.textContent = isOver ? endingOf(game) : "";
    // A turn that was forfeited has no move, and goes with the ending.
    const turns =
      game.turns.filter((turn) => turn.move === index || (isOver && turn.move === moves.length));
    this.#turn.replaceChildren(...turns.flatMap((turn) => [
      make("p", { class: "note" }, say("stepper.yourBot", { time: timeTaken(turn) })),
      notesOf(turn),
    ]));
  }
}
