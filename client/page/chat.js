// A table's chat.

import { isRefusal } from "./connection.js";
import { byId, make, setText, showRows } from "./dom.js";
import { absentee, namesOf } from "./narration.js";
import { showRefusal, toast } from "./notices.js";
import { inBrowser } from "./storage.js";
import { resultText } from "./words.js";

/** @import { Chat } from "./protocol.js" */
/** @import { Line, Table } from "./table.js" */

export class ChatBox {
  #log = byId("chat-lines");
  #field = byId("chat-text", HTMLInputElement);
  #muted = Boolean(inBrowser.get("muted"));
  /** @type {Table | null} The one that was drawn last. */
  #table = null;
  /** A line that was sent just as the connection broke. It may have arrived. */
  #unsure = "";

  constructor() {
    byId("mute").onclick = () => {
      this.#muted = !this.#muted;
      inBrowser.set("muted", this.#muted);
      this.#table?.onChange();
    };
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      if (this.#table) this.#send(this.#table);
    };
  }

  /** @param {Table} table */
  draw(table) {
    const { state, mark, lines } = table;
    if (!state) return;
    this.#table = table;
    setText(byId("mute"), this.#muted ? "Unmute" : "Mute");
    setText(byId("chat-title"), this.#muted ? "Chat is muted" : "Chat");
    const shown = lines.filter(
      (line) => !(this.#muted || line.muted) || "ended" in line || isMine(line, table),
    );
    showRows(this.#log, shown, lineRow);

    const absent = state.status === "closed" ? null : absentee(state, mark);
    const note = absent && `${namesOf(state)[absent]} is away, and gets the last lines on return.`;
    setText(byId("chat-note"), note ?? "");
    byId("chat-form").hidden = state.status === "closed";
    this.#field.placeholder = mark ? "Say something" : "Say something to other spectators";
  }

  /**
   * Pops a line up if the log is out of sight, as it is on a phone.
   * @param {Chat} chat
   * @param {Table} table
   * @param {() => void} [showTable]
   */
  announce(chat, table, showTable) {
    if (this.#unsure && table.lines.some((line) => saysSo(line, this.#unsure, table))) {
      if (this.#field.value === this.#unsure) this.#field.value = "";
      this.#unsure = "";
    }
    const { bottom, height } = byId("chat-log").getBoundingClientRect();
    const isInSight = table === this.#table && height > 0 && bottom <= innerHeight;
    if (this.#muted || isInSight || isMine(chat, table)) return;
    toast(`${chat.name}: ${chat.text}`, () => {
      showTable?.();
      byId("chat").scrollIntoView({ block: "end" });
    });
  }

  /**
   * A line is shown only when the server sends it back. One that failed returns to the field.
   * @param {Table} table
   */
  async #send(table) {
    const text = this.#field.value.trim();
    if (!text) return;
    const before = table.lines;
    this.#field.value = "";
    try {
      await table.connection.ask({ type: "chat", text });
      byId("chat-log").scrollTop = 0; // The log is laid out from its end.
    } catch (error) {
      if (table.lines.some((line) => !before.includes(line) && saysSo(line, text, table))) return;
      if (isRefusal(error, "offline")) this.#unsure = text;
      this.#field.value = `${text} ${this.#field.value}`.trim();
      showRefusal(error);
    }
  }
}

/** @param {Chat} chat @param {Table} table */
function isMine({ name, mark }, table) {
  return mark === table.mark && (mark !== null || name === table.connection.name);
}

/**
 * Whether a line is one's own, with this text.
 * @param {Line} line
 * @param {string} text
 * @param {Table} table
 */
function saysSo(line, text, table) {
  return "text" in line && line.text === text && isMine(line, table);
}

/** @param {Line} line */
function lineRow(line) {
  if ("text" in line) {
    const speaker = make("bdi", { class: `speaker ${line.mark ?? ""}` }, line.name);
    return make("p", {}, speaker, " ", make("bdi", {}, line.text));
  }
  const { result, variant, game } = line.ended;
  const words = result && resultText(result, variant, namesOf(line.ended));
  return make("p", { class: "note" }, `Game ${game}: ${words?.headline}. ${words?.detail}`);
}
