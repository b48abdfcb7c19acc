// What a tab knows of a party. An `Entrant` takes part in one, and a `Feed` follows one. Neither
// draws anything.

import { Connection, Refusal, isRefusal } from "./connection.js";
import { nameKey, randomDigits, sameName } from "./protocol.js";
import { inBrowser, inTab } from "./storage.js";

/** @import { Message, Party, Player } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */

/**
 * Why one is not asking for a game: by choice; since the server says so, after a game that one
 * was away from; since another tab has entered; or since the party is over, and its results have
 * not been seen.
 * @typedef {"chosen" | "idle" | "elsewhere" | "over"} Rest
 */

const BREAK_MS = 5000;
const POLL_MS = 10_000;

/** The host's secret, if this browser has it. @param {string} party @returns {string | null} */
export function hostKey(party) {
  return inBrowser.get(`host:${nameKey(party)}`);
}

/** @param {string} party @param {string | null} key */
export function saveHostKey(party, key) {
  inBrowser.set(`host:${nameKey(party)}`, key);
}

/**
 * Who this browser is in a party.
 * @param {string} party
 * @returns {{token: string, you?: string} | null}
 */
export function identityIn(party) {
  return inBrowser.get(`party:${nameKey(party)}`);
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
  /** The party that the connection last heard of, which an unasked error is about. */
  #heardOf = "";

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

  /** @param {Rest} rest */
  pause(rest) {
    if (this.#plan) this.#setPlan({ ...this.#plan, rest });
  }

  forget() {
    this.#setPlan(null);
  }

  /** The tab that is shown is the one that plays. */
  wake() {
    if (this.party !== null && this.rest === "elsewhere") this.join(this.party);
  }

  /** @param {Player | null} me In the last state of a game. */
  noteEnd(me) {
    this.nextAt = Date.now() + BREAK_MS;
    setTimeout(this.#seat.onChange, BREAK_MS + 10);
    if (me?.rests) this.pause("idle");
  }

  /** Tells the server whether this player is ready, if that has changed. Call it often. */
  update() {
    const { party } = this;
    const { ticket, connection } = this.#seat;
    if (!connection.online) this.#isReady = false;
    if (party === null || ticket || !connection.online) return;
    const isReady = this.isWaiting && !document.hidden && Date.now() >= this.nextAt;
    if (isReady === this.#isReady) return;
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
      this.#heardOf = message.party;
      if (!this.isIn(message.party)) return;
      const identity = { ...identityIn(message.party), you: message.you };
      if (message.you) inBrowser.set(`party:${nameKey(message.party)}`, identity);
      if (message.status === "over") this.pause("over");
    } else if (message.type === "error" && message.code === "replaced") {
      this.pause("elsewhere");
    } else if (message.type === "error" && message.unasked && this.isIn(this.#heardOf)) {
      this.#onRefusal(this.#heardOf, new Refusal(message));
    }
  }

  /** @param {string} party */
  async #enter(party) {
    const identity = identityIn(party) ?? { token: randomDigits(32) };
    inBrowser.set(`party:${nameKey(party)}`, identity);
    try {
      await this.#seat.connection.ask({ type: "enter", party, token: identity.token });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.isIn(party)) this.#onRefusal(party, error);
    }
  }

  /** @param {string} party @param {Refusal} refusal Of `enter`, or unasked. */
  #onRefusal(party, refusal) {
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

/** Follows a party on a connection of its own, since one that is in a room gets no news. */
export class Feed {
  /** @type {Party | null} */
  state = null;
  /** When `state` came, by `Date.now`. */
  stateAt = 0;
  isMissing = false;
  /** @type {string | null} */
  #party = null;
  #isQuiet = false;
  #isStopped = false;
  #askedAt = 0;
  #onChange;
  #connection = new Connection({
    onOnline: () => this.#follow(),
    onOffline: () => this.#stopTime(),
    onMessage: (message) => this.#receive(message),
  });

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get msLeft() {
    const runs = this.state?.status === "running" && !this.#isStopped;
    return (this.state?.left_ms ?? 0) - (runs ? Date.now() - this.stateAt : 0);
  }

  /**
   * @param {string} party
   * @param {boolean} [isQuiet] Whether a look now and then will do. A phone that plays needs no
   * other boards.
   */
  follow(party, isQuiet = false) {
    const hasChanged = isQuiet !== this.#isQuiet;
    this.#isQuiet = isQuiet;
    if (party !== this.#party) {
      this.stop();
      this.#party = party;
      this.#connection.open("Guest");
    } else if (hasChanged || (isQuiet && Date.now() - this.#askedAt > POLL_MS)) {
      this.#follow();
    }
  }

  stop() {
    this.#connection.close();
    this.state = this.#party = null;
    this.isMissing = false;
  }

  /** @param {"start" | "end" | "remove"} action @param {string} [name] */
  async steer(action, name) {
    const party = this.#party ?? "";
    try {
      await this.#connection.ask({ type: "steer", party, key: hostKey(party), action, name });
    } catch (error) {
      if (this.#party !== null) throw error; // Else the host's own game has taken the screen.
    }
  }

  /** The party's time does not pass while the server is down. */
  #stopTime() {
    if (this.state) this.state = { ...this.state, left_ms: this.msLeft };
    this.#isStopped = true;
  }

  async #follow() {
    this.#askedAt = Date.now();
    try {
      await this.#connection.ask({ type: "follow", party: this.#party });
      if (this.#isQuiet) await this.#connection.ask({ type: "leave" });
    } catch (error) {
      this.isMissing = isRefusal(error, "no_such_party", "bad_message");
      this.#onChange();
    }
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "party") {
      this.state = message;
      this.stateAt = Date.now();
      this.#isStopped = false;
      this.#onChange();
    } else if (message.type === "error" && message.code === "no_such_party") {
      this.isMissing = true;
      this.#onChange();
    }
  }
}
