// A tab that takes part in a party. It draws nothing.

import { Refusal, isRefusal } from "./connection.js";
import { borrowName } from "./own_name.js";
import { nameKey, randomDigits, sameName } from "./protocol.js";
import { inBrowser, inTab } from "./storage.js";

/** @import { LastGame, Message, Party, Player } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */

/**
 * Why one is not asking for a game: by choice; since the server says so, after a game that one
 * was away from; since another tab has entered; or since the party is over, and its results have
 * not been seen.
 * @typedef {"chosen" | "idle" | "elsewhere" | "over"} Rest
 */

/**
 * Who one is in a party.
 * @typedef {object} Identity
 * @property {string} token
 * @property {string} [you] One's name there.
 * @property {boolean} [isHostsName] Whether that came from the host, and is not the tab's own.
 * @property {boolean} [isOut] Whether the token was refused when it was last tried.
 */

const BREAK_MS = 5000;
const ROOMS_KEPT = 20;
/** The server pairs nobody who has been silent for longer than this and five seconds. */
const HEARTBEAT_S = 10;

/**
 * A tab keeps its own, so that lending the phone to another player does not cost its owner's place.
 * @param {string} party
 * @returns {Identity | null}
 */
export function identityIn(party) {
  return inTab.get(entryOf(party)) ?? inBrowser.get(entryOf(party));
}

/** @param {string} party @param {Partial<Identity>} changes */
function amendIdentity(party, changes) {
  const identity = { token: randomDigits(32), ...identityIn(party), ...changes };
  const shared = inBrowser.get(entryOf(party)) ?? identity;
  inTab.set(entryOf(party), identity);
  if (shared.token === identity.token) inBrowser.set(entryOf(party), identity);
  return identity;
}

/** Notes that the person knows how a party's game ended. @param {string | null} room */
export function noteSeen(room) {
  if (room === null || seenRooms().includes(room)) return;
  inBrowser.set("seen", [room, ...seenRooms()].slice(0, ROOMS_KEPT));
}

/** @returns {string[]} The latest first. */
function seenRooms() {
  return inBrowser.get("seen") ?? [];
}

/** @param {string} party */
function entryOf(party) {
  return `party:${nameKey(party)}`;
}

/**
 * The loop around the seat: be ready, play the game that is given, take a break, and be ready
 * again. `join` starts it, `pause` and a refusal stop it, and `forget` ends it.
 */
export class Entrant {
  /** @type {{party: string, rest: Rest | null} | null} It outlasts a reload. */
  #plan = inTab.get("party");
  /** @type {Refusal | null} Why the party will not have this player. */
  refusal = null;
  /** When the break after a game ends, by `Date.now`. */
  nextAt = 0;
  /** @type {(party: string) => void} The party is then forgotten. */
  onNameTaken = () => {};
  #seat;
  /** Whether the server has been told so, on this connection. */
  #isReady = false;
  /** Whether this connection has entered, and so is told what becomes of the player. */
  #hasEntered = false;
  /** @type {Party | null} The last that the connection heard. An unasked error is about it. */
  #heard = null;
  /** The last party that was seen to have started. */
  #started = "";

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  get party() {
    return this.#plan?.party ?? null;
  }

  get rest() {
    return this.#plan?.rest ?? null;
  }

  /** Whether a game will come by itself. */
  get isWaiting() {
    return this.party !== null && !this.rest && !this.refusal;
  }

