// The screen of a table: a function of the `Table`, and the buttons that act on it.

import { Board, opponent } from "./board.js";
import { ChatBox } from "./chat.js";
import { byId, confirmed, make, setText, showRefusal, toast } from "./dom.js";
import {
  absentee,
  isUltimate,
  lastMoveText,
  lessonText,
  namesOf,
  statusText,
  whyNot,
} from "./narration.js";
import { PlayerCard } from "./player_card.js";
import { links, returnToLobby } from "./routes.js";
import { inBrowser } from "./storage.js";
import { isQuick } from "./table.js";
import { VARIANTS, countOf, countdown, resultText, rivalryText, rulesText } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { State } from "./protocol.js" */
/** @import { Table } from "./table.js" */

const TICK_MS = 200;
const URGENT_MS = 5000;

export class TableView {
  chat;
  #table;
  #board = new Board((square) => this.#pick(square));
  #cards = { X: new PlayerCard("X"), O: new PlayerCard("O") };
  #score = make("strong", {});
  #draws = make("small", {});
  /** @type {State | null} */
  #drawn = null;
  #knowsUltimate = Boolean(inBrowser.get("knows-ultimate"));

  /** @param {Connection} connection @param {Table} table */
  constructor(connection, table) {
    this.#table = table;
    this.chat = new ChatBox(connection, table);
    byId("table-board").prepend(this.#board.element);
    byId("table-players").append(
      this.#cards.X.element,
      make(
        "div",
        { "class": "score", "role": "group", "aria-label": "Score" },
        this.#score,
        this.#draws,
      ),
      this.#cards.O.element,
    );

    byId("rematch").onclick = () =>
      connection.ask({ type: "again", answer: true }).catch(showRefusal);
    byId("resign").onclick = async () => {
      const game = table.state?.game;
      const sure = await confirmed(
        "Resign this game?",
        "You lose it, and can then play another.",
        "Resign",
      );
      if (sure && table.state?.game === game) {
        await connection.ask({ type: "resign" }).catch(showRefusal);
      }
    };
    byId("leave").onclick = async () => {
      if (!(await mayLeave(table))) return;
      table.leave();
      returnToLobby();
    };
    byId("copy-link").onclick = copyLink;
    byId("lesson-done").onclick = () => {
      this.#endLessons();
      this.draw();
      this.#board.focus();
    };
    setInterval(() => table.state && this.#drawPlayers(table.state), TICK_MS);
  }

  draw() {
    const { state, mark, isMyTurn, isLive, pendingMove, rivalry } = this.#table;
    if (!state) {
      this.#drawn = null;
      return;
    }
    const hadFocus = document.activeElement;
    const { headline, detail } = statusText(state, mark);
    setText(byId("headline"), headline);
    setText(byId("detail"), detail);
    setText(byId("spoken-move"), isUltimate(state) ? lastMoveText(state, mark) : "");
    byId("headline").className = isMyTurn ? `${mark}` : (state.result?.winner ?? "");
    setText(byId("rivalry"), rivalry ? rivalryText(rivalry) : "");
    setText(byId("rules"), `${mark ? "" : "Watching · "}${rulesText(state)}`);
    this.#board.draw(state, {
      playable: isMyTurn && isLive && !pendingMove,
      ghost: pendingMove?.square,
    });
    this.#drawPlayers(state);
    this.#drawWaiting(state);
    this.#drawActions(state);
    this.#noteChanges(state);
    this.#drawLesson(state);
    // A button that has just vanished must not take the keyboard's place with it.
    if (
      hadFocus instanceof HTMLElement &&
      byId("table").contains(hadFocus) &&
      hadFocus.closest("[hidden]")
    ) {
      this.#board.focus();
    }
  }

