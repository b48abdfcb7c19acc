// The screen that steps through a finished game.

import { Board, opponent, placeOf, positionAfter } from "./board.js";
import { byId, fitLine, make, setText } from "./dom.js";
import { drawNotice } from "./notices.js";
import { PlayerCard } from "./player_card.js";
import { boardsIn, localTime, playerName, resultText, variantName } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { GameRecord } from "./protocol.js" */
/** @import { Route } from "./routes.js" */

const AUTOPLAY_STEP_MS = 900;

export class Replay {
  #board = new Board();
  #cards = { X: new PlayerCard("X"), O: new PlayerCard("O") };
  #slider = byId("replay-slider", HTMLInputElement);
  /** @type {GameRecord | null} */
  #game = null;
  /** How many moves are on the board. */
  #count = 0;
  #autoplay = 0;

  /** The address's game, once the server has answered for it. @type {string | null} */
  #asked = null;
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    byId("replay-board").append(this.#board.element);
    byId("replay-players").append(
      this.#cards.X.element,
      make("small", {}, "vs"),
      this.#cards.O.element,
    );
    const steps = {
      start: () => this.#seek(0),
      back: () => this.#seek(this.#count - 1),
      next: () => this.#seek(this.#count + 1),
      end: () => this.#seek(Infinity),
    };
    for (const [name, step] of Object.entries(steps)) byId(`replay-${name}`).onclick = step;
    byId("replay-auto").onclick = () => (this.#autoplay ? this.pause() : this.#play());
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);

    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      Home: steps.start,
      ArrowLeft: steps.back,
      ArrowRight: steps.next,
      End: steps.end,
    };
    addEventListener("keydown", (event) => {
      const step = keys[event.key];
      if (!step || byId("replay").hidden || event.altKey || event.metaKey) return;
      event.preventDefault();
      step();
    });
  }

  /** @param {Route} route */
  section({ subject }) {
    return subject !== this.#asked ? "loading" : this.#game ? "replay" : "notice";
  }

  /** @param {Route} route */
  draw({ subject }) {
    this.#show(this.#count);
    const isMissing = subject === this.#asked && !this.#game;
    return isMissing ? drawNotice("No such game", "This server has no such game.") : "Replay";
  }

  hide() {
    this.pause();
  }

  /** @param {Route} route */
  async load({ subject }) {
    if (subject === this.#asked && this.#game) return;
    const id = Number(subject);
    const isValid = Number.isSafeInteger(id) && id > 0;
    const answer = isValid ? await this.#connection.ask({ type: "history", id }) : null;
    const game = answer?.history.games[0] ?? null;
    this.#game = game;
    this.#asked = subject;
    if (!game) return;
    this.#slider.max = String(game.moves.length);
    setText(byId("replay-facts"), `${variantName(game.variant)} · ${localTime(game.ended)}`);
    byId("replay-moves").replaceChildren(
      ...game.moves.map((move, at) => {
        const button = make(
          "button",
          { type: "button", tabindex: "-1", class: moverOf(game, at) },
          move,
        );
        button.onclick = () => this.#seek(at + 1);
        return make("li", {}, button);
      }),
    );
    this.#seek(Infinity);
  }

  pause() {
    clearInterval(this.#autoplay);
    this.#autoplay = 0;
    setText(byId("replay-auto"), "Play");
  }

  #play() {
    const length = this.#game?.moves.length ?? 0;
    if (this.#count === length) this.#show(0);
    setText(byId("replay-auto"), "Pause");
    this.#autoplay = setInterval(() => {
      this.#show(this.#count + 1);
      if (this.#count === length) this.pause();
    }, AUTOPLAY_STEP_MS);
  }

  /** @param {number} count */
  #seek(count) {
    this.pause();
    this.#show(count);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const game = this.#game;
    if (!game) return;
    const count = Math.max(0, Math.min(wanted, game.moves.length));
    const position = positionAfter({ ...game, boards: boardsIn(game.variant) }, count);
    const { headline, detail } = position.result
      ? resultText(game.result, game.variant, game.players)
      : moveText(game, count);
    this.#count = this.#slider.valueAsNumber = count;
    this.#board.draw(position);
    this.#cards.X.draw({ name: game.players.X, toMove: position.turn === "X" });
    this.#cards.O.draw({ name: game.players.O, toMove: position.turn === "O" });
    fitLine(byId("replay-headline"), headline, Object.values(game.players));
    fitLine(byId("replay-detail"), detail, Object.values(game.players));
    byId("replay-moves")
      .querySelectorAll("button")
      .forEach((button, at) => button.setAttribute("aria-current", String(at === count - 1)));
  }
}

/** @param {GameRecord} game @param {number} ply */
function moverOf(game, ply) {
  return ply % 2 === 0 ? game.first : opponent(game.first);
}

/** @param {GameRecord} game @param {number} count */
function moveText(game, count) {
  if (count === 0) {
    return { headline: "The start", detail: `${playerName(game.players[game.first])} opens.` };
  }
  return {
    headline: `Move ${count} of ${game.moves.length}`,
    detail: `${moverOf(game, count - 1)} played ${placeOf(game.moves[count - 1])}.`,
  };
}
