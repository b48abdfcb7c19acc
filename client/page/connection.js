// The WebSocket to the server: it says hello, notices a dead link, and connects again.

/** @import { Message, Messages } from "./protocol.js" */

const HEARTBEAT_S = 30; // Three periods outlast the once-a-minute timers of a hidden tab.
const PROBE_EVERY_MS = 5000;
const PATIENCE_MS = 6000;
const WAKING_PATIENCE_MS = 2500;
const RETRY_MS = [250, 500, 1000, 2000, 3000];
const MAX_REQUEST_BYTES = 4096;

/** Why a request failed. `code` is the server's, or "offline" if no answer came. */
export class Refusal extends Error {
  /** @param {{code: string, text: string}} error */
  constructor({ code, text }) {
    super(text);
    this.code = code;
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
 * @property {(why: string | null) => void} [onOffline] With the server's last words, if it had any.
 * @property {(why: string) => void} [onNameRefused] The connection is then closed for good.
 * @property {(message: Message) => void} [onMessage]
 */

/**
 * @typedef {object} Question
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
  /** @type {Question[]} Oldest first. */
  #questions = [];
  /** @type {string | null} */
  #lastWords = null;
  #failures = 0;
  #knocking = new AbortController();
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
    this.#after(PATIENCE_MS, () => this.#retry());
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#knocking.abort();
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#lastWords = null;
    this.online = false;
    for (const question of this.#questions.splice(0)) question.reject(new Refusal(UNANSWERED));
  }

  /** Tests the link now. A phone that wakes may hold a socket that looks open and is dead. */
  wake() {
    if (this.online) this.#probe(WAKING_PATIENCE_MS);
    else if (!this.#socket && this.#timer) this.#knock();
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
   * in order: whatever error comes before the pong belongs to that request.
   * @returns {Promise<Messages>}
   */
  #answer() {
    this.#socket?.send(JSON.stringify({ type: "ping" }));
    if (this.#questions.length === 0) this.#after(PATIENCE_MS, () => this.#retry());
    return new Promise((resolve, reject) => this.#questions.push({ heard: {}, resolve, reject }));
  }

  /** @param {number} patience */
  #probe(patience) {
    this.#answer().catch(() => {}); // The listener hears of a lost connection.
    this.#after(patience, () => this.#retry());
  }

  async #greet() {
    try {
      const hello = { type: "hello", name: this.name, protocol: 1, heartbeat: HEARTBEAT_S };
      this.grace = (await this.ask(hello)).welcome.grace ?? 0;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "offline") return;
      this.close();
      this.#listener.onNameRefused?.(error.message);
      return;
    }
    this.online = true;
    this.#failures = 0;
    this.#listener.onOnline?.();
  }

  /** @param {Message} message */
  #receive(message) {
    const question = this.#questions[0];
    if (message.type === "welcome") this.name = message.name;
    if (message.type === "error" && message.code === "server_full") this.#lastWords = message.text;
    // Before a hello is accepted, its ping is refused as well, and no pong will come.
    const helloRefused = !this.online && message.type === "error" && !this.#lastWords;
    if (question) Object.assign(question.heard, { [message.type]: message });
    if (question && (message.type === "pong" || helloRefused)) this.#settle(question);
    this.#listener.onMessage?.(message);
  }

  /** @param {Question} question */
  #settle({ heard, resolve, reject }) {
    this.#questions.shift();
    if (this.#questions.length > 0) this.#after(PATIENCE_MS, () => this.#retry());
    else this.#after(PROBE_EVERY_MS, () => this.#probe(PATIENCE_MS));
    if (heard.error) reject(new Refusal(heard.error));
    else resolve(/** @type {Messages} */ (heard));
  }

  #retry() {
    const why = this.#lastWords;
    this.close();
    const pause = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#after(pause, () => this.#knock());
    this.#listener.onOffline?.(why);
  }

  /** After a few failed WebSockets Firefox delays the next by up to a minute, so ask first. */
  async #knock() {
    this.close();
    this.#knocking = new AbortController();
    const { signal } = this.#knocking;
    this.#after(PATIENCE_MS, () => this.#retry());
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
