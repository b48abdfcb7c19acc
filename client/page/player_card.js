// A player's card beside a board, at a table and in a replay.

import { markIcon } from "./board.js";
import { make, setText } from "./dom.js";
import { say } from "./language.js";
import { countdown, levelName } from "./words.js";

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
      { "class": `player ${mark}`, "role": "group", "aria-label": say("table.player", { mark }) },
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
    setText(this.#name, level ? say("common.computer") : name);
    setText(this.#note, note || (level ? levelName(level) : ""));
    setText(this.#clock, clock);
    this.element.classList.toggle("to-move", toMove);
    this.#clock.classList.toggle("urgent", urgent);
  }

  /**
   * @param {State} state
   * @param {number | null} elapsed Milliseconds since it came. Null with no connection, since the
   *   server's clocks may be running or may have stopped with it.
   * @param {Mark | null} me
   */
  drawLive(state, elapsed, me) {
    const player = state.players[this.#mark];
    const toMove = state.turn === this.#mark && !state.held;
    const runs = toMove && !state.starting;
    const left = runs ? (state.clock_ms ?? 0) - (elapsed ?? 0) : (state.clock ?? 0) * 1000;
    const hasClock = state.clock && state.turn && (runs || !player?.forfeit_ms);
    let note = this.#mark === me ? say("common.you") : "";
    if (player && !player.online) note = state.status === "closed" ? note : say("common.away");
    if (player?.forfeit_ms && state.status !== "closed" && elapsed !== null) {
      note = say("table.awayFor", { time: countdown(player.forfeit_ms - elapsed) });
    }
    const time = runs && elapsed === null ? "–:––" : countdown(left);
    this.draw({
      name: player?.name ?? say("table.freeSeat"),
      level: player?.level,
      toMove,
      note,
      clock: hasClock ? time : "",
      urgent: runs && elapsed !== null && left < URGENT_MS,
    });
  }
}
