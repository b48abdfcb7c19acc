// How to play: Ultimate in five taps on a real board.

import { Board, placeOf, positionAfter } from "./board.js";
import { byId, setText } from "./dom.js";
import { say } from "./language.js";
import { go, links } from "./routes.js";
import { inBrowser } from "./storage.js";

/** A short game that X wins with the middle row. The later steps are moments of it. */
const GAME = (
  "CC TL,TL CC,CC TC,TC CC,CC TR,TR CC,CL BL,BL CL,CL BC,BC CL,CL BR,BR CR," +
  "CR TL,TL CR,CR TC,TC CR,CR TR"
).split(",");

/**
 * Each step's name in the sentences, how many of the game's moves are on its board, and whether
 * only the game's next move will do.
 */
const STEPS = [
  { name: "boards", after: 0 },
  { name: "sending", after: 2 },
  { name: "small", after: 4, isExact: true },
  { name: "closed", after: 6 },
  { name: "winning", after: 16, isExact: true },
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
      inBrowser.set("choices", { ...inBrowser.get("choices"), variant: "ultimate" });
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
    const { name } = STEPS[this.#at];
    const played = this.#played;
    this.#board.draw(this.#position, { playable: !played });
    setText(byId("learn-step"), say("learn.step", { step: this.#at + 1, all: STEPS.length }));
    setText(byId("learn-title"), say(`learn.${name}.title`));
    setText(
      byId("learn-text"),
      played
        ? say(`learn.${name}.outcome`, { place: placeOf(played.slice(-2)) })
        : this.#correction || say(`learn.${name}.task`),
    );
    setText(
      byId("learn-next"),
      this.#at + 1 === STEPS.length
        ? say("common.done")
        : played
          ? say("learn.next")
          : say("learn.skip"),
    );
    byId("learn-next").classList.toggle("primary", played !== null);
    return say("learn.title");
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
      this.#correction = say("learn.notThere");
    } else if (isExact && square !== GAME[after]) {
      this.#correction = say("learn.lookAgain");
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
