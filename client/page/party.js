// What a tab knows of a party. An `Entrant` takes part in one, and a `Feed` follows one. Neither
// draws anything.

import { Connection, Refusal, isRefusal } from "./connection.js";
import { nameKey, randomDigits, sameName } from "./protocol.js";
import { inBrowser, inTab } from "./storage.js";

/** @import { Mark } from "./board.js" */
/** @import { Message, Party, State } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */

/**
 * Why one is not asking for a game: by choice; after losing without a move; since another tab has
 * entered; or since the party is over, and its results have not been seen.
 * @typedef {"chosen" | "idle" | "elsewhere" | "over"} Rest
 */

const BREATHER_MS = 5000;
const QUIET_LOOK_MS = 10_000;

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
 * The loop around the seat: be ready, play the game that is given, breathe, and be ready again.
 * `join` starts it, `pause` and a refusal stop it, and `forget` ends it.
 */
export class Entrant {
  /** @type {{party: string, rest: Rest | null} | null} It outlasts a reload. */
  #plan = inTab.get("party");
  /** @type {Refusal | null} Why the party will not have this player. */
  refusal = null;
  /** When the pause after a game ends, by `Date.now`. */
  nextAt = 0;
  /** @type {(party: string) => void} The party is then forgotten. */
  onNameTaken = () => {};
  #seat;
  /** Whether the server has been told so, on this connection. */
  #isReady = false;
  #isEntering = false;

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

  /**
   * Whoever lost without a move has put the phone down, and must not feed points to the room.
   * @param {State} state
   * @param {Mark | null} mark
   */
  noteEnd({ result, board }, mark) {
    this.nextAt = Date.now() + BREATHER_MS;
    setTimeout(this.#seat.onChange, BREATHER_MS + 10);
    const hasLost = result !== null && result.winner !== mark && result.reason !== "resign";
    if (hasLost && mark && !board.includes(mark)) this.pause("idle");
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
    } else if (message.type === "party" && this.isIn(message.party)) {
      const identity = { ...identityIn(message.party), you: message.you };
      if (message.you) inBrowser.set(`party:${nameKey(message.party)}`, identity);
      if (message.status === "over") this.pause("over");
    } else if (message.type === "error" && message.code === "replaced") {
      this.pause("elsewhere");
    } else if (message.type === "error" && message.code === "bad_token" && !this.#seat.ticket) {
      // The host may have removed this player, and then `enter` will say so.
      if (this.party !== null && !this.#isEntering && (this.#isReady || Date.now() < this.nextAt)) {
        this.join(this.party);
      }
    }
  }

  /** @param {string} party */
  async #enter(party) {
    const identity = identityIn(party) ?? { token: randomDigits(32) };
    inBrowser.set(`party:${nameKey(party)}`, identity);
    this.#isEntering = true;
    try {
      await this.#seat.connection.ask({ type: "enter", party, token: identity.token });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#isReady = false;
      if (isRefusal(error, "name_taken", "no_such_party", "party_over", "bad_message")) {
        this.forget();
        if (error.code === "name_taken") this.onNameTaken(party);
      } else if (!isRefusal(error, "offline", "already_in_room")) {
        this.refusal = error;
        this.#seat.onChange();
      }
    } finally {
      this.#isEntering = false;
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
    onMessage: (message) => message.type === "party" && this.#accept(message),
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
    } else if (hasChanged || (isQuiet && Date.now() - this.#askedAt > QUIET_LOOK_MS)) {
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

  /** @param {Party} state */
  #accept(state) {
    this.state = state;
    this.stateAt = Date.now();
    this.#isStopped = false;
    this.#onChange();
  }
}
