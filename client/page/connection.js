// The connection to the server: it says hello, notices a dead link, and connects again. Where a
// WebSocket gets no answer, it goes on over plain HTTP.

import { keyFor } from "./keys.js";
import { say } from "./language.js";
import { PolledSocket } from "./polling.js";
import { attempt } from "./storage.js";

/** @import { ErrorMessage, Message, Messages } from "./protocol.js" */

const HEARTBEAT_S = 30; // Three periods outlast the once-a-minute timers of a hidden tab.
const PROBE_EVERY_MS = 5000;
const TIMEOUT_MS = 6000;
const WAKE_TIMEOUT_MS = 2500;
const WEBSOCKET_TRIAL_MS = 2500;
const POLLING_SPELL_MS = 300_000;
const BACKOFF_MS = [250, 500, 1000, 2000, 3000];
const MAX_REQUEST_BYTES = 4096;

/** Until this time, by `Date.now`, no connection of the page waits for a WebSocket to fail. */
let pollsUntil = 0;

/** Why a request failed. `code` is the server's, or "offline" if no answer came. */
export class Refusal extends Error {
  /** @param {ErrorMessage} error */
  constructor({ code, text, field, limit, character }) {
    super(text);
    this.code = code;
    this.field = field;
    this.limit = limit;
    this.character = character;
  }
}

/** @param {unknown} error @param {...string} codes */
export function isRefusal(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.code);
}

/** @param {string} text */
function offline(text) {
  return new Refusal({ code: "offline", text });
}

/**
 * @typedef {object} Listener
 * @property {() => void} [onOnline] Once each new connection has its name.
 * @property {(name: string) => void} [onRenamed] When that changes, asked for or not.
 * @property {(why: string | null) => void} [onOffline] With the server's reason, if it gave one.
 * @property {(why: Refusal) => void} [onNameRefused] The connection is then closed for good.
 * @property {(message: Message) => void} [onMessage]
 */

/**
 * @typedef {object} PendingRequest
 * @property {Partial<Messages>} heard
 * @property {(heard: Messages) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 */

export class Connection {
  online = false;
  /** The name by which the server last knew this connection. */
  name = "";
  /** What each new connection asks for. */
  askedName = "";
  /** @type {string | null} The name that was asked for, while it is somebody else's. */
  wanted = null;
  /** The seconds for which the server keeps the seat of a player who is away. */
  grace = 0;
  /** The longest silence that it promises the server, in seconds. */
  heartbeat = HEARTBEAT_S;
  #listener;
  /** @type {WebSocket | PolledSocket | null} */
  #socket = null;
  /** Whether anything has come over that socket. */
  #hasHeard = false;
  /** @type {PendingRequest[]} Oldest first. */
  #pending = [];
  /** @type {string | null} */
  #whyClosed = null;
  #failures = 0;
  #httpProbe = new AbortController();
  /** Whichever comes next: a probe, giving up on an answer, or another attempt. 0 when closed. */
  #timer = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Connects, and stays connected until `close`. @param {string} name */
  open(name) {
    this.askedName = name;
    this.#connect(Date.now() < pollsUntil);
  }

  /** @param {boolean} polls */
  #connect(polls) {
    this.close();
    const address = `${location.origin.replace("http", "ws")}/ws`;
    // Some browsers refuse a WebSocket by throwing.
    const socket = (!polls && attempt(() => new WebSocket(address))) || new PolledSocket();
    socket.onopen = () => this.#greet();
    socket.onmessage = (/** @type {{data: string}} */ { data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry(true);
    this.#socket = socket;
    this.#hasHeard = false;
    this.#awaitAnswer();
  }

  /** Whether the socket is a WebSocket that has yet to show that it works. */
  get #isOnTrial() {
    return this.#socket !== null && !(this.#socket instanceof PolledSocket) && !this.#hasHeard;
  }

