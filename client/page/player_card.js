// A player's card beside a board, at a table and in a replay.

import { markIcon } from "./board.js";
import { make, setText } from "./dom.js";

/** @import { Mark } from "./board.js" */

export class PlayerCard {
  element;
  #name = make("bdi", { class: "player-name" });
  #note = make("small", { class: "player-note" });
  #clock = make("span", { class: "clock", role: "timer" });

  /** @param {Mark} mark */
  constructor(mark) {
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
   * @param {boolean} player.toMove
   * @param {string} [player.note]
   * @param {string} [player.clock]
   * @param {boolean} [player.urgent] Whether the clock has nearly run out.
   */
  draw({ name, toMove, note = "", clock = "", urgent = false }) {
    setText(this.#name, name);
    setText(this.#note, note);
    setText(this.#clock, clock);
    this.element.classList.toggle("to-move", toMove);
    this.#clock.classList.toggle("urgent", urgent);
  }
}
