// Stands in for a WebSocket where a browser or a proxy refuses one. The same lines go in plain
// requests, as under "Without a WebSocket" in docs/protocol.md.

const LINES_AT_ONCE = 7; // The longest then stay under the server's 32 KiB.
const MAKE_ROOM_MS = 1000;

export class PolledSocket {
  /** @type {(() => void) | null} */
  onopen = null;
  /** @type {((event: {data: string}) => void) | null} */
  onmessage = null;
  /** @type {(() => void) | null} */
  onclose = null;
  /** Where the connection is, once the server has said. */
  #address = "";
  #isClosed = false;
  /** @type {string[]} */
  #unsent = [];
  #sent = 0;
  /** @type {Promise<void> | null} */
  #sending = null;
  #listening = new AbortController();
  #fail = () => {
    if (this.#isClosed) return;
    this.close();
    this.onclose?.();
  };

  constructor() {
    // A browser ends a page's WebSockets by itself, but the server would wait for this one.
    addEventListener("pagehide", this.#fail);
    this.#run().catch(this.#fail);
  }

  /** @param {string} line */
  send(line) {
    this.#unsent.push(line);
    // A moment later, so that a request and its ping go together.
    this.#sending ??= Promise.resolve()
      .then(() => this.#sendAll())
      .catch(this.#fail);
  }

  close() {
    this.#isClosed = true;
    this.#listening.abort();
    removeEventListener("pagehide", this.#fail);
    if (!this.#address) return;
    fetch(this.#address, { method: "DELETE", keepalive: true }).catch(() => {});
  }

  async #run() {
    this.#address = `/poll/${(await exchange("/poll", { method: "POST" })).trim()}`;
    if (this.#isClosed) return this.close();
    this.onopen?.();
    for (let heard = 0; !this.#isClosed;) {
      for (const data of await this.#linesAfter(heard)) {
        heard += 1;
        this.onmessage?.({ data });
        await nextTask(); // What one message sets off comes before the next, as on a WebSocket.
      }
    }
  }

  /** @param {number} heard */
  async #linesAfter(heard) {
    const { signal } = (this.#listening = new AbortController());
    try {
      const text = await exchange(`${this.#address}?at=${heard}`, { signal });
      return text.split("\n").filter(Boolean);
    } catch (error) {
      if (!signal.aborted) throw error;
      await this.#sending;
      return [];
    }
  }

  async #sendAll() {
    while (this.#unsent.length > 0 && !this.#isClosed) {
      const lines = this.#unsent.splice(0, LINES_AT_ONCE);
      const body = `${lines.join("\n")}\n`;
      // A browser has six connections to a host, and a few tabs that listen can hold them all.
      const makingRoom = setTimeout(() => this.#listening.abort(), MAKE_ROOM_MS);
      await exchange(`${this.#address}?at=${this.#sent}`, { method: "POST", body });
      clearTimeout(makingRoom);
      this.#sent += lines.length;
    }
    this.#sending = null;
  }
}

/** @param {string} address @param {RequestInit} request */
async function exchange(address, request) {
  const answer = await fetch(address, { cache: "no-store", ...request });
  if (!answer.ok) throw new Error(`The server answered ${answer.status}.`);
  return answer.text();
}

/** A timer would do, but a hidden tab's timers are slowed. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}
