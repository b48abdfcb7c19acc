// A table's chat.

import { isRefusal } from "./connection.js";
import { byId, make, setText, showRows } from "./dom.js";
import { isolated, say } from "./language.js";
import { absentee, endingText, namesOf } from "./narration.js";
import { showRefusal, toast } from "./notices.js";
import { inBrowser } from "./storage.js";

/** @import { Chat } from "./protocol.js" */
/** @import { Line, Participant } from "./participant.js" */

export class ChatBox {
  #log = byId("chat-lines");
  #field = byId("chat-text", HTMLInputElement);
  #muted = Boolean(inBrowser.get("muted"));
  /** @type {Participant | null} The one that was drawn last. */
  #me = null;
  /** A line that was sent just as the connection broke. It may have arrived. */
  #unsure = "";
  /** The room for which the field's words were typed. */
  #room = "";

  constructor() {
    byId("mute").onclick = () => {
      this.#muted = !this.#muted;
      inBrowser.set("muted", this.#muted);
      this.#me?.onChange();
    };
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      if (this.#me) this.#send(this.#me);
    };
  }

  /** @param {Participant} me */
  draw(me) {
    const { state, mark, lines } = me;
    if (!state) return;
    this.#me = me;
    if (state.room !== this.#room) this.#field.value = this.#unsure = "";
    this.#room = state.room;
    setText(byId("mute"), this.#muted ? say("chat.unmute") : say("chat.mute"));
    setText(byId("chat-title"), this.#muted ? say("chat.muted") : say("chat.title"));
    const shown = lines.filter(
      (line) => !(this.#muted || line.muted) || "ended" in line || isMine(line, me),
    );
    showRows(this.#log, shown, lineRow);

    const absent = state.status === "closed" ? null : absentee(state, mark);
    const note = absent && say("chat.away", { name: namesOf(state)[absent] });
    setText(byId("chat-note"), note ?? "");
    byId("chat-form").hidden = state.status === "closed";
    this.#field.placeholder = mark ? say("chat.prompt") : say("chat.promptWatching");
  }

  /**
   * Pops a line up if the log is out of sight, as it is on a phone.
   * @param {Chat} chat
   * @param {Participant} me
   * @param {() => void} [showTable]
   */
  announce(chat, me, showTable) {
    if (this.#unsure && me.lines.some((line) => saysSo(line, this.#unsure, me))) {
      if (this.#field.value === this.#unsure) this.#field.value = "";
      this.#unsure = "";
    }
    const { bottom, height } = byId("chat-log").getBoundingClientRect();
    const isInSight = me === this.#me && height > 0 && bottom <= innerHeight;
    if (this.#muted || isInSight || isMine(chat, me)) return;
    toast(`${isolated(chat.name)}: ${isolated(chat.text)}`, () => {
      showTable?.();
      byId("chat").scrollIntoView({ block: "end" });
    });
  }

  /**
   * A line is shown only when the server sends it back. One that failed returns to the field.
   * @param {Participant} me
   */
  async #send(me) {
    const text = this.#field.value.trim();
    if (!text) return;
    const [before, room] = [me.lines, this.#room];
    this.#field.value = "";
    try {
      await me.connection.ask({ type: "chat", text });
      byId("chat-log").scrollTop = 0; // The log is laid out from its end.
    } catch (error) {
      if (room !== this.#room) return;
      if (me.lines.some((line) => !before.includes(line) && saysSo(line, text, me))) return;
      if (isRefusal(error, "offline")) this.#unsure = text;
      this.#field.value = `${text} ${this.#field.value}`.trim();
      showRefusal(error);
    }
  }
}

/** @param {Chat} chat @param {Participant} me */
function isMine({ name, mark }, me) {
  return mark === me.mark && (mark !== null || name === me.connection.name);
}

/**
 * Whether a line is one's own, with this text.
 * @param {Line} line
 * @param {string} text
 * @param {Participant} me
 */
function saysSo(line, text, me) {
  return "text" in line && line.text === text && isMine(line, me);
}

/** @param {Line} line */
function lineRow(line) {
  if ("text" in line) {
    const speaker = make("bdi", { class: `speaker ${line.mark ?? ""}` }, line.name);
    return make("p", {}, speaker, " ", make("bdi", {}, line.text));
  }
  return make("p", { class: "note" }, endingText(line.ended));
}
