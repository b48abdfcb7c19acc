// The screen that steps through a finished game, with the server's review of it.

import { Board, placeOf, positionAfter } from "./board.js";
import * as coach from "./coach.js";
import { Refusal } from "./connection.js";
import { byId, fitLine, make, setText, showRows } from "./dom.js";
import { dateText, numberText, say } from "./language.js";
import { ask, drawNotice } from "./notices.js";
import { PlayerCard } from "./player_card.js";
import { isGuest, sameName } from "./protocol.js";
import { gameIn, reviewLink, sidesPlayedHere } from "./saved_games.js";
import { linkBox } from "./sharing.js";
import { boardsIn, refusalText, resultText, variantName } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Message, Mistake, Review } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Game } from "./saved_games.js" */

/**
 * A mistake that the board has gone back to.
 * @typedef {object} Lesson
 * @property {Mistake} mistake
 * @property {boolean} [isShown] Whether the better move is. Until then, the reader looks for it.
 * @property {string} [tried]
 * @property {number} [playedOut] How many moves of the mistake and its reply are on the board.
 */

const AUTOPLAY_STEP_MS = 900;
const REPLY_STEP_MS = 1200;

export class Replay {
  #connection;
  #onChange;
  #board = new Board((square) => this.#try(square));
  #cards = { X: new PlayerCard("X"), O: new PlayerCard("O") };
  #slider = byId("replay-slider", HTMLInputElement);
  /** The address whose game has been looked for. @type {string | null} */
  #subject = null;
  /** @type {Game | null} */
  #game = null;
  /** @type {Review | null} */
  #review = null;
  /** The game whose review the server is working on. It takes one at a time. @type {Game | null} */
  #awaited = null;
  #whyNoReview = "";
  /** @type {Lesson | null} */
  #lesson = null;
  /** How many moves are on the board. */
  #count = 0;
  #autoplay = 0;

