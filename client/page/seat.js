// The one owner of this tab's seat. It outlives every screen, and only `leave` gives the seat up.
//
//   no ticket, no state    none        `sit` or `take` leads on
//   ticket, not live       returning   `restore` tries on each connection, and on being shown
//   ticket, live           seated      waiting, playing, or between games
//   no ticket, a state     ended       the match's last state, until it has been seen

import { isRefusal } from "./connection.js";
import { say } from "./language.js";
import { Participant, rememberEnding } from "./participant.js";
import { Entrant, noteSeen } from "./entrant.js";
import { isQuick, isWaiting, randomDigits, rulesOf, sameName } from "./protocol.js";
import { gameOf, saveGame } from "./saved_games.js";
import { inTab } from "./storage.js";
import * as tickets from "./tickets.js";

/** @import { Mark } from "./board.js" */
/** @import { Hint, Join, Message, State } from "./protocol.js" */
/** @import { Ticket } from "./tickets.js" */

export class Seat extends Participant {
  /** @type {Ticket | null} */
  ticket = null;
  /** @type {{square: string, game: number, ply: number} | null} Sent, and not in `state` yet. */
  pendingMove = null;
  /** @type {string | undefined} As in the ticket, and kept when the match ends. */
  party;
  /** @type {Hint | null} The computer's advice for the present position. */
  hint = null;
  /** Asks a party for seats. @type {Entrant} */
  entrant = new Entrant(this);
  /** Called when there is a new game to play. */
  onGame = () => {};
  /** @type {(text: string) => void} Called when the seat is not as it was left. */
  onNews = () => {};

  /** @type {string[]} Earlier rooms of a quick match that had to be sought again. */
  #formerRooms = [];
  /** Whether no state has come since the connection entered the room. */
  #isFresh = false;
  /** @type {Promise<unknown>} The last task of the queue. */
  #queue = Promise.resolve();

  get room() {
    return this.ticket?.room ?? this.state?.room ?? null;
  }

  /** The name under which the seat plays. It may have been taken in another tab. */
  get name() {
    return (this.ticket && this.mark && this.state?.players[this.mark]?.name) ?? null;
  }

  /** Settles when whatever it is doing now is done. */
  get idle() {
    return this.#queue;
  }

  get isMyTurn() {
    return this.mark !== null && this.state?.turn === this.mark && !this.state.held;
  }

