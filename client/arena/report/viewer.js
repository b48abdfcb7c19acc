// The report's boards, and its game viewer. The address says which game is open, as in #game-12
// or #game-12-5 (after five moves), so Back closes the viewer. It is made for a show too: nothing
// in it tells a game's result, or its length, before the last move.

import { Board, markIcon, opponent, positionAfter } from "../../page/board.js";
import { byId, make } from "../../page/dom.js";
import { boards, gameNumbered, moverOf, report, rowAndColumn, squaresIn } from "./data.js";
import { notesOf, ownTurnsIn, timeTaken } from "./data.js";

/** @import { Mark, Position, RecordedGame } from "../../page/board.js" */
/** @import { PackedGame } from "./data.js" */

/** A board with its rows and columns numbered, which can point out a mistake. */
export class Figure {
  #board = new Board();

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const axis = (/** @type {string} */ name) => make("div", { class: name, "aria-hidden": "true" },
      ...Array.from({ length: report.side }, (_, at) => make("span", {}, String(at))));
    this.#board.element.inert = true; // The words beside it say what it shows.
    parent.classList.toggle("large", boards > 1);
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
    const game = { boards, first: "X", moves: [...moves, played ?? ""], result: null };
    const faced = positionAfter(game, moves.length);
    const { board } = positionAfter(game, moves.length + 1);
    this.draw({ ...faced, board, last: played ? null : faced.last }, played, better);
  }
}

/** @param {PackedGame} game @returns {RecordedGame} */
function unpack({ moves, winner, line }) {
  const result = { winner: winner ?? null, line: squaresIn(line) };
  return { boards, first: "X", moves: squaresIn(moves), result };
}

/** @param {PackedGame} game */
function endingOf(game) {
  if (!game.winner) return "A draw.";
  const name = report.names[game[game.winner]];
  if (!game.fault) return game.line ? `${name} wins.` : `${name} wins, with more boards.`;
  const forfeit = `${report.names[game[opponent(game.winner)]]} ${game.fault}`;
  return report.hasMoved[game[game.winner]]
    ? `${forfeit}, so ${name} wins.`
    : `${forfeit}. ${name} never moved: both lose.`;
}

/** The history's state for a game that was opened from the page, which is then one step back. */
const OVER_THE_PAGE = "over the page";

export class Viewer {
  #dialog = byId("viewer");
  #figure = new Figure(byId("viewer-board"));
  #chooser = byId("viewer-games", HTMLSelectElement);
  #slider = byId("moves", HTMLInputElement);
  #play = byId("play", HTMLButtonElement);
  /** @type {PackedGame | undefined} */
  #game;
  #count = 0;
  /** @type {number | undefined} Set while the game plays by itself. */
  #timer;
  /** @type {Element | null} What had the focus before the viewer opened. */
  #opener = null;