  /** @param {Connection} connection @param {() => void} onChange */
  constructor(connection, onChange) {
    this.#connection = connection;
    this.#onChange = onChange;
    const { X, O } = this.#cards;
    byId("replay-board").append(this.#board.element);
    byId("replay-players").append(X.element, make("small", {}, say("replay.versus")), O.element);
    this.#connectSteps();
    byId("replay-auto").onclick = () => (this.#isPlaying ? this.#seek(this.#count) : this.#play());
    byId("try-again").onclick = () => this.#teach(this.#ownMistakes[0]);
    byId("coach-why").onclick = () => this.#toggleWhy();
    byId("coach-answer").onclick = () => this.#amendLesson({ isShown: true, tried: undefined });
    byId("coach-next").onclick = () => this.#teach(this.#nextMistake);
    byId("review-share").onclick = () => {
      const link = linkBox(this.#game ? reviewLink(this.#game) : "/");
      const body = [make("p", {}, say("replay.linkHolds")), link];
      ask({ title: say("replay.sendTitle"), body, no: say("common.close") });
    };
  }

  /** @param {Route} route */
  section({ screen, subject }) {
    if (screen === "review" && subject !== this.#subject) {
      const game = gameIn(subject);
      const [side, other] = game ? sidesPlayedHere(game) : [];
      this.#open(subject, game && { ...game, me: other ? this.#sideNamed(game) : side });
    }
    return subject !== this.#subject ? "loading" : this.#game ? "replay" : "notice";
  }

  /** @param {Route} route */
  async load({ screen, subject }) {
    if (screen === "replay" && (subject !== this.#subject || !this.#game)) {
      this.#open(subject, await this.#fetch(Number(subject)));
    }
    await this.refresh();
  }

  /** Asks for the review, or asks again, since a busy server may be free by now. */
  async refresh() {
    const game = this.#game;
    if (!game || this.#review || this.#awaited) return;
    this.#awaited = game;
    try {
      const { variant, first, moves } = game;
      await this.#connection.ask({ type: "review", variant, first, moves });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#awaited = null;
      if (game === this.#game && error.code !== "offline") this.#whyNoReview = refusalText(error);
    }
  }

  /**
   * A review comes in its own time, and not at all once the connection is lost.
   * @param {Message} message
   */
  receive(message) {
    if (message.type === "welcome" && !this.#connection.online) this.#awaited = null;
    if (message.type !== "review") return;
    if (this.#awaited === this.#game) this.#review = message;
    this.#awaited = null;
    this.#onChange();
  }

  hide() {
    this.#pause();
  }

  /** @param {Route} route @param {string} section */
  draw({ screen }, section) {
    if (section === "replay" && this.#game) {
      this.#drawBoard(this.#game);
      this.#drawSteps(this.#game);
      this.#drawReview(this.#game);
      this.#drawLesson(this.#game);
    }
    if (section !== "notice") return say("replay.title");
    if (screen === "replay") return drawNotice(say("replay.missing"), say("replay.missingWhy"));
    return drawNotice(say("replay.cut"), say("replay.cutWhy"));
  }

  /** @param {number} id @returns {Promise<Game | null>} */
  async #fetch(id) {
    if (!Number.isSafeInteger(id) || id < 1) return null;
    const [game] = (await this.#connection.ask({ type: "history", id })).history.games;
    if (!game) return null;
    return { ...game, me: this.#sideNamed(game) };
  }

  /** The side that has the reader's name, if just one has. @param {Game} game */
  #sideNamed({ players }) {
    const { name } = this.#connection;
    const isMe = (/** @type {Mark} */ mark) => !isGuest(name) && sameName(players[mark], name);
    return isMe("X") === isMe("O") ? null : isMe("X") ? "X" : "O";
  }

  /** @param {string} subject @param {Game | null} game */
  #open(subject, game) {
    this.#subject = subject;
    this.#game = game;
    this.#review = this.#lesson = null;
    this.#whyNoReview = "";
    this.#count = game?.moves.length ?? 0;
  }

  #connectSteps() {
    const steps = {
      start: () => this.#seek(0),
      back: () => this.#seek(this.#count - 1),
      next: () => this.#seek(this.#count + 1),
      end: () => this.#seek(Infinity),
    };
    for (const [name, step] of Object.entries(steps)) byId(`replay-${name}`).onclick = step;
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    byId("chart").onclick = ({ clientX }) => {
      const { left, width } = byId("chart").getBoundingClientRect();
      this.#seek(Math.round(((clientX - left) / width) * (this.#game?.moves.length ?? 0)));
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      Home: steps.start,
      ArrowLeft: steps.back,
      ArrowRight: steps.next,
      End: steps.end,
    };
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const step = keys[event.key];
      if (!step || byId("replay").hidden || (this.#lesson && !this.#lesson.isShown)) return;
      if (event.altKey || event.metaKey) return;
      event.preventDefault();
      step();
    };
    addEventListener("keydown", onKey);
  }

  /** Whether the game plays itself. In a lesson, the same timer plays out the reply. */
  get #isPlaying() {
    return this.#autoplay !== 0 && !this.#lesson;
  }

  #pause() {
    clearInterval(this.#autoplay);
    this.#autoplay = 0;
  }

  #play() {
    const length = this.#game?.moves.length ?? 0;
    this.#seek(this.#count === length ? 0 : this.#count);
    this.#autoplay = setInterval(() => {
      this.#count = Math.min(this.#count + 1, length);
      if (this.#count === length) this.#pause();
      this.#onChange();
    }, AUTOPLAY_STEP_MS);
    this.#onChange();
  }

  /** @param {number} count */
  #seek(count) {
    this.#pause();
    this.#lesson = null;
    this.#count = Math.max(0, Math.min(count, this.#game?.moves.length ?? 0));
    this.#onChange();
  }

  get #mistakes() {
    return this.#game && this.#review ? coach.rankedMistakes(this.#game, this.#review) : [];
  }

  get #ownMistakes() {
    return this.#mistakes.filter(({ ply }) => this.#game && coach.isOwn(this.#game, ply));
  }

  /** The reader's own mistakes do not lead on to the opponent's. */
  get #nextMistake() {
    const isNow = (/** @type {Mistake} */ { ply }) => ply === this.#lesson?.mistake.ply;
    const list = this.#ownMistakes.some(isNow) ? this.#ownMistakes : this.#mistakes;
    return list[list.findIndex(isNow) + 1];
  }

