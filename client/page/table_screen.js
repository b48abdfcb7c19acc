// What a table's address shows: one's own seat, somebody else's match, or why there is neither.

import { drawNotice, showRefusal } from "./notices.js";
import { isGenerated, rulesOf } from "./protocol.js";
import { currentRoute, isArriving, links, redirect, setArriving } from "./routes.js";
import { linkTo, mayGiveUp, sitDown } from "./seating.js";
import { Spectator, isDeserted } from "./spectator.js";
import { isFor, ticketsBesides } from "./tickets.js";
import { rulesText } from "./words.js";

/** @import { Route } from "./routes.js" */
/** @import { Seat } from "./seat.js" */
/** @import { TableView } from "./table_view.js" */
/** @import { Ticket } from "./tickets.js" */

export class TableScreen {
  #seat;
  #view;
  #spectator;
  /** Whether the seat's table is what this screen last showed. */
  #showedSeat = false;

  /** @param {Seat} seat @param {TableView} view */
  constructor(seat, view) {
    this.#seat = seat;
    this.#view = view;
    this.#spectator = new Spectator(seat.onChange);
    this.#spectator.onChat = (chat) => view.chat.announce(chat, this.#spectator);
  }

  get needsName() {
    return currentRoute().mode !== "watch";
  }

  /** Who waits here, and by what rules, for a newcomer who has yet to give a name. */
  invitation() {
    if (this.#seat.ticket) return null;
    this.#watch(currentRoute());
    const { state, isLive } = this.#spectator;
    if (!state || !isLive) return null;
    const { X, O } = state.players;
    const who = O ? `Watch ${X.name} play ${O.name}` : `${X.name} invites you to play`;
    return { who, rules: rulesText(state) };
  }

  /** @param {Route} route */
  section(route) {
    const seat = this.#seat;
    this.#showedSeat = this.#showsSeat(route);
    if (this.#showedSeat) {
      this.#spectator.stop();
      return seat.state ? "table" : "loading";
    }
    this.#watch(route);
    const { state, isMissing } = this.#spectator;
    if (!state && !isMissing) return "loading";
    if (this.#ticketHere(route)) return "notice";
    if (this.#arrivalTakesSeat(route)) return "loading";
    return state ? "table" : "notice";
  }

  /** @param {Route} route @param {string} section */
  draw(route, section) {
    const participant = this.#showedSeat ? this.#seat : this.#spectator;
    const ticket = this.#ticketHere(route);
    if (section === "table") return this.#view.draw(participant, this.#offers(route));
    if (section === "loading") return "Tic-tac-toe";
    return ticket ? this.#drawElsewhere(route, ticket) : this.#drawMissing(route);
  }

  /** Does what the address asks for, once it is known how the room stands. @param {Route} route */
  act(route) {
    const { subject: room, mode } = route;
    const seat = this.#seat;
    const { state, isLive, isMissing } = this.#spectator;
    if (this.#showsSeat(route)) {
      setArriving(false);
      // A quick match that was sought again has another room.
      if (seat.isLive && seat.room && links.table(room) !== linkTo(seat)) redirect(linkTo(seat));
    } else if (isMissing && mode === "open" && withoutStrays(room) !== room) {
      redirect(links.table(withoutStrays(room)));
    } else if (this.#arrivalTakesSeat(route) && seat.connection.online) {
      setArriving(false);
      sitDown(seat, isLive && state ? { ...rulesOf(state), room, existing: true } : { room });
    } else if (isLive) {
      setArriving(false);
    }
  }

  refresh() {
    return this.#spectator.refresh();
  }

  hide() {
    this.#spectator.stop();
    if (this.#showedSeat && !this.#seat.ticket) this.#seat.clear(); // Its ending has been seen.
    this.#showedSeat = false;
  }

  /** @param {Route} route */
  #showsSeat({ subject, mode }) {
    return mode !== "watch" && this.#seat.isAt(subject);
  }

  /** @param {Route} route */
  #watch({ subject }) {
    this.#spectator.watch(subject, this.#seat.connection.name);
  }

  /** This browser's seat in the room, which another tab has. @param {Route} route */
  #ticketHere({ subject, mode }) {
    if (mode === "watch") return undefined;
    return ticketsBesides(this.#seat.ticket).find((ticket) => isFor(ticket, subject));
  }

  /**
   * Opening a link is asking for its free seat, unless that costs another.
   * @param {Route} route
   */
  #arrivalTakesSeat(route) {
    const { state, isLive, isMissing } = this.#spectator;
    const isBusy = this.#seat.ticket || this.#seat.entrant.isWaiting || this.#ticketHere(route);
    if (!isArriving() || route.mode === "watch" || isBusy) return false;
    if (!isLive) return isMissing && route.mode === "open" && !isGenerated(route.subject);
    return state?.status === "waiting";
  }

  /** The ways to a seat here, for the buttons of the table. @param {Route} route */
  #offers({ subject: room, mode }) {
    const { state } = this.#showedSeat ? this.#seat : this.#spectator;
    if (mode === "watch" || !state) return {};
    const canOpen = state.status === "closed" || (!this.#showedSeat && isDeserted(state));
    return {
      sit: this.#showedSeat ? undefined : () => this.#sitAtFreeSeat(room),
      open: canOpen && !isGenerated(room) ? () => this.#open(room) : undefined,
    };
  }

  /** @param {string} room */
  async #sitAtFreeSeat(room) {
    const shown = this.#spectator.state;
    if (!shown || !(await mayGiveUp(this.#seat))) return;
    if (this.#spectator.state?.status !== "waiting") return; // The screen shows who was quicker.
    await sitDown(this.#seat, { ...rulesOf(shown), room, existing: true });
  }

  /** @param {string} room */
  async #open(room) {
    const { state } = this.#showedSeat ? this.#seat : this.#spectator;
    const rules = state ? rulesOf(state) : {};
    if (await mayGiveUp(this.#seat)) await sitDown(this.#seat, { ...rules, room });
  }

  /** @param {Route} route @param {Ticket} ticket */
  #drawElsewhere({ subject: room }, ticket) {
    const isFree = this.#spectator.state?.status === "waiting";
    const take = async () => {
      if (await mayGiveUp(this.#seat)) await this.#seat.take(ticket).catch(showRefusal);
    };
    return drawNotice(
      isFree ? "This is your table" : "This is your game",
      isFree ? "You are waiting at it in another tab." : "It is open in another tab or program.",
      {
        [isFree ? "Wait here" : "Play here"]: take,
        ...(isFree ? { "Take the other seat": () => this.#sitAtFreeSeat(room) } : {}),
        "Just watch": () => redirect(links.watch(room)),
      },
    );
  }

  /** @param {Route} route */
  #drawMissing({ subject: room, mode }) {
    if (mode === "watch") {
      return drawNotice("Waiting for a match", `The next match at "${room}" will be shown here.`);
    }
    return drawNotice(
      "No such table",
      "Its match may be over, or the link may be cut short. If the link is new, wait here: the " +
        "table appears when your friend is back.",
      mode === "open" && !isGenerated(room) ? { "Open a table here": () => this.#open(room) } : {},
    );
  }
}

/**
 * A link at the end of a sentence, or in brackets, often takes their mark along.
 * @param {string} room
 * @returns {string}
 */
function withoutStrays(room) {
  const last = room.slice(-1);
  const opener = { ")": "(", "]": "[", ">": "<", "”": "“" }[last];
  const count = (/** @type {string} */ mark) => room.split(mark).length;
  const isStray = opener ? count(opener) < count(last) : ".,;:".includes(last);
  return isStray && room.length > 1 ? withoutStrays(room.slice(0, -1)) : room;
}
