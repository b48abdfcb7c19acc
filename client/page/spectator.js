// Watches a room by its name, on a connection of its own, so that the seat is not disturbed.

import { Connection, isRefusal } from "./connection.js";
import { Participant, endingOf } from "./participant.js";

/** @import { State } from "./protocol.js" */

const EAGER_MS = 200;

export class Spectator extends Participant {
  /** @type {string | null} */
  room = null;
  /** Whether the server has said that it has no such room. `state` may be how it last ended. */
  isMissing = false;
  /** Whether to look so often that the next match is seen from its first move. */
  isEager = false;
  #isLooking = false;
  #nextLook = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const connection = new Connection({
      onOnline: () => this.refresh(),
      onOffline: () => (this.isLive = false),
      onMessage: (message) => this.receive(message),
    });
    super(connection, onChange);
  }

  /** @param {string} room @param {string} name What other spectators see in the chat. */
  watch(room, name) {
    if (room !== this.room) this.stop();
    else if (name === this.connection.askedName) return;
    this.room = room;
    this.isLive = false;
    this.connection.open(name);
  }

  /** @override */
  wake() {
    super.wake();
    this.connection.wake();
  }

  stop() {
    clearTimeout(this.#nextLook);
    this.connection.close();
    this.clear();
    this.room = null;
    this.isMissing = false;
  }

  /** Looks for the room if it is missing, or if a new match may have taken its name. */
  async refresh() {
    const { room, connection } = this;
    if (!room || this.#isLooking || (this.isLive && !isDeserted(this.state))) return;
    this.#isLooking = true;
    try {
      if (this.isLive) await connection.ask({ type: "leave" });
      this.isLive = false;
      await connection.ask({ type: "watch", room });
    } catch (error) {
      if (isRefusal(error, "no_such_room", "bad_message")) this.#miss(room);
    }
    this.#isLooking = false;
    this.#lookAgainSoon();
    this.onChange();
  }

  #lookAgainSoon() {
    clearTimeout(this.#nextLook);
    if (!this.isEager || this.isLive || document.hidden) return;
    this.#nextLook = setTimeout(() => this.refresh(), EAGER_MS);
  }

  /** @override @param {State} state */
  accept(state) {
    if (this.state?.status === "closed") {
      this.state = null;
      this.lines = [];
    }
    this.isMissing = false;
    super.accept(state);
    this.#lookAgainSoon();
  }

  /** @param {string} room */
  #miss(room) {
    this.isMissing = true;
    if (this.state?.status === "closed") return;
    this.clear();
    Object.assign(this, endingOf(room));
  }
}

/**
 * Whether both players are away, so that a new match may take the name.
 * @param {State | null} state
 */
export function isDeserted(state) {
  return state?.players.O?.online === false && !state.players.X.online && !state.held;
}
