// Draws the boards on a page of the arena's report, and runs its game viewer. The address says
// which game is open, as in #game-12 or #game-12-5 (after five moves), so Back closes the viewer.

import { Board, markIcon, opponent, positionAfter } from "../../page/board.js";

/** @typedef {import("../../page/board.js").Mark} Side */

/**
 * A game as frame.cpp writes it. Lists of squares are joined by commas.
 * @typedef {[id: number, x: number, o: number, moves: string, winner: Side | "", line: string,
 *   fault: string, mistakes: [move: number, better: string][]]} PackedGame
 */

const variant = document.body.dataset.variant ?? "classic";
const gridSide = variant.startsWith("ultimate") ? 9 : 3;
const boards = gridSide === 3 ? 1 : 9;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string | undefined} list */
function squaresIn(list) {
  return list ? list.split(",") : [];
}

/**
 * A square as bots know it: "TR" is "0 2", and "CC TR" is "3 5".
 * @param {string} name
 */
function rowAndColumn(name) {
  const number = (/** @type {string} */ letters, /** @type {number} */ at) =>
    name.split(" ").reduce((sum, part) => sum * 3 + letters.indexOf(part[at]), 0);
  return `${number("TCB", 0)} ${number("LCR", 1)}`;
}

/** A board with its rows and columns numbered, which can point out a mistake. */
class Figure {
  #board = new Board();

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const numbers = () => Array.from({ length: gridSide }, (_, at) => make("span", "", String(at)));
    this.#board.element.inert = true; // The words beside it say what it shows.
    parent.append(make("div", "columns", ...numbers()), make("div", "rows", ...numbers()));
    for (const axis of parent.children) axis.setAttribute("aria-hidden", "true");
    parent.append(this.#board.element);
  }

  /**
   * @param {import("../../page/board.js").Position} position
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
    /** @type {import("../../page/board.js").RecordedGame} */
    const game = { boards, first: "X", moves: [...moves, played ?? ""], result: null };
    const faced = positionAfter(game, moves.length);
    const { board } = positionAfter(game, moves.length + 1);
    this.draw({ ...faced, board, last: played ? null : faced.last }, played, better);
  }
}

const bots = [...byId("bots", HTMLOListElement).children].map((item) => ({
  name: item.textContent ?? "",
  hasMoved: !item.hasAttribute("data-never-moved"),
}));

/** @type {PackedGame[]} */
const packedGames = JSON.parse(byId("packed-games", HTMLScriptElement).text);

/** @param {PackedGame} packed */
function unpack([id, x, o, moves, winner, line, fault, mistakes]) {
  return {
    id,
    boards,
    first: /** @type {Side} */ ("X"),
    players: { X: bots[x], O: bots[o] },
    moves: squaresIn(moves),
    result: { winner: winner || null, line: squaresIn(line) },
    fault,
    betterMoves: new Map(mistakes),
  };
}

/** @typedef {ReturnType<typeof unpack>} Game */

/** @param {Game} game */
function endingOf({ players, result: { winner, line }, fault }) {
  if (!winner) return "A draw.";
  const { name, hasMoved } = players[winner];
  if (!fault) return line.length > 0 ? `${name} wins.` : `${name} wins, with more boards.`;
  const forfeit = `${players[opponent(winner)].name} ${fault}`;
  return hasMoved ? `${forfeit}, so ${name} wins.` : `${forfeit}. ${name} never moved: both lose.`;
}

class Viewer {
  #dialog = byId("viewer", HTMLDialogElement);
  #figure = new Figure(byId("viewer-board", HTMLElement));
  #chooser = byId("viewer-games", HTMLSelectElement);
  #slider = byId("moves", HTMLInputElement);
  #play = byId("play", HTMLButtonElement);
  /** @type {Game | undefined} */
  #game;
  #count = 0;
  /** @type {number | undefined} Set while the game plays by itself. */
  #timer;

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
    this.#dialog.addEventListener("keydown", (event) => {
      const step = keys[event.key];
      if (!step || event.altKey || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      this.#stopAt(step());
    });
    this.#slider.addEventListener("input", () => this.#stopAt(this.#slider.valueAsNumber));
    this.#play.addEventListener("click", () => this.#playOrPause());
    this.#chooser.addEventListener("change", () => {
      location.replace(`#game-${this.#chooser.value}`);
    });
    byId("close", HTMLButtonElement).addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => {
      this.#pause();
      // A fragment that names nothing leaves the page scrolled where it is.
      if (!this.#dialog.open && location.hash.startsWith("#game-")) location.replace("#closed");
    });
  }

  /** Opens the game that the address names, or else closes. */
  followAddress() {
    const [, id, count = 0] = /^#game-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
    const packed = packedGames.find((game) => game[0] === Number(id));
    if (!packed) {
      this.#dialog.close();
      return;
    }
    const game = unpack(packed);
    this.#game = game;
    const pair = [packed[1], packed[2]];
    const series = packedGames.filter(([, x, o]) => pair.includes(x) && pair.includes(o));
    this.#chooser.replaceChildren(...series.map(unpack).map((other) =>
      new Option(`Game ${other.id}: ${endingOf(other)}`, String(other.id))));
    this.#chooser.value = String(game.id);
    const player = (/** @type {Side} */ side) => make(
      "span", "player", markIcon(side), make("span", "unseen", `${side}: `),
      make("bdi", "", game.players[side].name));
    byId("viewer-title", HTMLElement).replaceChildren(player("X"), player("O"));
    this.#slider.max = String(game.moves.length);
    this.#stopAt(Number(count));
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  /** @param {number} count */
  #show(count) {
    const game = this.#game;
    if (!game) return;
    this.#count = Math.max(0, Math.min(count, game.moves.length));
    const index = this.#count - 1;
    const move = game.moves[index];
    const better = game.betterMoves.get(index);
    const mover = game.players[index % 2 === 0 ? "X" : "O"].name;
    const isOver = this.#count === game.moves.length;
    const estimate = gridSide === 3 ? "A mistake" : "Probably a mistake";

    if (better) this.#figure.drawChoice(game.moves.slice(0, index), move, better);
    else this.#figure.draw(positionAfter(game, this.#count));
    this.#slider.value = String(this.#count);
    byId("caption", HTMLElement).textContent = move
      ? `Move ${this.#count} of ${game.moves.length}: ${mover} played ${rowAndColumn(move)}.`
      : `${game.players.X.name} opens.`;
    byId("remark", HTMLElement).textContent =
      better ? `${estimate}: ${rowAndColumn(better)} was better.` : "";
    byId("ending", HTMLElement).textContent = isOver ? endingOf(game) : "";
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
    const isOver = () => this.#count === this.#game?.moves.length;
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

for (const element of document.querySelectorAll("[data-moves]")) {
  if (!(element instanceof HTMLElement)) continue;
  const { moves, played, better } = element.dataset;
  new Figure(element).drawChoice(squaresIn(moves), played, better);
}

const viewer = new Viewer();
addEventListener("hashchange", () => viewer.followAddress());
viewer.followAddress();

const finder = document.querySelector("#find input");
if (finder instanceof HTMLInputElement) {
  finder.max = String(packedGames.at(-1)?.[0] ?? 1);
  finder.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `#game-${finder.valueAsNumber}`;
  });
}
