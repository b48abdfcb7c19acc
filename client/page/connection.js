// The WebSocket to the server: it says hello, notices a dead link, and connects again.

/** @import { ErrorMessage, Message, Messages } from "./protocol.js" */

const HEARTBEAT_S = 30; // Three periods outlast the once-a-minute timers of a hidden tab.
const PROBE_EVERY_MS = 5000;
const TIMEOUT_MS = 6000;
const WAKE_TIMEOUT_MS = 2500;
const BACKOFF_MS = [250, 500, 1000, 2000, 3000];
const MAX_REQUEST_BYTES = 4096;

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

const NOT_SENT = { code: "offline", text: "That was not sent: the server cannot be reached." };
const UNANSWERED = { code: "offline", text: "The connection broke, so that may not have arrived." };

/**
 * @typedef {object} Listener
 * @property {() => void} [onOnline] After each `welcome`.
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
  /** The name by which the server knows, or will know, this connection. */
  name = "";
  /** The seconds for which the server keeps the seat of a player who is away. */
  grace = 0;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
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
    this.close();
    this.name = name;
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    socket.onopen = () => this.#greet();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    this.#after(TIMEOUT_MS, () => this.#retry());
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
    for (const request of this.#pending.splice(0)) request.reject(new Refusal(UNANSWERED));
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
    if (!this.online && request.type !== "hello") throw new Refusal(NOT_SENT);
    const text = JSON.stringify(request);
    if (new Blob([text]).size > MAX_REQUEST_BYTES) {
      throw new Refusal({ code: "too_long", text: "That is far too long to send." });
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
    if (this.#pending.length === 0) this.#after(TIMEOUT_MS, () => this.#retry());
    return new Promise((resolve, reject) => this.#pending.push({ heard: {}, resolve, reject }));
  }

  /** @param {number} timeout */
  #probe(timeout) {
    this.#answer().catch(() => {}); // The listener hears of a lost connection.
    this.#after(timeout, () => this.#retry());
  }

  async #greet() {
    try {
      const hello = { type: "hello", name: this.name, protocol: 1, heartbeat: HEARTBEAT_S };
      this.grace = (await this.ask(hello)).welcome.grace;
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

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "welcome") this.name = message.name;
    if (message.type === "error" && message.code === "server_full") this.#whyClosed = message.text;
    else if (!(message.type === "error" && message.unasked)) this.#addToAnswer(message);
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
    if (this.#pending.length > 0) this.#after(TIMEOUT_MS, () => this.#retry());
    else this.#after(PROBE_EVERY_MS, () => this.#probe(TIMEOUT_MS));
    if (heard.error) reject(new Refusal(heard.error));
    else resolve(/** @type {Messages} */ (heard));
  }

  #retry() {
    const why = this.#whyClosed;
    this.close();
    const pause = BACKOFF_MS[Math.min(this.#failures++, BACKOFF_MS.length - 1)];
    this.#after(pause, () => this.#reconnect());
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
    if (answer?.ok) this.open(this.name);
    else this.#retry();
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
