// How to play: Ultimate in five taps on a real board.

import { Board, placeOf, positionAfter } from "./board.js";
import { byId, setText } from "./dom.js";
import { go, links } from "./routes.js";
import { inBrowser } from "./storage.js";

/** A short game that X wins with the middle row. The later steps are moments of it. */
const GAME = (
  "CC TL,TL CC,CC TC,TC CC,CC TR,TR CC,CL BL,BL CL,CL BC,BC CL,CL BR,BR CR," +
  "CR TL,TL CR,CR TC,TC CR,CR TR"
).split(",");

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {number} after How many of the game's moves are on the board.
 * @property {string} task
 * @property {boolean} [isExact] Whether only the game's next move will do.
 * @property {(place: string) => string} outcome Given where in its board the square is.
 */

/** @type {Step[]} */
const STEPS = [
  {
    title: "Nine small boards",
    after: 0,
    task: "You are X, and the first move may go anywhere. Tap any square.",
    outcome: (place) => `You took a ${place} square, so O must play in the ${place} board.`,
  },
  {
    title: "A move sends the other player",
    after: 2,
    task: "O took a centre square, which sends you to the centre board. Play there.",
    outcome: (place) => `Good. That was a ${place} square, so it sends O to the ${place} board.`,
  },
  {
    title: "Win a small board",
    after: 4,
    task: "Three in a row wins a small board. Finish your row in the centre board.",
    isExact: true,
    outcome: () => "That board is yours. A board that is won or full is closed.",
  },
  {
    title: "Sent to a closed board",
    after: 6,
    task: "O has sent you to the centre board, but it is closed. So play in any open board.",
    outcome: () => "A free choice is strong, so try not to give your opponent one.",
  },
  {
    title: "Win the game",
    after: 16,
    task: "Three boards in a row win the game. You have two. Win the third.",
    isExact: true,
    outcome: () => "You win! That is all there is to it.",
  },
];

export class Tutorial {
  #board = new Board((square) => this.#pick(square));
  #onChange;
  #at = 0;
  /** @type {string | null} The move that did the step's task. */
  #played = null;
  #correction = "";

  /** @param {() => void} onChange @param {() => string} wayBack The link that "Done" follows. */
  constructor(onChange, wayBack) {
    this.#onChange = onChange;
    byId("learn-board").append(this.#board.element);
    byId("learn-next").onclick = () => {
      if (this.#at + 1 < STEPS.length) return this.#turnTo(this.#at + 1);
      inBrowser.set("knows-ultimate", true);
      go(wayBack() || links.lobby);
    };
  }

  section() {
    return "learn";
  }

  hide() {
    this.#at = 0;
    this.#played = null;
    this.#correction = "";
  }

  draw() {
    const { title, task, outcome } = STEPS[this.#at];
    const played = this.#played;
    this.#board.draw(this.#position, { playable: !played });
    setText(byId("learn-step"), `How to play Ultimate · ${this.#at + 1} of ${STEPS.length}`);
    setText(byId("learn-title"), title);
    setText(
      byId("learn-text"),
      played ? outcome(placeOf(played.slice(-2))) : this.#correction || task,
    );
    setText(byId("learn-next"), this.#at + 1 === STEPS.length ? "Done" : played ? "Next" : "Skip");
    byId("learn-next").classList.toggle("primary", played !== null);
    return "How to play";
  }

  get #position() {
    const moves = [
      ...GAME.slice(0, STEPS[this.#at].after),
      ...(this.#played ? [this.#played] : []),
    ];
    const result = { winner: /** @type {const} */ ("X"), line: ["CL", "CC", "CR"] };
    // One move more than is shown keeps the game from being over before its time.
    const whole = moves.length < GAME.length ? [...moves, ""] : moves;
    return positionAfter({ boards: 9, first: "X", moves: whole, result }, moves.length);
  }

  /** @param {string} square */
  #pick(square) {
    if (this.#played) return;
    const { after, isExact } = STEPS[this.#at];
    if (!this.#position.legal.includes(square)) {
      this.#correction = "Not there. Take an empty square in a board that has a frame.";
    } else if (isExact && square !== GAME[after]) {
      this.#correction = "That is allowed, but another square makes three in a row. Look again.";
    } else {
      this.#played = square;
    }
    this.#onChange();
  }

  /** @param {number} at */
  #turnTo(at) {
    this.hide();
    this.#at = at;
    this.#onChange();
  }
}