  /** @param {Mistake | undefined} mistake None ends the lessons. */
  #teach(mistake) {
    this.#seek(mistake?.ply ?? Infinity);
    if (mistake) this.#lesson = { mistake };
    this.#onChange();
    scrollTo(0, 0);
  }

  /** @param {string} square */
  #try(square) {
    if (!this.#lesson || this.#lesson.isShown || this.#lesson.playedOut) return;
    this.#amendLesson({ tried: square, isShown: this.#lesson.mistake.good.includes(square) });
  }

  /** Plays out the mistake and its reply, or takes them back. */
  #toggleWhy() {
    if (this.#lesson?.playedOut) return this.#amendLesson({});
    this.#amendLesson({ playedOut: 1 });
    this.#autoplay = setInterval(() => {
      const lesson = this.#lesson;
      if (!lesson?.playedOut || lesson.playedOut > lesson.mistake.reply.length) this.#pause();
      else lesson.playedOut += 1;
      this.#onChange();
    }, REPLY_STEP_MS);
  }

  /** @param {Partial<Lesson>} change Any change ends a reply that is being played out. */
  #amendLesson(change) {
    this.#pause();
    if (this.#lesson) this.#lesson = { ...this.#lesson, playedOut: 0, ...change };
    this.#onChange();
  }

  /** @param {Game} game */
  #drawBoard(game) {
    const { mistake, isShown, tried, playedOut = 0 } = this.#lesson ?? {};
    const line = mistake && playedOut ? lineAfter(game, mistake) : game;
    const count = this.#count + playedOut;
    const position = positionAfter({ ...line, boards: boardsIn(game.variant) }, count);
    const better = isShown ? (tried ?? mistake?.better) : null;
    const lessonMarks = {
      playable: Boolean(mistake) && !isShown,
      ghost: better ?? (tried && mistake?.legal.includes(tried) ? tried : null),
      advised: better,
    };
    this.#board.draw(position, { ...(playedOut ? {} : lessonMarks), faulted: mistake?.played });
    for (const mark of /** @type {Mark[]} */ (["X", "O"])) {
      const note = mark === game.me ? say("common.you") : "";
      const level = mark === game.computer?.mark ? game.computer.level : undefined;
      const toMove = position.turn === mark;
      this.#cards[mark].draw({ name: game.players[mark], level, toMove, note });
    }
    let words = moveText(game, this.#count);
    if (position.result) words = resultText(game.result, game.variant, game.players);
    if (mistake) {
      const mark = coach.moverOf(game, mistake.ply);
      const task = say(isShown ? "coach.better" : "coach.findBetter", { mark });
      words = {
        headline: playedOut ? say("coach.whyTitle") : task,
        detail: say("replay.moveOf", { move: mistake.ply + 1, all: game.moves.length }),
      };
      if (playedOut) words.detail = playedText(game, line.moves, count - 1);
    }
    fitLine(byId("replay-headline"), words.headline, Object.values(game.players));
    fitLine(byId("replay-detail"), words.detail, Object.values(game.players));
    const when = game.ended ? ` · ${dateText(game.ended)}` : "";
    setText(byId("replay-facts"), variantName(game.variant) + when);
  }

  /** @param {Game} game */
  #drawSteps(game) {
    this.#slider.max = String(game.moves.length);
    this.#slider.valueAsNumber = this.#count;
    setText(byId("replay-auto"), this.#isPlaying ? say("replay.pause") : say("replay.play"));
    const moves = game.moves.map((move, ply) => ({ move, ply, mark: coach.moverOf(game, ply) }));
    showRows(byId("replay-moves"), moves, ({ move, ply, mark }) => {
      const button = make("button", { type: "button", tabindex: "-1", class: mark }, move);
      button.onclick = () => this.#seek(ply + 1);
      return make("li", {}, button);
    });
    byId("replay-moves")
      .querySelectorAll("button")
      .forEach((button, ply) =>
        button.setAttribute("aria-current", String(ply === this.#count - 1)),
      );
  }

  /** @param {Game} game */
  #drawReview(game) {
    const review = this.#review;
    const waiting = this.#whyNoReview ? say("replay.noReviewWhy", { why: this.#whyNoReview }) : "";
    setText(byId("verdict"), review ? coach.verdict(game, review) : waiting);
    byId("chances").hidden = !review || game.moves.length === 0;
    // The button is there from the start, or the review's coming would move the others.
    const again = byId("try-again", HTMLButtonElement);
    byId("review-actions").hidden = this.#lesson !== null;
    again.disabled = this.#ownMistakes.length === 0;
    const offer = game.me ? say("coach.tryYours") : say("coach.tryTheirs");
    const none = review
      ? say("coach.nothingToTry")
      : this.#whyNoReview
        ? say("replay.noReview")
        : say("replay.reviewing");
    setText(again, again.disabled ? none : offer);
    const rows = this.#mistakes.map((mistake) => ({
      mistake,
      badge: review ? coach.worstText(game, review, mistake) : "",
      title: coach.moveTitle(game, mistake.ply),
      text: review ? coach.costText(game, review, mistake) : "",
    }));
    showRows(byId("mistakes"), rows, (row) => reviewRow(row, () => this.#teach(row.mistake)));
    setText(byId("praise"), review ? coach.praise(game, review) : "");
    const remarks = (review ? coach.remarks(game, review) : []).map((remark) => ({
      ...remark,
      title: coach.moveTitle(game, remark.ply),
    }));
    showRows(byId("remarks"), remarks, (row) =>
      reviewRow(row, () => {
        this.#seek(row.ply + 1);
        scrollTo(0, 0);
      }),
    );
    if (!review) return;
    showRows(byId("chart"), [review], (each) => make("div", {}, ...coach.chartOf(each)));
    byId("chart").style.setProperty("--at", `${(100 * this.#count) / game.moves.length}%`);
    const share = review.chances[this.#count];
    setText(byId("chances-x"), `X ${numberText(share / 100, { style: "percent" })}`);
    setText(byId("chances-o"), `O ${numberText(1 - share / 100, { style: "percent" })}`);
  }

  /** @param {Game} game */
  #drawLesson(game) {
    byId("coach").hidden = !this.#lesson;
    byId("replay").classList.toggle("teaching", this.#lesson !== null);
    if (!this.#lesson || !this.#review) return;
    const { mistake, isShown, tried, playedOut } = this.#lesson;
    const cost = coach.costText(game, this.#review, mistake);
    const shown = isShown ? say("coach.shown", { place: placeOf(mistake.better) }) : "";
    let text = tried ? coach.judge(mistake, tried) : `${shown} ${say("coach.faulted")} ${cost}`;
    if (playedOut) {
      const mark = coach.moverOf(game, mistake.ply + 1);
      text = `${say("coach.reply", { mark, place: placeOf(mistake.reply[0]) })} ${cost}`;
    }
    setText(byId("coach-text"), text.trim());
    byId("coach-why").hidden = mistake.reply.length === 0;
    setText(byId("coach-why"), playedOut ? say("coach.takeBack") : say("coach.why"));
    byId("coach-answer").hidden = Boolean(isShown);
    const onward = this.#nextMistake ? say("coach.next") : say("common.done");
    setText(byId("coach-next"), isShown ? onward : say("learn.skip"));
    byId("coach-next").classList.toggle("primary", Boolean(isShown));
  }
}

/**
 * The game as it would have gone with best play after a mistake.
 * @param {Game} game
 * @param {Mistake} mistake
 */
function lineAfter({ first, moves }, { ply, reply }) {
  return { first, moves: [...moves.slice(0, ply + 1), ...reply], result: null };
}

/** @param {{badge?: string, title: string, text: string}} words @param {() => void} onTap */
function reviewRow({ badge, title, text }, onTap) {
  const words = [make("strong", {}, title), make("small", {}, text)];
  if (badge) words.unshift(make("em", {}, badge));
  const row = make("button", { class: "row onward", type: "button" });
  row.append(make("span", { class: "row-text" }, ...words));
  row.onclick = onTap;
  return make("li", {}, row);
}

/** @param {Game} game @param {string[]} moves @param {number} ply */
function playedText(game, moves, ply) {
  return say("status.played", { name: coach.moverOf(game, ply), place: placeOf(moves[ply]) });
}

/** @param {Game} game @param {number} count */
function moveText(game, count) {
  if (count === 0) {
    return {
      headline: say("replay.atStart"),
      detail: say("replay.opens", { name: game.players[game.first] }),
    };
  }
  return {
    headline: say("replay.moveOf", { move: count, all: game.moves.length }),
    detail: playedText(game, game.moves, count - 1),
  };
}
