// What a tab knows of a room that it is in. A `Seat` plays there, and a `Spectator` watches.
// Neither draws anything, or knows what the address bar says.

import { sameName } from "./protocol.js";
import { inBrowser, inTab } from "./storage.js";

/** @import { Mark } from "./board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Chat, Message, Rivalry, State } from "./protocol.js" */

/**
 * @typedef {{id: number, muted: boolean} & (Chat | {ended: State})} Line A line of chat, or a
 * game's result.
 */

const LINES_KEPT = 200;
const ENDINGS_KEPT = 5;
let lastLineId = 0;

export class Participant {
  /** @type {State | null} The latest. It stays when the room closes or the connection drops. */
  state = null;
  /** When `state` came, by `Date.now`, which goes on while a phone sleeps. */
  stateAt = 0;
  /** @type {Mark | null} Null for a spectator. */
  mark = null;
  /** @type {Rivalry | null} */
  rivalry = null;
  /** @type {Line[]} */
  lines = [];
  /** Whether the server has the connection in the room. */
  isLive = false;
  /** @type {(chat: Chat) => void} Hears each new line. */
  onChat = () => {};
  #awaitsRecap = false;
  #isReturning = false;
  /** @type {Chat | null} The latest line, if it came while nobody was looking. */
  #unannounced = null;

  /** @param {Connection} connection @param {() => void} onChange */
  constructor(connection, onChange) {
    this.connection = connection;
    this.onChange = onChange;
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "joined") {
      this.isLive = true;
      this.mark = message.mark;
      this.#isReturning = this.state !== null;
      if (!message.party) this.#askRecap();
    } else if (message.type === "state" && this.isLive) {
      this.accept(message);
      this.onChange();
    } else if (message.type === "chat" && !(this.#awaitsRecap && message.mark)) {
      this.#hear([message]);
    } else if (message.type === "recap") {
      this.#awaitsRecap = false;
      const known = this.lines.flatMap((line) => ("text" in line && line.mark ? [line] : []));
      this.#hear(message.lines.slice(overlap(known, message.lines)), !this.#isReturning);
    }
  }

  /** @param {State} state */
  accept(state) {
    const before = this.state;
    this.state = state;
    this.stateAt = Date.now();
    const { X, O } = state.players;
    const hasEnded = state.result && !(before?.result && before.game === state.game);
    // The next game may follow at once, so each result stays among the chat's lines.
    if (hasEnded) this.#add({ ended: state });
    if (!O) this.rivalry = null;
    else if (hasEnded || O.name !== before?.players.O?.name) this.#askRivalry(X.name, O.name);
    if (state.status !== "closed") return;
    this.isLive = false;
    rememberEnding(state, this.mark);
  }

  clear() {
    this.isLive = false;
    this.state = this.mark = this.rivalry = null;
    this.lines = [];
    this.#unannounced = null;
  }

  /** Tells of a line that came while the page was hidden. */
  wake() {
    const chat = this.#unannounced;
    if (!chat || document.hidden) return;
    this.#unannounced = null;
    inTab.set("announced", this.#gistOf(chat));
    this.onChat(chat);
  }

  /** What the players said while this tab was away. The answer comes to `receive`. */
  #askRecap() {
    this.#awaitsRecap = true;
    this.connection.ask({ type: "recap" }).catch(() => (this.#awaitsRecap = false));
  }

  /** @param {string} name @param {string} against */
  async #askRivalry(name, against) {
    const answer = await this.connection.ask({ type: "rivalry", name, against }).catch(() => null);
    const players = this.state?.players;
    if (!answer || players?.X.name !== name || players.O?.name !== against) return;
    this.rivalry = answer.rivalry;
    this.onChange();
  }

  /** @param {Chat[]} chats @param {boolean} [mayBeKnown] As after a reload. */
  #hear(chats, mayBeKnown = false) {
    if (chats.length === 0) return;
    for (const chat of chats) this.#add(chat);
    this.onChange();
    const last = chats[chats.length - 1];
    if (mayBeKnown && inTab.get("announced") === this.#gistOf(last)) return;
    this.#unannounced = last;
    this.wake();
  }

  /** @param {Chat} chat */
  #gistOf({ mark, text }) {
    return `${this.state?.room} ${mark} ${text}`;
  }

  /** @param {Chat | {ended: State}} line */
  #add(line) {
    const muted = Boolean(inBrowser.get("muted"));
    this.lines = [...this.lines, { ...line, id: ++lastLineId, muted }].slice(-LINES_KEPT);
  }
}

/** @returns {{state: State, mark: Mark | null}[]} How this tab's last few matches ended. */
function endings() {
  return inTab.get("endings") ?? [];
}

/** @param {string} room */
export function endingOf(room) {
  return endings().find(({ state }) => sameName(state.room, room));
}

/**
 * The server forgets a closed room, and a reload must not.
 * @param {State} state
 * @param {Mark | null} mark
 */
export function rememberEnding(state, mark) {
  if (!state.players.O) return; // There was no match.
  inTab.set("endings", [{ state, mark }, ...endings()].slice(0, ENDINGS_KEPT));
}

/**
 * How many of the first `newer` lines are the last `older` ones.
 * @param {Chat[]} older
 * @param {Chat[]} newer
 */
function overlap(older, newer) {
  const words = (/** @type {Chat[]} */ lines) =>
    lines.map(({ mark, text }) => mark + text).join("\n");
  let count = Math.min(older.length, newer.length);
  while (count > 0 && words(older.slice(-count)) !== words(newer.slice(0, count))) count -= 1;
  return count;
}
