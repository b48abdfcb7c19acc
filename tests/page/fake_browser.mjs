// As much of a browser as the page's logic needs: a clock that a test moves, storage, and a socket
// whose other end is the test. Import it before the page's modules, which use these as they load.

import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";

/** What the server says to the requests that a page makes by itself, and no test is about. */
const ROUTINE = {
  hello: () => ({ type: "welcome", name: "Guest", server_id: server.id, grace: 120 }),
  rename: ({ name }) =>
    name === server.takenName
      ? { type: "welcome", name: `${name} 2`, wanted: name }
      : { type: "welcome", name },
  recap: () => ({ type: "recap", lines: [] }),
  rivalry: () => ({ type: "rivalry", name: "", against: "", wins: 0, draws: 0, losses: 0 }),
  ping: () => ({ type: "pong" }),
};

class FakeClock {
  now = 1_000_000;
  #timers = new Map();
  #lastId = 0;

  setTimeout(action, ms) {
    this.#timers.set(++this.#lastId, { action, at: this.now + ms });
    return this.#lastId;
  }

  clearTimeout(id) {
    this.#timers.delete(id);
  }

  /** Lets time pass. What each timer sets off is finished before the next one fires. */
  async tick(ms) {
    const end = this.now + ms;
    for (;;) {
      await server.settle();
      const [id, timer] = [...this.#timers].sort(([, a], [, b]) => a.at - b.at)[0] ?? [];
      if (!timer || timer.at > end) break;
      this.#timers.delete(id);
      this.now = timer.at;
      timer.action();
    }
    this.now = end;
  }
}

class FakeSocket {
  /** What the page has sent, and the server has not answered. */
  requests = [];
  isOpen = false;

  constructor() {
    server.socket = this;
    server.connections += 1;
  }

  send(text) {
    this.requests.push(JSON.parse(text));
  }

  close() {
    if (server.socket === this) server.socket = null;
  }
}

/** The other end of the page's latest socket. */
class FakeServer {
  id = "first";
  /** The name that is another key's. */
  takenName = null;
  /** The routine requests that it has answered. */
  routine = [];
  socket = null;
  connections = 0;
  isReachable = true;
  /** Whether even routine requests go unanswered. */
  isSilent = false;

  /** Runs the page until it waits for the clock, or for an answer that the test must give. */
  async settle() {
    for (;;) {
      await new Promise(setImmediate);
      const { socket } = this;
      if (!socket || this.isSilent) return;
      if (!socket.isOpen) {
        socket.isOpen = true;
        socket.onopen();
      } else if (socket.requests[0]?.type in ROUTINE) {
        const request = socket.requests.shift();
        this.routine.push(request);
        await this.#deliver([ROUTINE[request.type](request)]);
      } else {
        return;
      }
    }
  }

  /** Checks that the next request has these fields, answers it, and returns it. */
  async answer(expected, ...messages) {
    await this.settle();
    const request = this.socket?.requests.shift();
    assert.deepEqual(request, { ...request, ...expected });
    await this.send(...messages);
    return request;
  }

  async send(...messages) {
    await this.#deliver(messages);
    await this.settle();
  }

  /** The types of the requests that wait for the test's answer. */
  async unanswered() {
    await this.settle();
    return (this.socket?.requests ?? []).map(({ type }) => type).filter((type) => type !== "ping");
  }

  /** Ends the connection, and takes no other until `comeBack`. */
  async goAway() {
    this.isReachable = false;
    this.socket.onclose();
    await this.settle();
  }

  /** Waits until the page has connected again. */
  async comeBack() {
    this.isReachable = true;
    for (let waited = 0; !this.socket && waited < 3000; waited += 50) await clock.tick(50);
    assert.ok(this.socket, "The page did not connect again.");
  }

  /** Each message is an event of its own, as in a browser. */
  async #deliver(messages) {
    for (const message of messages) {
      this.socket?.onmessage({ data: JSON.stringify(message) });
      await new Promise(setImmediate);
    }
  }
}

/** As in a browser, its items are its own properties. */
class FakeStorage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

export let clock;
export let server;
const events = new EventTarget();

function define(globals) {
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
}

/** A browser that remembers nothing, and a server that has heard nothing. */
export function reset() {
  clock = new FakeClock();
  server = new FakeServer();
  define({
    document: { hidden: false },
    localStorage: new FakeStorage(),
    sessionStorage: new FakeStorage(),
  });
}

export function dispatch(type, fields = {}) {
  events.dispatchEvent(Object.assign(new Event(type), fields));
}

define({
  addEventListener: (type, listener) => events.addEventListener(type, listener),
  removeEventListener: (type, listener) => events.removeEventListener(type, listener),
  clearTimeout: (id) => clock.clearTimeout(id),
  crypto: webcrypto,
  fetch: async () => ({ ok: server.isReachable }),
  history: { state: null, replaceState() {} },
  location: { origin: "http://ttt.test" },
  navigator: { languages: ["en-GB"] },
  setTimeout: (action, ms) => clock.setTimeout(action, ms),
  WebSocket: FakeSocket,
});
Date.now = () => clock.now;
reset();

const { addSentences } = await import("../../client/page/language.js");
addSentences(
  JSON.parse(readFileSync(new URL("../../client/page/languages/en.json", import.meta.url))),
);
