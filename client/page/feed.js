// Follows a party, and steers it if this browser has the host's key. It draws nothing.

import { Connection, isRefusal } from "./connection.js";
import { hostKey, saveHostKey } from "./keys.js";
import { GUEST } from "./protocol.js";
import { inTab } from "./storage.js";

/** @import { Message, Party, Steer } from "./protocol.js" */

const POLL_MS = 10_000;

/** It has a connection of its own, since one that is in a room gets no news. */
export class Feed {
  /** @type {Party | null} */
  state = null;
  /** When `state` came, by `Date.now`. */
  stateAt = 0;
  isMissing = false;
  /** Whether the connection has been lost since `state` came. */
  isStale = false;
  /** The key is then forgotten. */
  onKeyRefused = () => {};
  /** @type {string | null} */
  #party = null;
  /** @type {string | null} The key with which it last asked. */
  #key = null;
  #isQuiet = false;
  #askedAt = 0;
  #onChange;
  #connection = new Connection({
    onOnline: () => this.refresh(),
    onOffline: () => this.#stopTime(),
    onMessage: (message) => this.#receive(message),
  });

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get msLeft() {
    const runs = this.state?.status === "running" && !this.isStale;
    return (this.state?.left_ms ?? 0) - (runs ? Date.now() - this.stateAt : 0);
  }

  /**
   * @param {string} party
   * @param {boolean} [isQuiet] Whether a look now and then will do. A phone that plays needs no
   * other boards.
   */
  follow(party, isQuiet = false) {
    const hasChanged = isQuiet !== this.#isQuiet || hostKey(party) !== this.#key;
    this.#isQuiet = isQuiet;
    this.#key = hostKey(party);
    if (party !== this.#party) {
      this.stop();
      this.#party = party;
      this.#connection.open(GUEST);
    } else if (hasChanged || (isQuiet && Date.now() - this.#askedAt > POLL_MS)) {
      this.refresh();
    }
  }

  stop() {
    if (this.#party !== null) inTab.remove("follows");
    this.#connection.close();
    this.state = this.#party = null;
    this.isMissing = false;
  }

  wake() {
    this.#connection.wake();
  }

  /** Asks how the party stands now. @returns {Promise<Party | null>} */
  async refresh() {
    const [party, key] = [this.#party ?? "", this.#key];
    this.#askedAt = Date.now();
    try {
      const answer = await this.#connection.ask({ type: "follow", party, key: key ?? undefined });
      if (this.#isQuiet) await this.#connection.ask({ type: "leave" });
      return answer.party;
    } catch (error) {
      if (isRefusal(error, "bad_token")) {
        saveHostKey(party, null);
        this.onKeyRefused();
      }
      this.isMissing = isRefusal(error, "no_such_party", "bad_message");
      this.#onChange();
      return null;
    }
  }

  /** @param {Steer} fields */
  steer(fields) {
    return this.#connection.ask({ type: "steer", party: this.#party, key: this.#key, ...fields });
  }

  /**
   * The party that the host has opened while this tab followed the last. It is given once, so that
   * Back, and a later visit, show the old results.
   */
  takeNext() {
    if (!this.state?.next || inTab.get("follows") !== this.state.party) return null;
    inTab.remove("follows");
    return this.state.next;
  }

  /** The party's time does not pass while the server is down. */
  #stopTime() {
    if (this.state) this.state = { ...this.state, left_ms: this.msLeft };
    this.isStale = true;
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "party") {
      this.state = message;
      this.stateAt = Date.now();
      this.isStale = false;
      if (!message.next) inTab.set("follows", message.party);
      else if (this.#key) saveHostKey(message.next, this.#key);
      this.#onChange();
    } else if (message.type === "error" && message.code === "no_such_party") {
      this.isMissing = true;
      this.#onChange();
    }
  }
}
