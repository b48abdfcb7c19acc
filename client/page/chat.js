// A table's chat.

import { byId, make, setText, showRefusal, toast } from "./dom.js";
import { inBrowser } from "./storage.js";

/** @import { Connection } from "./connection.js" */
/** @import { Chat } from "./protocol.js" */
/** @import { Table } from "./table.js" */

const LINES_KEPT = 200;

export class ChatBox {
  #connection;
  #table;
  #log = byId("chat-log");
  #field = byId("chat-text", HTMLInputElement);
  #muted = Boolean(inBrowser.get("muted"));

  /** @param {Connection} connection @param {Table} table */
  constructor(connection, table) {
    this.#connection = connection;
    this.#table = table;
    this.#showMuted();
    byId("mute").onclick = () => {
      this.#muted = !this.#muted;
      inBrowser.set("muted", this.#muted);
      this.#showMuted();
    };
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
  }

  clear() {
    this.#log.replaceChildren();
  }

  /** @param {Chat} chat */
  receive({ name, mark, text }) {
    const isMine = mark === this.#table.mark && (mark !== null || name === this.#connection.name);
    if (this.#muted && !isMine) return;
    const line = make(
      "p",
      { class: isMine ? "mine" : "theirs" },
      make("bdi", { class: `speaker ${mark ?? ""}` }, name),
      " ",
      make("bdi", {}, text),
    );
    this.#add(line);
    // On a phone the chat is below the board, out of sight.
    const { top, height } = line.getBoundingClientRect();
    if (!isMine && (height === 0 || top + height > innerHeight)) toast(`${name}: ${text}`);
  }

  /** Adds a line of the page's own. @param {string} text */
  note(text) {
    this.#add(make("p", { class: "note" }, text));
  }

  /** @param {HTMLElement} line */
  #add(line) {
    const log = this.#log;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
    log.append(line);
    if (log.children.length > LINES_KEPT) log.firstElementChild?.remove();
    if (wasAtEnd || line.className === "mine") log.scrollTop = log.scrollHeight;
  }

  /** A line is shown only when the server sends it back. One that failed returns to the field. */
  async #send() {
    const text = this.#field.value.trim();
    if (!text) return;
    this.#field.value = "";
    try {
      await this.#connection.ask({ type: "chat", text });
    } catch (error) {
      this.#field.value = `${text} ${this.#field.value}`.trim();
      showRefusal(error);
    }
  }

  #showMuted() {
    setText(byId("mute"), this.#muted ? "Unmute" : "Mute");
    setText(byId("chat-title"), this.#muted ? "Chat is muted" : "Chat");
    this.#log.classList.toggle("muted", this.#muted);
  }
}
