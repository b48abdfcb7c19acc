// A player's card beside a board, at a table and in a replay.

import { markIcon } from "./board.js";
import { make, setText } from "./dom.js";
import { countdown } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { State } from "./protocol.js" */

const URGENT_MS = 5000;

export class PlayerCard {
  element;
  #mark;
  #name = make("bdi", { class: "player-name" });
  #note = make("small", { class: "player-note" });
  #clock = make("span", { class: "clock", role: "timer" });

  /** @param {Mark} mark */
  constructor(mark) {
    this.#mark = mark;
    this.element = make(
      "div",
      { "class": `player ${mark}`, "role": "group", "aria-label": `Player ${mark}` },
      markIcon(mark),
      make("div", {}, this.#name, make("span", { class: "player-facts" }, this.#clock, this.#note)),
    );
  }

  /**
   * @param {object} player
   * @param {string} player.name
   * @param {string} [player.level] If it is the server's computer.
   * @param {boolean} player.toMove
   * @param {string} [player.note]
   * @param {string} [player.clock]
   * @param {boolean} [player.urgent] Whether the clock has nearly run out.
   */
  draw({ name, level, toMove, note = "", clock = "", urgent = false }) {
    setText(this.#name, level ? "Computer" : name);
    setText(this.#note, note || (level ?? ""));
    setText(this.#clock, clock);
    this.element.classList.toggle("to-move", toMove);
    this.#clock.classList.toggle("urgent", urgent);
  }

  /**
   * @param {State} state
   * @param {number} elapsed Milliseconds since it came.
   * @param {Mark | null} me
   */
  drawLive(state, elapsed, me) {
    const player = state.players[this.#mark];
    const toMove = state.turn === this.#mark && !state.held;
    const runs = toMove && !state.starting;
    const left = runs ? (state.clock_ms ?? 0) - elapsed : (state.clock ?? 0) * 1000;
    const hasClock = state.clock && state.turn && (runs || !player?.forfeit_ms);
    let note = this.#mark === me ? "you" : "";
    if (player && !player.online) note = state.status === "closed" ? note : "away";
    if (player?.forfeit_ms && state.status !== "closed") {
      note = `away ${countdown(player.forfeit_ms - elapsed)}`;
    }
    this.draw({
      name: player?.name ?? "Free seat",
      level: player?.level,
      toMove,
      note,
      clock: hasClock ? countdown(left) : "",
      urgent: runs && left < URGENT_MS,
    });
  }
}
