// Draws the table where a `Participant` plays or watches, with the buttons that act on the seat.

import { Board, opponent } from "./board.js";
import { ChatBox } from "./chat.js";
import { byId, fitLine, make, setText, showRows } from "./dom.js";
import { say } from "./language.js";
import {
  clockNote,
  hintText,
  isUltimate,
  lastMoveText,
  lessonText,
  namesOf,
  rematchAsker,
  statusText,
  unratedText,
  whyNot,
} from "./narration.js";
import { ask, showRefusal, toast } from "./notices.js";
import { PlayerCard } from "./player_card.js";
import { isQuick } from "./protocol.js";
import { go, links } from "./routes.js";
import { gameOf, reviewLink } from "./saved_games.js";
import { mayGiveUp, sitDown } from "./seating.js";
import { linkBox } from "./sharing.js";
import { inBrowser } from "./storage.js";
import { blockTaps } from "./taps.js";
import { LEVELS, levelChoices, rivalryText, rulesText, variantChoices } from "./words.js";

/** @import { Participant } from "./participant.js" */
/** @import { State } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */

/**
 * What the screen around a table adds to it.
 * @typedef {object} Offers
 * @property {() => void} [sit] Takes the free seat.
 * @property {() => void} [open] Opens the room anew.
 * @property {() => void} [rest] Asks the party for no next game.
 * @property {string} [note] How one stands in a party.
 * @property {string} [rules] How its points are won.
 * @property {string | null} [worth] What the result is worth there, if that would surprise.
 */

const TICK_MS = 200;

export class TableView {
  chat = new ChatBox();
  #seat;
  /** @type {Participant} The one that was drawn last. */
  #participant;
  #board = new Board((square) => this.#pick(square));
  #cards = [new PlayerCard("X"), new PlayerCard("O")];
  #score = make("strong", {});
  #draws = make("small", {});

  /** @param {Seat} seat */
  constructor(seat) {
    this.#participant = this.#seat = seat;
    byId("table-board").prepend(this.#board.element);
    const score = { "class": "score", "role": "group", "aria-label": say("table.score") };
    const [x, o] = this.#cards.map(({ element }) => element);
    byId("table-players").append(x, make("div", score, this.#score, this.#draws), o);

    byId("rematch").onclick = () => seat.offerRematch(true).catch(showRefusal);
    byId("withdraw").onclick = () => seat.offerRematch(false).catch(showRefusal);
    byId("hint").onclick = () => seat.askHint().then(() => scrollTo(0, 0), showRefusal);
    byId("undo").onclick = () => {
      blockTaps(); // A double tap must not take back two moves.
      seat.connection.ask({ type: "undo" }).catch(showRefusal);
    };
    byId("resign").onclick = () => this.#resign().catch(showRefusal);
    byId("leave").onclick = () => this.#leave();
    byId("share").onclick = () => this.#share();
    byId("lesson-done").onclick = () => {
      inBrowser.set("knows-ultimate", true);
      seat.onChange();
    };
    setInterval(() => byId("table").hidden || this.#drawPlayers(), TICK_MS);
  }

  /** @param {Participant} participant @param {Offers} [offers] @returns {string} The title. */
  draw(participant, offers = {}) {
    const { state, mark, rivalry } = participant;
    if (!state) return "";
    this.#participant = participant;
    const seat = this.#ownSeat;
    const hadFocus = document.activeElement;
    const isStopped = offers.note !== undefined && state.status === "closed" && !state.result;
    const { headline, detail } = isStopped
      ? { headline: say("table.stopped"), detail: say("table.stoppedWhy") }
      : statusText(state, mark);
    const names = namesOf(state);
    fitLine(byId("headline"), headline, [names.X, names.O]);
    const note = offers.note ?? (clockNote(state) || (rivalry ? rivalryText(rivalry) : ""));
    const advice = seat?.hint && mark ? hintText(seat.hint, mark) : null;
    fitLine(byId("detail"), advice ?? offers.worth ?? detail, [names.X, names.O]);
    fitLine(byId("rivalry"), note, [names.X, names.O]);
    byId("table").classList.toggle("in-party", offers.note !== undefined);
    byId("headline").dataset.mark = (seat?.isMyTurn ? mark : state.result?.winner) ?? "";
    setText(byId("spoken-move"), isUltimate(state) ? lastMoveText(state, mark) : "");
    setText(byId("unrated"), unratedText(state, mark));
    setText(
      byId("rules"),
      offers.rules || (mark ? rulesText(state) : `${say("table.watching")} · ${rulesText(state)}`),
    );
    this.#board.draw(state, {
      playable: Boolean(seat?.isMyTurn && seat.isLive && !seat.pendingMove),
      ghost: seat?.pendingMove?.square,
      advised: seat?.hint?.square,
    });
    this.#drawPlayers();
    this.#drawWaiting(state, offers);
    this.#drawActions(state, offers);
    this.#drawLearning(state);
    this.#drawLesson(state);
    this.chat.draw(participant);
    // A button that has just vanished must not take the keyboard's place with it.
    if (hadFocus?.closest("#table [hidden]")) this.#board.focus();
    return state.players.O ? say("table.versus", { x: names.X, o: names.O }) : say("table.waiting");
  }

  /** The seat, if it is what is drawn and its match goes on. */
  get #ownSeat() {
    return this.#participant === this.#seat && this.#seat.ticket ? this.#seat : null;
  }

  /** @param {string} square */
  #pick(square) {
    const { state, mark } = this.#participant;
    const seat = this.#ownSeat;
    if (!state || seat?.pendingMove || square === state.last) return; // A second tap means nothing.
    if (seat?.isMyTurn && state.legal.includes(square)) seat.play(square).catch(showRefusal);
    else toast(whyNot(state, mark, square));
  }

