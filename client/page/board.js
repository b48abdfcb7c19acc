// Draws a position as buttons, styled by board.css. The arena's report includes it whole, with
// language.js, dom.js and words.js, so these keep each import to one line and touch no page as they
// load.

import { say } from "./language.js";

/** @typedef {"X" | "O"} Mark */

/**
 * What a board shows. The protocol's `state` is one, and `positionAfter` makes one from a record.
 * @typedef {object} Position
 * @property {string} board `X`, `O` or `.` for each square, a small board at a time.
 * @property {string | null} last
 * @property {Mark | null} turn
 * @property {string[]} legal
 * @property {{winner: Mark | null, line: string[]} | null} result
 */

/**
 * A finished game.
 * @typedef {object} RecordedGame
 * @property {number} boards One, or nine.
 * @property {Mark} first
 * @property {string[]} moves
 * @property {Position["result"]} result
 */

export const SQUARES = ["TL", "TC", "TR", "CL", "CC", "CR", "BL", "BC", "BR"];
const ULTIMATE_SQUARES = SQUARES.flatMap((board) => SQUARES.map((square) => `${board} ${square}`));
const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];
const STROKES = { X: "M27 27 73 73M73 27 27 73", O: "M50 24a26 26 0 0 0 0 52a26 26 0 0 0 0-52" };
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Mark} mark @returns {Mark} */
export function opponent(mark) {
  return mark === "X" ? "O" : "X";
}

/**
 * "TL" is "top left", and "CC TL" is "centre board, top left".
 * @param {string} name
 */
export function placeOf(name) {
  const [first, second] = name.split(" ").map((part) => say(`place.${part}`));
  return second ? say("board.squareIn", { board: first, square: second }) : first;
}

/** A picture of a mark, as large as a letter unless it is given a size. @param {Mark} mark */
export function markIcon(mark) {
  return drawing(`mark ${mark}`, STROKES[mark]);
}

/**
 * The position after the first `count` moves of a game. The result shows after the last.
 * @param {RecordedGame} game
 * @param {number} count
 * @returns {Position}
 */
export function positionAfter(game, count) {
  const names = game.boards === 1 ? SQUARES : ULTIMATE_SQUARES;
  const moves = game.moves.slice(0, count);
  const mover = (/** @type {number} */ ply) => (ply % 2 === 0 ? game.first : opponent(game.first));
  const board = names
    .map((name) => (moves.includes(name) ? mover(moves.indexOf(name)) : "."))
    .join("");
  const last = moves[moves.length - 1] ?? null;
  if (count >= game.moves.length) {
    return { board, last, turn: null, legal: [], result: game.result };
  }

  // A record has no `legal`, and the open boards are drawn from it.
  const free = names.filter((_, at) => board[at] === "." && !holderOf(board, Math.floor(at / 9)));
  const forced = free.filter((name) => name.startsWith(`${last?.slice(-2)} `));
  return {
    board,
    last,
    turn: mover(count),
    legal: forced.length > 0 ? forced : free,
    result: null,
  };
}

/** A board of either size. Put `element` on the page, where it fills its parent's width. */
export class Board {
  element = document.createElement("div");
  /** @type {HTMLButtonElement[]} In the order of a position's `board`. */
  #squares = [];
  /** @type {HTMLElement[]} */
  #smallBoards = [];

  /** @param {(square: string) => void} [onPick] Called when any square is pressed, legal or not. */
  constructor(onPick) {
    this.element.className = "board";
    this.element.setAttribute("role", "group");
    this.element.setAttribute("aria-label", say("board.label"));
    if (!onPick) return;
    this.element.addEventListener("keydown", (event) => this.#followArrow(event));
    this.element.addEventListener("click", ({ target }) => {
      const name = target instanceof HTMLElement && target.dataset.square;
      if (name) onPick(name);
    });
  }

  /**
   * Changes only what differs from the last drawing, so that only a new mark is animated.
   * @param {Position} position
   * @param {object} [options]
   * @param {boolean} [options.playable] Whether the legal squares invite a press.
   * @param {string | null} [options.ghost] An empty square on which to sketch the mover's mark.
   * @param {string | null} [options.advised] A square to show as a good move.
   * @param {string | null} [options.faulted] A square to show as a bad one.
   */
  draw(position, { playable = false, ghost = null, advised = null, faulted = null } = {}) {
    const names = position.board.length === SQUARES.length ? SQUARES : ULTIMATE_SQUARES;
    if (names.length !== this.#squares.length) this.#build(names);
    this.element.dataset.turn = position.turn ?? "";
    const wasPlayable = this.element.classList.contains("playable");
    this.element.classList.toggle("playable", playable);

    this.#squares.forEach((square, at) => {
      const name = names[at];
      const mark = asMark(position.board[at]);
      const isLast = name === position.last;
      const isLegal = position.legal.includes(name);
      showMark(square, mark ?? (name === ghost ? position.turn : null));
      square.classList.toggle("ghost", !mark && name === ghost);
      square.classList.toggle("last", isLast);
      square.classList.toggle("advised", name === advised);
      square.classList.toggle("faulted", name === faulted);
      square.classList.toggle("legal", isLegal);
      square.setAttribute("aria-disabled", String(!(playable && isLegal)));
      const facts = { name, place: placeOf(name), mark: mark ?? "" };
      square.setAttribute(
        "aria-label",
        say(isLast ? "board.last" : mark ? "board.taken" : "board.empty", facts),
      );
    });
    if (names === ULTIMATE_SQUARES) this.#drawSmallBoards(position);
    this.#drawLine(position.result);

    // The board is one stop for the Tab key. When the turn comes, it goes to where one may play.
    const focused = this.#squares.find((square) => square === document.activeElement);
    const isStranded =
      playable && !wasPlayable && names === ULTIMATE_SQUARES && !focused?.matches(".legal");
    const open = this.#squares[Math.max(0, names.indexOf(position.legal[0]))];
    this.#setTabStop(focused && !isStranded ? focused : open);
    if (focused && isStranded) this.focus();
  }

