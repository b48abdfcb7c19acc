// The room that this tab is in, as a player or a spectator. It draws nothing.

import { isRefusal } from "./connection.js";
import { isGenerated, newRoomName, randomDigits, sameName } from "./protocol.js";
import { forgetSeat, holdSeat, isHeldElsewhere } from "./seats.js";

/** @import { Mark } from "./board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Join, Message, Rivalry, State } from "./protocol.js" */
/** @import { Seat } from "./seats.js" */

export class Table {
  /** @type {State | null} The latest. It stays when the room closes or the connection drops. */
  state = null;
  /** When `state` came, by `Date.now`, which goes on while a phone sleeps. */
  stateAt = 0;
  /** @type {Mark | null} Null for a spectator. */
  mark = null;
  /** @type {Seat | null} */
  seat = null;
  /** @type {Seat | null} A seat that was this tab's until another took it. */
  cededSeat = null;
  /** Whether the room that was asked for does not exist. */
  missing = false;
  /** @type {{square: string, game: number, ply: number} | null} Sent, and not in `state` yet. */
  pendingMove = null;
  /** @type {Rivalry | null} */
  rivalry = null;

  #connection;
  #onChange;
  /** Whether the server has this connection in the room. */
  #inside = false;
  /** @type {Promise<unknown>} */
  #lastErrand = Promise.resolve();

  /** @param {Connection} connection @param {() => void} onChange */
  constructor(connection, onChange) {
    this.#connection = connection;
    this.#onChange = onChange;
  }

  /** Whether `state` is current. */
  get isLive() {
    return this.#inside && this.#connection.online;
  }

  get isMyTurn() {
    return this.mark !== null && this.state?.turn === this.mark;
  }

  /** @param {string} room */
  isAt(room) {
    const here = this.state?.room ?? (this.seat ?? this.cededSeat)?.room;
    return Boolean(here && sameName(here, room));
  }

  /** Makes a seat this tab's. `restore` then returns to it. @param {Seat} seat */
  hold(seat) {
    this.seat = seat;
    this.cededSeat = null;
    holdSeat(seat);
  }

  /** Returns to the seat, if there is one. Each new connection begins with this. */
  restore() {
    return this.#errand(async () => {
      const { seat } = this;
      if (!seat || this.#inside) return;
      if (isHeldElsewhere(seat)) return this.#cede();
      try {
        await this.#connection.ask({ type: "resume", token: seat.token });
      } catch (error) {
        if (!isRefusal(error, "bad_token")) throw error;
        // A table that was still waiting does not outlast a long absence, so open it again.
        await (seat.join ? this.#join(seat.join) : this.#leave());
      }
      await this.#sendMove();
    });
  }

  /** Takes a seat, from outside any room. @param {Join} join */
  sit(join) {
    return this.#errand(() => this.#join(join));
  }