  /** @param {string} square */
  #pick(square) {
    const { state, mark, isMyTurn, pendingMove } = this.#table;
    if (!state || pendingMove || square === state.last) return; // A second tap means nothing.
    if (isMyTurn && state.legal.includes(square)) this.#table.play(square).catch(showRefusal);
    else toast(whyNot(state, mark, square));
  }

  /** @param {State} state */
  #drawPlayers(state) {
    const elapsed = Date.now() - this.#table.stateAt;
    for (const mark of /** @type {Mark[]} */ (["X", "O"])) {
      const player = state.players[mark];
      const toMove = state.turn === mark;
      const left = toMove ? (state.clock_ms ?? 0) - elapsed : (state.clock ?? 0) * 1000;
      const hasClock = Boolean(state.clock && state.turn && !player?.forfeit_ms);
      const level = /^Computer\/(\w+)$/.exec(player?.name ?? "")?.[1];
      let note = mark === this.#table.mark ? "you" : (level ?? "");
      if (player && !player.online) note = state.status === "closed" ? "left" : "away";
      if (player?.forfeit_ms && state.status !== "closed") {
        note = `away ${countdown(player.forfeit_ms - elapsed)}`;
      }
      this.#cards[mark].draw({
        name: level ? "Computer" : (player?.name ?? "Free seat"),
        toMove,
        note,
        clock: hasClock || (state.clock && toMove) ? countdown(left) : "",
        urgent: toMove && left < URGENT_MS,
      });
    }
    setText(this.#score, `${state.score.X}–${state.score.O}`);
    setText(
      this.#draws,
      state.score.draws > 0 ? countOf(state.score.draws, "draw") : `game ${state.game}`,
    );
  }

  /** The card that covers the board until the second player comes. @param {State} state */
  #drawWaiting(state) {
    const { mark, seat } = this.#table;
    const isSearching = Boolean(seat?.join && isQuick(seat.join));
    const isWaiting = state.status === "waiting";
    byId("waiting").hidden = !isWaiting;
    byId("rules").hidden = isWaiting;
    this.#board.element.inert = isWaiting;
    if (!isWaiting) return;
    byId("invite").hidden = !mark || isSearching;
    byId("searching").hidden = !isSearching;
    byId("offer").hidden = mark !== null;
    byId("link-is-local").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    setText(byId("link"), location.origin + links.table(state.room));
    setText(byId("waiting-rules"), rulesText(state));
    setText(byId("offer-note"), VARIANTS[state.variant]?.note ?? "");
  }

  /** @param {State} state */
  #drawActions({ status, again }) {
    const { mark } = this.#table;
    const rematch = byId("rematch");
    const hasAsked = mark !== null && again.includes(mark);
    rematch.hidden = !mark || status !== "over";
    rematch.setAttribute("aria-disabled", String(hasAsked));
    setText(
      rematch,
      hasAsked ? "Rematch offered…" : again.length > 0 ? "Accept rematch" : "Rematch",
    );
    byId("resign").hidden = !mark || status !== "playing";
    setText(byId("leave"), mark && status !== "closed" ? "Leave" : "Back to the lobby");
    byId("leave").classList.toggle("primary", status === "closed");
    byId("chat-form").hidden = status === "closed";
    byId("chat-text", HTMLInputElement).placeholder = mark
      ? "Say something"
      : "Say something to other spectators";
  }

  /** @param {State} state */
  #drawLesson(state) {
    const { mark } = this.#table;
    const isDue = mark !== null && state.turn !== null && isUltimate(state) && !this.#knowsUltimate;
    byId("lesson").hidden = !isDue;
    if (isDue) setText(byId("lesson-text"), lessonText(state, mark));
  }

  #endLessons() {
    this.#knowsUltimate = true;
    inBrowser.set("knows-ultimate", true);
  }

  /** Keeps each result in the chat, since the next game may follow at once. @param {State} state */
  #noteChanges(state) {
    const before = this.#drawn?.room === state.room ? this.#drawn : null;
    this.#drawn = state;
    if (!before) this.chat.clear();
    if (!state.result || (before?.result && before.game === state.game)) return;
    const { headline, detail } = resultText(state.result, state.variant, namesOf(state));
    this.chat.note(`Game ${state.game}: ${headline}. ${detail}`);
    if (this.#table.mark && isUltimate(state) && state.ply > 9) this.#endLessons();
  }
}

/** Asks first if leaving would lose a game. @param {Table} table */
export async function mayLeave({ state, mark }) {
  if (!mark || state?.status !== "playing") return true;
  const them = namesOf(state)[opponent(mark)];
  const consequence = absentee(state, mark)
    ? `${them} is away, and you win if they stay away. If you leave now, you lose this game.`
    : `You lose this game, and your match with ${them} ends.`;
  return confirmed("Leave the match?", consequence, "Leave");
}

/** `navigator.clipboard` does not exist on plain HTTP, but copying a selection works everywhere. */
function copyLink() {
  getSelection()?.selectAllChildren(byId("link"));
  toast(
    document.execCommand("copy")
      ? "Link copied. Send it to your friend."
      : "The link is selected; copy it.",
  );
}