  /** Moves the keyboard's focus to the board. */
  focus() {
    this.#squares.find((square) => square.tabIndex === 0)?.focus({ preventScroll: true });
  }

  /** @param {string[]} names */
  #build(names) {
    this.#squares = names.map((name) => {
      const square = document.createElement("button");
      square.type = "button";
      square.className = "square";
      square.dataset.square = name;
      return square;
    });
    this.#smallBoards = Array.from({ length: names.length / 9 }, (_, index) => {
      const small = document.createElement("div");
      small.className = "small-board";
      small.append(...this.#squares.slice(index * 9, index * 9 + 9));
      return small;
    });
    this.element.classList.toggle("ultimate", names === ULTIMATE_SQUARES);
    this.element.replaceChildren(...this.#smallBoards);
  }

  /** @param {Position} position */
  #drawSmallBoards({ board, legal }) {
    this.#smallBoards.forEach((small, index) => {
      const holder = holderOf(board, index);
      const isOpen = legal.some((name) => name.startsWith(SQUARES[index]));
      const isFull = !board.slice(index * 9, index * 9 + 9).includes(".");
      const key = holder
        ? "board.won"
        : isFull
          ? "board.full"
          : isOpen
            ? "board.open"
            : "board.small";
      showMark(small, holder);
      small.classList.toggle("open", isOpen);
      small.classList.toggle("closed", holder !== null || isFull);
      small.setAttribute("role", "group");
      small.setAttribute(
        "aria-label",
        say(key, { place: placeOf(SQUARES[index]), mark: holder ?? "" }),
      );
    });
  }

  /** @param {Position["result"]} result */
  #drawLine(result) {
    const line = (result?.line ?? []).map((name) => SQUARES.indexOf(name)).sort();
    const thirds = this.#smallBoards.length > 1 ? this.#smallBoards : this.#squares;
    thirds.forEach((third, at) =>
      third.classList.toggle("aside", line.length > 0 && !line.includes(at)),
    );

    const centres = line.map((at) => `${(at % 3) * 34 + 16} ${Math.floor(at / 3) * 34 + 16}`);
    const stroke = line.length > 0 ? `M${centres.join(" ")}` : undefined;
    const drawn = this.element.querySelector(".winning-line");
    if (drawn?.firstElementChild?.getAttribute("d") === stroke) return;
    drawn?.remove();
    if (stroke) this.element.append(drawing("winning-line", stroke));
  }

  /** @param {HTMLButtonElement} stop */
  #setTabStop(stop) {
    for (const square of this.#squares) square.tabIndex = square === stop ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  #followArrow(event) {
    const step = ARROWS[event.key];
    const from = this.#squares.findIndex((square) => square === event.target);
    if (!step || from < 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [row, column] = gridPlace(from);
    const next = this.#squares.find((_, at) => {
      const [nextRow, nextColumn] = gridPlace(at);
      return nextRow === row + step[0] && nextColumn === column + step[1];
    });
    if (!next) return;
    this.#setTabStop(next);
    next.focus();
  }
}

/**
 * A square's row and column in the whole grid.
 * @param {number} at Its index in a position's `board`.
 */
function gridPlace(at) {
  const [small, square] = [Math.floor(at / 9), at % 9];
  return [Math.floor(small / 3) * 3 + Math.floor(square / 3), (small % 3) * 3 + (square % 3)];
}

/** @param {string | undefined} letter @returns {Mark | null} */
function asMark(letter) {
  return letter === "X" || letter === "O" ? letter : null;
}

/**
 * Who has three in a row on a small board.
 * @param {string} board
 * @param {number} index
 */
function holderOf(board, index) {
  const rows = LINES.map((line) => line.map((at) => board[index * 9 + at]).join(""));
  return asMark(rows.find((row) => row === "XXX" || row === "OOO")?.[0]);
}

/** @param {HTMLElement} element @param {Mark | null} mark */
function showMark(element, mark) {
  if (asMark(element.dataset.mark) === mark) return;
  element.dataset.mark = mark ?? "";
  element.querySelector(":scope > .mark")?.remove();
  if (mark) element.append(markIcon(mark));
}

/** @param {string} className @param {string} stroke An SVG path in a box of 100 by 100. */
export function drawing(className, stroke) {
  const namespace = "http://www.w3.org/2000/svg";
  const path = document.createElementNS(namespace, "path");
  path.setAttribute("d", stroke);
  path.setAttribute("pathLength", "1");
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