  /** @param {string} room */
  isAt(room) {
    return [this.room ?? "", ...this.#formerRooms].some((each) => sameName(each, room));
  }

  /** Takes a new seat. The present one, if any, is given up. @param {Join} join */
  sit(join) {
    return this.#enqueue(async () => {
      await this.#leave();
      // The token is saved before it is sent, so a lost answer strands no seat.
      const ticket = this.#setTicket({ token: randomDigits(32), room: join.room ?? null, join });
      await this.#join(ticket, join);
    });
  }

  /** Makes a saved seat this tab's. The present one, if any, is given up. @param {Ticket} ticket */
  take(ticket) {
    this.#enqueue(async () => {
      await this.#leave();
      this.#setTicket(ticket);
    });
    return this.restore();
  }

  /** Returns to the seat, if there is one. */
  restore() {
    return this.#enqueue(async () => {
      await this.#sendLeave();
      const { ticket } = this;
      if (!ticket || this.isLive) return;
      if (tickets.isClaimedElsewhere(ticket)) return this.clear();
      // To resume would tell a friend who waits that the maker is back, and nobody is looking.
      if (ticket.join && document.hidden) return;
      try {
        await this.connection.ask({ type: "resume", token: ticket.token });
        await this.#sendMove();
        await this.#bringName();
      } catch (error) {
        if (!isRefusal(error, "bad_token")) throw error;
        // A table that only waits does not outlast a long absence, so open it again.
        if (ticket.join && !tickets.isForgotten(ticket)) return this.#join(ticket, ticket.join);
        if (this.state && !ticket.party) this.onNews(say("seat.endedMeanwhile"));
        tickets.forgetTicket(ticket);
        this.clear();
      }
    });
  }

  leave() {
    return this.#enqueue(() => this.#leave());
  }

  /** While its maker looks at another app, a table that waits is held for them. */
  async followVisibility() {
    if (!this.isLive) return this.restore();
    if (this.ticket?.join) await this.connection.ask({ type: "presence", here: !document.hidden });
  }

  /** @param {boolean} wanted False takes the offer back. */
  async offerRematch(wanted) {
    if (this.state?.status !== "over") return;
    await this.connection.ask(wanted ? { type: "again", answer: true } : { type: "withdraw" });
  }

  /** @param {string} square */
  async play(square) {
    if (!this.state || this.pendingMove) return;
    this.pendingMove = { square, game: this.state.game, ply: this.state.ply };
    this.onChange();
    await this.#sendMove();
  }

  async askHint() {
    const { state } = this;
    const { hint } = await this.connection.ask({ type: "hint" });
    if (this.state?.board === state?.board) this.hint = hint;
    this.onChange();
  }

  /** @override @param {Message} message */
  receive(message) {
    if (message.type === "joined" && message.token === inTab.get("leaving")) return;
    this.entrant.receive(message);
    if (message.type === "joined" && message.token) {
      const { token, room, party } = message;
      this.#isFresh = true;
      if (party && room !== this.room) this.clear(); // A party gives out seats unasked.
      if (this.room && this.room !== room) this.#formerRooms.push(this.room);
      this.#setTicket({ join: null, ...this.ticket, token, room, party });
    } else if (message.type === "error" && message.code === "replaced") {
      this.clear();
      this.onChange();
    }
    super.receive(message);
  }

  /** @override @param {State} state */
  accept(state) {
    const { ticket, pendingMove: move, state: before } = this;
    if (ticket?.join && state.status === "closed" && !state.players.O) {
      // It ran out while its maker was away, and nobody had come. `restore` opens it again.
      tickets.forgetTicket(ticket);
      this.#setTicket({ ...ticket, token: randomDigits(32) });
      this.isLive = false;
      return;
    }
    const isNewGame = this.#isNewGame(state);
    if (move?.game !== state.game || move.ply !== state.ply || !state.turn) this.pendingMove = null;
    if (state.board !== before?.board || state.result) this.hint = null;
    super.accept(state);
    if (ticket) keepGame(state, this.mark, ticket);
    if (ticket) this.#updateTicket(ticket, state);
    this.#isFresh = false;
    if (isNewGame) this.onGame();
  }

  /** Whether a game is in play that the person may not know of yet. @param {State} state */
  #isNewGame(state) {
    if (state.status !== "playing" || isWaiting(state)) return false;
    if (this.state) return isWaiting(this.state) || this.state.game !== state.game;
    return Boolean(this.party || this.ticket?.join);
  }

  /** @param {Ticket} ticket @param {State} state */
  #updateTicket(ticket, state) {
    if (state.status === "closed") {
      tickets.forgetTicket(ticket);
      this.ticket = null;
      const me = this.mark && state.players[this.mark];
      if (ticket.party) this.entrant.noteEnd(me, this.#isFresh);
    } else if (ticket.join && !(this.mark === "X" && isWaiting(state))) {
      this.#setTicket({ ...ticket, join: null });
    } else if (ticket.join && !isQuick(ticket.join)) {
      this.#setTicket({ ...ticket, join: { ...rulesOf(state), room: state.room } });
    }
  }

  /** Lets go of the match in this tab. The server keeps the seat. @override */
  clear() {
    super.clear();
    this.ticket = this.pendingMove = this.hint = null;
    this.party = undefined;
    this.#formerRooms = [];
  }

  /** @param {Ticket} ticket */
  #setTicket(ticket) {
    this.ticket = ticket;
    this.party = ticket.party;
    tickets.claimTicket(ticket);
    return ticket;
  }

  /**
   * There is no clock unless the person chose one, so a quick match never has any.
   * @param {Ticket} ticket
   * @param {Join} join
   */
  async #join(ticket, join) {
    try {
      await this.connection.ask({ type: "join", clock: 0, ...join, token: ticket.token });
    } catch (error) {
      if (!isRefusal(error, "offline")) {
        tickets.forgetTicket(ticket);
        if (!this.party) this.clear(); // A party's game may have come first.
      }
      throw error;
    }
    if (document.hidden) await this.connection.ask({ type: "presence", here: false });
  }

  /** A seat keeps the name that it began with. One that still waits can take this tab's. */
  async #bringName() {
    const { name, askedName } = this.connection;
    if (this.name === null || this.name === name || this.party) return;
    if (!this.state?.players.O) await this.connection.ask({ type: "rename", name: askedName });
    else this.onNews(say("seat.keepsName", { name: this.name }));
  }

  /** A move names its position, so it is safe to send again after a reconnection. */
  async #sendMove() {
    if (!this.pendingMove) return;
    try {
      await this.connection.ask({ type: "move", ...this.pendingMove });
    } catch (error) {
      if (isRefusal(error, "offline")) return;
      this.pendingMove = null;
      this.onChange();
      throw error;
    }
  }

  async #leave() {
    const { ticket, mark, isLive } = this;
    this.clear();
    if (!ticket) return;
    if (ticket.party) {
      this.entrant.pause("chosen");
      noteSeen(ticket.room);
    }
    tickets.forgetTicket(ticket);
    inTab.set("leaving", ticket.token);
    const last = await this.#sendLeave(isLive).catch(() => null); // `restore` tries again.
    if (!last) return;
    keepGame(last, mark, ticket);
    rememberEnding(last, mark);
  }

  /**
   * Tells the server of a seat that was given up, however long that takes to get through.
   * @returns {Promise<State | null>} How its match ended.
   */
  async #sendLeave(isInside = false) {
    const token = inTab.get("leaving");
    if (!token) return null;
    let last = null;
    try {
      if (!isInside) await this.connection.ask({ type: "resume", token });
      last = (await this.connection.ask({ type: "leave" })).state;
    } catch (error) {
      if (isRefusal(error, "offline")) throw error; // Any other refusal says that it is gone.
    }
    inTab.remove("leaving");
    return last;
  }

  /**
   * Entering and leaving take several requests each, so they run one after another.
   * @param {() => Promise<void>} task
   */
  #enqueue(task) {
    const done = this.#queue.then(task).finally(this.onChange);
    this.#queue = done.catch(() => {}); // The caller hears of it through `done`.
    return done;
  }
}

/**
 * Keeps a finished game in the browser.
 * @param {State} state
 * @param {Mark | null} mark
 * @param {Ticket} ticket
 */
function keepGame(state, mark, { token, party }) {
  const game = gameOf(state, mark);
  const key = `${token.slice(0, 8)} ${state.game}`;
  const { private: isPrivate, unrated } = state;
  if (game?.moves.length) saveGame({ ...game, key, private: isPrivate, unrated, party });
}