  /**
   * Follows a link to a room: sits down if a seat is free, and otherwise watches. A visitor who has
   * not seen that the room has a clock also watches, and can sit down from there.
   * @param {string} room
   * @param {{watch?: boolean, rulesSeen?: boolean}} how
   */
  visit(room, { watch = false, rulesSeen = false }) {
    return this.#errand(async () => {
      if (!this.isAt(room)) await this.#leave({ missing: this.missing });
      else if (this.seat || this.cededSeat || this.#inside || this.state?.status === "closed") {
        return;
      }

      const state = await this.#watch(room);
      const isFree = state ? state.status === "waiting" : !isGenerated(room);
      if (watch || !isFree || (state?.clock && !rulesSeen)) return;
      await this.#leave();
      try {
        await this.#join({ room, private: state?.private });
      } catch (error) {
        if (!isRefusal(error, "room_full")) throw error;
        await this.#watch(room);
      }
    });
  }

  leave() {
    return this.#errand(() => this.#leave());
  }

  /** A player keeps their seat while they look at other screens; a spectator leaves. */
  leaveUnlessSeated() {
    return this.#errand(async () => {
      if (!this.seat) await this.#leave();
    });
  }

  /** @param {string} square */
  async play(square) {
    if (!this.state || this.pendingMove) return;
    this.pendingMove = { square, game: this.state.game, ply: this.state.ply };
    this.#onChange();
    await this.#sendMove();
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "welcome") {
      this.#inside = false;
    } else if (message.type === "joined") {
      this.#inside = true;
      this.missing = false;
      this.mark = message.mark;
      if (this.seat) this.hold({ ...this.seat, room: message.room });
    } else if (message.type === "state" && this.#inside) {
      this.#accept(message);
    } else if (message.type === "error" && message.code === "replaced") {
      this.#cede();
    }
  }

  /** @param {State} state */
  #accept(state) {
    const before = this.state;
    this.state = state;
    this.stateAt = Date.now();
    const move = this.pendingMove;
    if (move?.game !== state.game || move.ply !== state.ply || !state.turn) this.pendingMove = null;

    if (state.status === "closed") {
      this.#inside = false;
      this.#dropSeat();
    } else if (this.seat?.join) {
      const { join } = this.seat;
      const again = isQuick(join) ? join : { ...join, room: state.room };
      this.hold({ ...this.seat, join: state.players.O ? null : again });
    }
    if (state.players.O && (!before?.players.O || (state.result && !before.result))) {
      this.#askRivalry(state.players.X.name, state.players.O.name);
    }
    this.#onChange();
  }

  /** @param {string} name @param {string} against */
  async #askRivalry(name, against) {
    const answer = await this.#connection.ask({ type: "rivalry", name, against }).catch(() => null);
    const players = this.state?.players;
    if (!answer || players?.X.name !== name || players.O?.name !== against) return;
    this.rivalry = answer.rivalry;
    this.#onChange();
  }

  /** A move names its position, so it is safe to send again after a reconnection. */
  async #sendMove() {
    if (!this.pendingMove) return;
    try {
      await this.#connection.ask({ type: "move", ...this.pendingMove });
    } catch (error) {
      if (isRefusal(error, "offline")) return;
      this.pendingMove = null;
      this.#onChange();
      throw error;
    }
  }

  /** The token is saved before it is sent, so a lost answer strands no seat. @param {Join} join */
  async #join(join) {
    const request = isQuick(join) ? await this.#avoidClocks(join) : join;
    const token = randomDigits(32);
    const room = this.seat?.room ?? request.room ?? null;
    this.#dropSeat();
    this.hold({ token, room, join: request });
    try {
      await this.#connection.ask({ type: "join", ...request, token });
    } catch (error) {
      if (!isRefusal(error, "offline")) await this.#leave();
      throw error;
    }
  }

  /**
   * A quick match accepts whatever clock the other player chose. When someone waits with one, this
   * picks a table by name instead.
   * @param {Join} join
   * @returns {Promise<Join>}
   */
  async #avoidClocks(join) {
    const { rooms } = await this.#connection.ask({ type: "rooms", after: "quick-" });
    const waiting = rooms.rooms.filter(
      ({ quick, status, variant }) => quick && status === "waiting" && variant === join.variant,
    );
    if (!waiting.some(({ clock }) => clock)) return join;
    return { ...join, room: waiting.find(({ clock }) => !clock)?.room ?? newRoomName() };
  }

  /** @param {string} room @returns {Promise<State | null>} Null if there is no such room. */
  async #watch(room) {
    try {
      return (await this.#connection.ask({ type: "watch", room })).state;
    } catch (error) {
      if (!isRefusal(error, "no_such_room")) throw error;
      await this.#leave({ missing: true });
      return null;
    }
  }

  async #leave({ missing = false } = {}) {
    const wasInside = this.isLive;
    this.#dropSeat();
    this.#clear();
    this.missing = missing;
    // The only refusals are that the room or the connection has just closed, which does as well.
    if (wasInside) await this.#connection.ask({ type: "leave" }).catch(() => {});
  }

  #cede() {
    const { seat } = this;
    this.#clear();
    this.cededSeat = seat;
    this.#onChange();
  }

  #dropSeat() {
    if (this.seat) forgetSeat(this.seat);
    this.seat = null;
  }

  #clear() {
    this.#inside = false;
    this.state = this.mark = this.seat = this.cededSeat = this.pendingMove = this.rivalry = null;
  }

  /**
   * Entering and leaving take several requests each, so they run one after another.
   * @param {() => Promise<void>} errand
   */
  #errand(errand) {
    const done = this.#lastErrand.then(errand).finally(this.#onChange);
    this.#lastErrand = done.catch(() => {}); // The caller hears of it through `done`.
    return done;
  }
}

/** @param {Join} join */
export function isQuick(join) {
  return !join.room && !join.private && !join.computer;
}