  /** Whether one is in a party that is known to have started, and is not over. */
  get isUnderWay() {
    return this.isIn(this.#started) && this.rest !== "over" && !this.refusal;
  }

  /** A feed may hear of the start first, or alone. @param {Party} news */
  noteStatus({ party, status }) {
    if (status !== "gathering") this.#started = party;
  }

  /** @returns {LastGame | null} */
  get lastGame() {
    return this.#heard?.last_game ?? null;
  }

  /** The last game, if no tab has shown how it ended. */
  get missedGame() {
    const game = this.lastGame;
    return game && !seenRooms().includes(game.room) ? game : null;
  }

  /** @param {string} party */
  isIn(party) {
    return this.party !== null && sameName(this.party, party);
  }

  /** Asks for games, now and after each one. @param {string} party */
  join(party) {
    this.refusal = null;
    this.nextAt = 0;
    this.#isReady = false;
    this.#setPlan({ party, rest: null });
  }

  /**
   * Takes over the place that the host's code stands for.
   * @param {string} party
   * @param {string} code
   */
  async takeOver(party, code) {
    const [former, token] = [identityIn(party), randomDigits(32)];
    inTab.set(entryOf(party), { token });
    try {
      await this.#seat.connection.ask({ type: "enter", party, token, code });
    } catch (error) {
      inTab.set(entryOf(party), former);
      throw error;
    }
    inBrowser.set(entryOf(party), amendIdentity(party, { isHostsName: true }));
    this.join(party);
  }

  /**
   * Joins the party that the host has opened after one's own, under the name that one had there.
   * @param {string} last
   * @param {string} next
   */
  moveOn(last, next) {
    const { you, isOut, isHostsName } = identityIn(last) ?? {};
    const isBusy = this.#seat.ticket || (this.isWaiting && !this.isIn(last));
    if (!you || isOut || isBusy || identityIn(next) || this.isIn(next)) return;
    if (isHostsName) borrowName(this.#seat.connection, you);
    this.join(next);
  }

  /** Enters only to hear how one stands. `update` then takes the readiness back. */
  lookIn() {
    if (this.party === null || this.#seat.ticket || this.rest === "elsewhere") return;
    if (this.#hasEntered || !identityIn(this.party)?.you) return;
    this.#isReady = true;
    this.#enter(this.party);
  }

  /** @param {Rest} rest */
  pause(rest) {
    if (this.#plan) this.#setPlan({ ...this.#plan, rest });
  }

  forget() {
    this.refusal = null;
    this.#setPlan(null);
  }

  /** The tab that is shown is the one that plays. */
  wake() {
    if (this.party !== null && this.rest === "elsewhere") this.join(this.party);
  }

  /**
   * @param {Player | null} me In the last state of a game.
   * @param {boolean} wasMissed Whether it ended while the tab was away. That needs no break.
   */
  noteEnd(me, wasMissed) {
    this.nextAt = wasMissed ? 0 : Date.now() + BREAK_MS;
    setTimeout(this.#seat.onChange, BREAK_MS + 10);
    if (me?.rests) this.pause("idle");
  }

  /** Tells the server whether this player is ready, if that has changed. Call it often. */
  update() {
    const { party } = this;
    const { ticket, connection } = this.#seat;
    if (!connection.online) this.#isReady = this.#hasEntered = false;
    if (party === null || ticket || !connection.online) return;
    const isReady = this.isWaiting && !document.hidden && Date.now() >= this.nextAt;
    if (isReady === this.#isReady) return;
    if (isReady && connection.heartbeat > HEARTBEAT_S) return connection.promise(HEARTBEAT_S);
    this.#isReady = isReady;
    // `leave` would rest too, but it would lose a game that had just been given.
    if (isReady) this.#enter(party);
    else connection.ask({ type: "presence", here: false }).catch(() => {});
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "joined") {
      this.#isReady = false;
      if (!message.party) this.pause("chosen");
      else if (!this.isIn(message.party)) this.#setPlan({ party: message.party, rest: null });
    } else if (message.type === "party") {
      this.#hear(message);
    } else if (message.type === "error" && message.code === "replaced") {
      this.pause("elsewhere");
    } else if (message.type === "error" && message.unasked && this.#heard) {
      this.#onRefusal(this.#heard.party, new Refusal(message));
    }
  }

  /** @param {Party} news */
  #hear(news) {
    const { party, you, status, next } = news;
    this.#heard = news;
    this.noteStatus(news);
    this.#hasEntered = you !== undefined;
    if (you) {
      const { you: before, isHostsName } = identityIn(party) ?? {};
      const isOwn = you === this.#seat.connection.name;
      amendIdentity(party, {
        you,
        isOut: false,
        isHostsName: !isOwn && (isHostsName || you !== before),
      });
    }
    if (status === "over" && this.isIn(party)) this.pause("over");
    if (next) this.moveOn(party, next);
    queueMicrotask(this.#seat.onChange);
  }

  /** @param {string} party */
  async #enter(party) {
    const { token } = amendIdentity(party, {});
    try {
      await this.#seat.connection.ask({ type: "enter", party, token });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#onRefusal(party, error);
    }
  }

  /** @param {string} party @param {Refusal} refusal Of `enter`, or unasked. */
  #onRefusal(party, refusal) {
    if (refusal.code === "bad_token") amendIdentity(party, { isOut: true });
    if (!this.isIn(party)) return;
    this.#isReady = false;
    if (isRefusal(refusal, "name_taken", "no_such_party", "party_over", "bad_message")) {
      this.forget();
      if (refusal.code === "name_taken") this.onNameTaken(party);
    } else if (!isRefusal(refusal, "offline", "already_in_room")) {
      this.refusal = refusal;
      this.#setPlan({ party, rest: null }); // After a reload, `enter` is refused again.
    }
  }

  /** @param {{party: string, rest: Rest | null} | null} plan */
  #setPlan(plan) {
    this.#plan = plan;
    inTab.set("party", plan);
    queueMicrotask(this.#seat.onChange);
  }
}