  async #resign() {
    const seat = this.#seat;
    const { room, game } = seat.state ?? {};
    const sure = await ask({
      title: say("table.resignTitle"),
      body: say("table.resignWhy"),
      yes: say("table.resign"),
      no: say("seat.keepPlaying"),
      isGrave: true,
      applies: () =>
        seat.state?.status === "playing" && seat.state.game === game && seat.room === room,
    });
    if (sure) await seat.connection.ask({ type: "resign" });
  }

  async #leave() {
    const seat = this.#ownSeat;
    if (seat && !(await mayGiveUp(seat, { meansTo: true }))) return;
    seat?.leave();
    go(links.lobby);
  }

  #share() {
    const room = this.#participant.state?.room ?? "";
    const note = say("share.watchWhy");
    const body = [make("p", {}, note), linkBox(links.watch(room))];
    ask({ title: say("share.watchTitle"), body, no: say("common.close") });
  }

  #drawPlayers() {
    const { state, stateAt, mark, isLive } = this.#participant;
    if (!state) return;
    const elapsed = isLive ? Date.now() - stateAt : null;
    for (const card of this.#cards) card.drawLive(state, elapsed, mark);
    const { X, O, draws } = state.score;
    setText(this.#score, `${X}–${O}`);
    setText(
      this.#draws,
      draws > 0 ? say("table.draws", { count: draws }) : say("table.game", { game: state.game }),
    );
  }

  /**
   * The card that covers the board until the second player comes.
   * @param {State} state
   * @param {Offers} offers
   */
  #drawWaiting(state, { sit }) {
    const ticket = this.#ownSeat?.ticket;
    const isSearching = Boolean(ticket?.join && isQuick(ticket.join));
    const isWaiting = state.status === "waiting";
    byId("waiting").hidden = !isWaiting;
    byId("rules").hidden = isWaiting;
    this.#board.element.classList.toggle("covered", isWaiting);
    if (!isWaiting) return;
    byId("invite").hidden = !ticket || isSearching;
    byId("searching").hidden = !isSearching;
    byId("offer").hidden = !sit;
    byId("not-begun").hidden = Boolean(ticket || sit);
    byId("sit-down").onclick = sit ?? null;
    showRows(byId("invite-link"), [links.invitation(state.room)], linkBox);
    setText(byId("waiting-rules"), rulesText(state));
    setText(byId("offer-note"), variantChoices()[state.variant]?.note ?? "");
  }

  /** @param {State} state @param {Offers} offers */
  #drawActions(state, { open, rest }) {
    const mark = this.#ownSeat?.mark;
    const isOver = Boolean(mark) && state.status === "over";
    const hasAsked = Boolean(mark && state.again.includes(mark));
    byId("rematch").hidden = !isOver || hasAsked;
    byId("withdraw").hidden = !isOver || !hasAsked;
    setText(
      byId("rematch"),
      rematchAsker(state, mark ?? null) ? say("table.acceptRematch") : say("table.rematch"),
    );
    byId("resign").hidden = !mark || state.status !== "playing" || Boolean(state.held);
    byId("reopen").hidden = !open;
    byId("reopen").onclick = open ?? null;
    setText(
      byId("reopen"),
      this.#participant.mark ? say("table.playAgain") : say("table.openHere"),
    );
    setText(byId("leave"), mark ? say("table.leave") : say("table.toLobby"));
    byId("share").hidden = state.status === "closed";
    byId("rest").hidden = !rest;
    byId("rest").onclick = rest ?? null;
  }

  /** A review of any game, and help against the computer. @param {State} state */
  #drawLearning(state) {
    const game = gameOf(state, this.#participant.mark);
    byId("review").hidden = !game;
    if (game) byId("review", HTMLAnchorElement).href = reviewLink(game);

    const seat = this.#ownSeat;
    const mark = seat?.mark;
    const level = LEVELS.indexOf((mark && state.players[opponent(mark)]?.level) ?? "");
    const hasHeldOwn = state.status === "over" && (state.result?.winner ?? mark) === mark;
    const harder = level >= 0 && hasHeldOwn ? LEVELS[level + 1] : undefined;
    byId("practice").hidden = level < 0 || state.status !== "playing";
    byId("hint", HTMLButtonElement).disabled = !seat?.isMyTurn;
    byId("undo", HTMLButtonElement).disabled = !mark || !state.board.includes(mark);
    byId("harder").hidden = !harder;
    if (!harder || !mark) return;
    setText(byId("harder"), say("table.nextLevel", { level: levelChoices()[harder].label }));
    const join = { variant: state.variant, computer: harder, mark };
    byId("harder").onclick = () => sitDown(this.#seat, join);
  }

  /** @param {State} state */
  #drawLesson(state) {
    const mark = isUltimate(state) ? this.#ownSeat?.mark : null;
    if (mark && state.result && state.ply > 9) inBrowser.set("knows-ultimate", true);
    const isDue = mark && state.turn && !state.held && !inBrowser.get("knows-ultimate");
    byId("lesson").hidden = !isDue;
    if (isDue) setText(byId("lesson-text"), lessonText(state, mark));
  }
}
