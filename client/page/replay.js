// The screen that steps through a finished game, with the server's review of it.

import { Board, placeOf, positionAfter } from "./board.js";
import * as coach from "./coach.js";
import { Refusal } from "./connection.js";
import { byId, fitLine, make, setText, showRows } from "./dom.js";
import { ask, drawNotice } from "./notices.js";
import { PlayerCard } from "./player_card.js";
import { sameName } from "./protocol.js";
import { gameIn, reviewLink } from "./saved_games.js";
import { linkBox } from "./sharing.js";
import { boardsIn, localTime, refusalText, resultText, variantName } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Message, Mistake, Review } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Game } from "./saved_games.js" */

/**
 * A mistake that the board has gone back to.
 * @typedef {object} Lesson
 * @property {Mistake} mistake
 * @property {boolean} isTry Whether the reader looks for the better move, or is just shown it.
 * @property {boolean} isShown Whether the better move is.
 * @property {string} [tried]
 */

const AUTOPLAY_STEP_MS = 900;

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
    byId("replay-players").append(X.element, make("small", {}, "vs"), O.element);
    this.#connectSteps();
    byId("replay-auto").onclick = () => (this.#autoplay ? this.#seek(this.#count) : this.#play());
    byId("try-again").onclick = () => this.#teach(this.#ownMistakes[0], true);
    byId("coach-answer").onclick = () => this.#amendLesson({ isShown: true, tried: undefined });
    byId("coach-next").onclick = () => this.#teach(this.#nextMistake, true);
    byId("review-share").onclick = () => {
      const link = linkBox(this.#game ? reviewLink({ ...this.#game, me: null }) : "/");
      const body = [make("p", {}, "The link holds the whole game, and nothing is stored."), link];
      ask({ title: "Send this game to a friend", body, no: "Close" });
    };
  }

  /** @param {Route} route */
  section({ screen, subject }) {
    if (screen === "review" && subject !== this.#subject) this.#open(subject, gameIn(subject));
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
    if (section !== "notice") return "Review";
    if (screen === "replay") return drawNotice("No such game", "This server has no such game.");
    const why = "A review's address holds the whole game, and this one is cut short or mistyped.";
    return drawNotice("This link is not whole", `${why} Ask for it again.`);
  }

  /** @param {number} id @returns {Promise<Game | null>} */
  async #fetch(id) {
    if (!Number.isSafeInteger(id) || id < 1) return null;
    const [game] = (await this.#connection.ask({ type: "history", id })).history.games;
    if (!game) return null;
    const isMe = (/** @type {Mark} */ mark) => sameName(game.players[mark], this.#connection.name);
    return { ...game, me: isMe("X") === isMe("O") ? null : isMe("X") ? "X" : "O" };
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
      if (!step || byId("replay").hidden || this.#lesson?.isTry) return;
      if (event.altKey || event.metaKey) return;
      event.preventDefault();
      step();
    };
    addEventListener("keydown", onKey);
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

  get #ownMistakes() {
    return this.#game && this.#review ? coach.ownMistakes(this.#game, this.#review) : [];
  }

  get #nextMistake() {
    return this.#ownMistakes.find(({ ply }) => ply > this.#count);
  }

  /** @param {Mistake | undefined} mistake None ends the lessons. @param {boolean} isTry */
  #teach(mistake, isTry) {
    this.#seek(mistake?.ply ?? Infinity);
    if (mistake) this.#lesson = { mistake, isTry, isShown: !isTry };
    this.#onChange();
    scrollTo(0, 0);
  }

  /** @param {string} square */
  #try(square) {
    if (!this.#lesson || this.#lesson.isShown) return;
    this.#amendLesson({ tried: square, isShown: this.#lesson.mistake.good.includes(square) });
  }

  /** @param {Partial<Lesson>} change */
  #amendLesson(change) {
    if (this.#lesson) this.#lesson = { ...this.#lesson, ...change };
    this.#onChange();
  }

  /** @param {Game} game */
  #drawBoard(game) {
    const position = positionAfter({ ...game, boards: boardsIn(game.variant) }, this.#count);
    const { mistake, isShown, tried } = this.#lesson ?? {};
    const better = isShown ? (tried ?? mistake?.better) : null;
    this.#board.draw(position, {
      playable: isShown === false,
      ghost: better ?? (tried && mistake?.legal.includes(tried) ? tried : null),
      advised: better,
      faulted: mistake?.played,
    });
    for (const mark of /** @type {Mark[]} */ (["X", "O"])) {
      const note = mark === game.me ? "you" : "";
      const level = mark === game.computer?.mark ? game.computer.level : undefined;
      const toMove = position.turn === mark;
      this.#cards[mark].draw({ name: game.players[mark], level, toMove, note });
    }
    let words = moveText(game, this.#count);
    if (position.result) words = resultText(game.result, game.variant, game.players);
    if (mistake) {
      const headline = `${isShown ? "A" : "Find a"} better move for ${position.turn}`;
      words = { headline, detail: `Move ${mistake.ply + 1} of ${game.moves.length}.` };
    }
    fitLine(byId("replay-headline"), words.headline, Object.values(game.players));
    fitLine(byId("replay-detail"), words.detail, Object.values(game.players));
    const when = game.ended ? ` · ${localTime(game.ended)}` : "";
    setText(byId("replay-facts"), variantName(game.variant) + when);
  }

  /** @param {Game} game */
  #drawSteps(game) {
    this.#slider.max = String(game.moves.length);
    this.#slider.valueAsNumber = this.#count;
    setText(byId("replay-auto"), this.#autoplay ? "Pause" : "Play");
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
    const waiting = this.#whyNoReview ? `There is no review. ${this.#whyNoReview}` : "";
    setText(byId("verdict"), review ? coach.verdict(game, review) : waiting);
    byId("chances").hidden = !review || game.moves.length === 0;
    // The button is there from the start, or the review's coming would move the others.
    const again = byId("try-again", HTMLButtonElement);
    again.hidden = this.#lesson !== null;
    again.disabled = this.#ownMistakes.length === 0;
    const offer = game.me ? "Try your mistakes again" : "Try the mistakes yourself";
    const none = review
      ? "No mistake to try again"
      : this.#whyNoReview
        ? "No review"
        : "Reviewing…";
    setText(again, again.disabled ? none : offer);
    const rows = (review?.mistakes ?? []).map((mistake) => ({
      mistake,
      title: coach.mistakeTitle(game, mistake),
      cost: review ? coach.costText(game, review, mistake) : "",
    }));
    showRows(byId("mistakes"), rows, ({ mistake, title, cost }) => {
      const words = [make("strong", {}, title), make("small", {}, cost)];
      const row = make("button", { class: "row onward", type: "button" });
      row.append(make("span", { class: "row-text" }, ...words));
      row.onclick = () => this.#teach(mistake, false);
      return make("li", {}, row);
    });
    if (!review) return;
    showRows(byId("chart"), [review], (each) => make("div", {}, ...coach.chartOf(each)));
    byId("chart").style.setProperty("--at", `${(100 * this.#count) / game.moves.length}%`);
    const share = review.chances[this.#count];
    setText(byId("chances-x"), `X ${share}%`);
    setText(byId("chances-o"), `O ${100 - share}%`);
  }

  /** @param {Game} game */
  #drawLesson(game) {
    byId("coach").hidden = !this.#lesson;
    byId("replay").classList.toggle("teaching", this.#lesson !== null);
    if (!this.#lesson || !this.#review) return;
    const { mistake, isTry, isShown, tried } = this.#lesson;
    const cost = coach.costText(game, this.#review, mistake);
    let text = `The square with the red stroke was played. ${cost}`;
    if (isShown) text = `Better was ${placeOf(mistake.better)}, in the green frame. ${text}`;
    setText(byId("coach-text"), tried ? coach.judge(mistake, tried) : text);
    byId("coach-answer").hidden = isShown;
    byId("coach-next").hidden = !isShown;
    const more = isTry ? "Next mistake" : "Try the next mistake";
    setText(byId("coach-next"), this.#nextMistake ? more : "Done");
  }
}

/** @param {Game} game @param {number} count */
function moveText(game, count) {
  if (count === 0) {
    return { headline: "The start", detail: `${game.players[game.first]} opens.` };
  }
  return {
    headline: `Move ${count} of ${game.moves.length}`,
    detail: `${coach.moverOf(game, count - 1)} played ${placeOf(game.moves[count - 1])}.`,
  };
}