  #awaitAnswer() {
    this.#after(this.#isOnTrial ? WEBSOCKET_TRIAL_MS : TIMEOUT_MS, () => this.#retry());
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#httpProbe.abort();
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#whyClosed = null;
    this.online = false;
    for (const request of this.#pending.splice(0)) {
      request.reject(offline(say("offline.unanswered")));
    }
  }

  /** Only a hello can promise a heartbeat, so this connects anew. @param {number} heartbeat */
  promise(heartbeat) {
    this.heartbeat = heartbeat;
    this.open(this.askedName);
  }

  /** Tests the link now. A phone that wakes may have a socket that looks open and is dead. */
  wake() {
    if (this.online) this.#probe(WAKE_TIMEOUT_MS);
    else if (!this.#socket && this.#timer) this.#reconnect();
  }

  /**
   * Sends a request, and gives the latest message of each type up to its answer.
   * @param {{type: string} & Record<string, unknown>} request
   * @returns {Promise<Messages>} Rejected with a `Refusal`.
   */
  async ask(request) {
    if (!this.online) throw offline(say("offline.notSent"));
    return this.#send(request);
  }

  /** @param {object} request */
  #send(request) {
    const text = JSON.stringify(request);
    if (new Blob([text]).size > MAX_REQUEST_BYTES) {
      throw new Refusal({ code: "too_long", text: say("refusal.too_long") });
    }
    this.#socket?.send(text);
    return this.#answer();
  }

  /**
   * Other people's states and chat look like answers, so a ping follows each request. Answers come
   * in order: whatever error comes before the pong belongs to that request, unless it says
   * that it is `unasked`.
   * @returns {Promise<Messages>}
   */
  #answer() {
    this.#socket?.send(JSON.stringify({ type: "ping" }));
    if (this.#pending.length === 0) this.#awaitAnswer();
    return new Promise((resolve, reject) => this.#pending.push({ heard: {}, resolve, reject }));
  }

  /** @param {number} timeout */
  #probe(timeout) {
    this.#answer().catch(() => {}); // The listener hears of a lost connection.
    this.#after(timeout, () => this.#retry());
  }

  /** The name waits for a second request, since only the first answer says which key to send. */
  async #greet() {
    try {
      const hello = { type: "hello", protocol: 1, heartbeat: this.heartbeat };
      const { welcome } = await this.#send(hello);
      this.grace = welcome.grace;
      const rename = { type: "rename", name: this.askedName, key: keyFor(welcome.server_id) };
      this.#takeName((await this.#send(rename)).welcome);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "offline") return;
      this.close();
      this.#listener.onNameRefused?.(error);
      return;
    }
    this.online = true;
    this.#failures = 0;
    this.#listener.onOnline?.();
  }

  /** @param {Messages["welcome"]} welcome */
  #takeName({ name, wanted }) {
    this.name = name;
    this.wanted = wanted ?? null;
    this.askedName = wanted ?? name;
  }

  /** @param {Message} message */
  #receive(message) {
    const isFirstPolled = !this.#hasHeard && this.#socket instanceof PolledSocket;
    if (isFirstPolled && Date.now() >= pollsUntil) pollsUntil = Date.now() + POLLING_SPELL_MS;
    this.#hasHeard = true;
    if (message.type === "welcome" && this.online) {
      const isNew = message.name !== this.name;
      this.#takeName(message);
      if (isNew) this.#listener.onRenamed?.(this.name);
    }
    if (message.type === "error" && message.code === "server_full") {
      this.#whyClosed = say("refusal.server_full");
    } else if (!(message.type === "error" && message.unasked)) this.#addToAnswer(message);
    this.#listener.onMessage?.(message);
  }

  /** @param {Message} message */
  #addToAnswer(message) {
    if (this.#pending.length === 0) return;
    const { heard, resolve, reject } = this.#pending[0];
    Object.assign(heard, { [message.type]: message });
    // Before a hello is accepted, its ping is refused as well, and no pong will come.
    const isHelloRefused = !this.online && message.type === "error";
    if (message.type !== "pong" && !isHelloRefused) return;
    this.#pending.shift();
    if (this.#pending.length > 0) this.#awaitAnswer();
    else this.#after(PROBE_EVERY_MS, () => this.#probe(TIMEOUT_MS));
    if (heard.error) reject(new Refusal(heard.error));
    else resolve(/** @type {Messages} */ (heard));
  }

  /** @param {boolean} [wasClosed] By the other end. Otherwise it has fallen silent. */
  #retry(wasClosed = false) {
    if (this.#isOnTrial) return this.#connect(true);
    if (!this.#hasHeard) pollsUntil = 0;
    // What silenced this link has silenced those that the browser keeps for HTTP, too.
    const asksFirst = wasClosed || !this.online;
    const why = this.#whyClosed;
    this.close();
    const pause = BACKOFF_MS[Math.min(this.#failures++, BACKOFF_MS.length - 1)];
    this.#after(pause, () => (asksFirst ? this.#reconnect() : this.open(this.askedName)));
    this.#listener.onOffline?.(why);
  }

  /** After a few failed WebSockets Firefox delays the next by up to a minute, so ask first. */
  async #reconnect() {
    this.close();
    this.#httpProbe = new AbortController();
    const { signal } = this.#httpProbe;
    this.#after(TIMEOUT_MS, () => this.#retry());
    const answer = await fetch("/", { method: "HEAD", cache: "no-store", signal }).catch(
      () => null,
    );
    if (signal.aborted) return;
    if (answer?.ok) this.open(this.askedName);
    else this.#retry();
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