  constructor() {
    /** @type {Record<string, () => number>} */
    const steps = {
      first: () => 0,
      back: () => this.#count - 1,
      next: () => this.#count + 1,
      last: () => Infinity,
    };
    /** @type {Record<string, (() => number) | undefined>} */
    const keys = {
      Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last,
    };
    for (const [id, step] of Object.entries(steps)) {
      byId(id, HTMLButtonElement).addEventListener("click", () => this.#stopAt(step()));
    }
    addEventListener("keydown", (event) => {
      if (this.#dialog.hidden) return;
      if (event.key === "Escape") this.#close();
      const step = keys[event.key];
      if (!step || event.altKey || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      this.#stopAt(step());
    });
    this.#slider.addEventListener("input", () => this.#stopAt(this.#slider.valueAsNumber));
    this.#play.addEventListener("click", () => this.#playOrPause());
    this.#chooser.addEventListener("change", () => {
      history.replaceState(history.state, "", `#game-${this.#chooser.value}`);
      this.followAddress();
    });
    byId("close", HTMLButtonElement).addEventListener("click", () => this.#close());
    this.#slider.max = String(report.side ** 2);
    addEventListener("hashchange", () => {
      const wasClosed = this.#dialog.hidden;
      this.followAddress();
      if (wasClosed && !this.#dialog.hidden) history.replaceState(OVER_THE_PAGE, "");
    });
  }

  /** Opens the game that the address names, or else closes. */
  followAddress() {
    const [, id, count = 0] = /^#game-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
    const game = gameNumbered(Number(id));
    if (!game) {
      this.#setOpen(false);
      return;
    }
    this.#game = game;
    const pair = [game.X, game.O];
    const series = report.games.filter(({ X, O }) => pair.includes(X) && pair.includes(O));
    this.#chooser.replaceChildren(...series.map((other) =>
      new Option(`Game ${other.id}: ${report.names[other.X]} opens`, String(other.id))));
    this.#chooser.value = String(game.id);
    const player = (/** @type {Mark} */ side) => make("span", { class: "player" },
      markIcon(side),
      make("span", { class: "unseen" }, `${side}: `),
      make("bdi", {}, report.names[game[side]]));
    byId("viewer-title").replaceChildren(player("X"), player("O"));
    this.#stopAt(Number(count));
    this.#setOpen(true);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    if (isOpen !== this.#dialog.hidden) return;
    if (isOpen) this.#opener = document.activeElement;
    else this.#pause();
    this.#dialog.hidden = !isOpen;
    document.body.classList.toggle("viewing", isOpen);
    const focused = isOpen ? this.#play : this.#opener;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** Undoes the opening, so that no step of Back is left that does nothing. */
  #close() {
    this.#setOpen(false);
    if (history.state === OVER_THE_PAGE) history.back();
    else history.replaceState(null, "", location.href.split("#")[0]);
  }

  /** @param {number} count */
  #show(count) {
    const game = this.#game;
    if (!game) return;
    const record = unpack(game);
    const { moves } = record;
    this.#count = Math.max(0, Math.min(count, moves.length));
    const index = this.#count - 1;
    const move = moves[index];
    const better = game.better[index];
    const mover = report.names[game[moverOf(index)]];
    const isOver = this.#count === moves.length;
    const estimate = report.solved ? "A mistake" : "Probably a mistake";

    if (better) this.#figure.drawChoice(moves.slice(0, index), move, better);
    else this.#figure.draw(positionAfter(record, this.#count));
    this.#slider.value = String(this.#count);
    byId("caption").textContent = move
      ? `Move ${this.#count}: ${mover} played ${rowAndColumn(move)}.`
      : `${report.names[game.X]} opens.`;
    byId("remark").textContent =
      better ? `${estimate}: ${rowAndColumn(better)} was better.` : "";
    byId("ending").textContent = isOver ? endingOf(game) : "";
    // A turn that was forfeited has no move, and goes with the ending.
    const turns = ownTurnsIn(game)
      .filter((turn) => turn.move === index || (isOver && turn.move === moves.length));
    byId("turn").replaceChildren(...turns.flatMap((turn) =>
      [make("p", { class: "note" }, `Your bot: ${timeTaken(turn)}`), notesOf(turn)]));
  }

  /** @param {number} count */
  #stopAt(count) {
    this.#pause();
    this.#show(count);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#play.textContent = "Play";
  }

  #playOrPause() {
    const isOver = () => this.#count === squaresIn(this.#game?.moves).length;
    const advance = (/** @type {number} */ count) => {
      this.#show(count);
      if (isOver()) {
        this.#pause();
        return;
      }
      this.#play.textContent = "Pause";
      const pace = Number(byId("pace", HTMLSelectElement).value);
      this.#timer = setTimeout(() => advance(this.#count + 1), pace);
    };
    if (this.#timer === undefined) advance(isOver() ? 0 : this.#count + 1);
    else this.#pause();
  }
}
