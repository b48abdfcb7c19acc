// What a table's address shows: one's own seat, somebody else's match, or why there is neither.

import { say } from "./language.js";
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

/** The end of a private table's name, which a public table must not show. */
const SECRET = /[\da-f]{12}/i;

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

  /** Nobody is asked for a name only to be told that the table has gone. */
  get needsName() {
    const route = currentRoute();
    const { state, isMissing } = this.#spectator;
    if (route.mode === "watch") return false;
    if (isMissing) return mayMake(route) && withoutStrays(route.subject) === route.subject;
    return state ? true : null;
  }

  /** Who waits here, and by what rules, for a newcomer who has yet to give a name. */
  invitation() {
    if (this.#seat.ticket) return null;
    this.#watch(currentRoute());
    const { state, isLive, isMissing } = this.#spectator;
    if (isMissing) return { who: say("notice.noTable"), rules: say("welcome.mayOpen") };
    if (!state || !isLive) return null;
    const { X, O } = state.players;
    const who = O
      ? say("welcome.watch", { x: X.name, o: O.name })
      : say("welcome.invites", { name: X.name });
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
    if (section === "loading") return say("common.title");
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
    } else if (state && this.#arrivalTakesSeat(route) && seat.connection.online) {
      setArriving(false);
      sitDown(seat, { ...rulesOf(state), room, existing: true });
    } else if (isLive) {
      setArriving(false);
    }
  }

  refresh() {
    return this.#spectator.refresh();
  }

  wake() {
    this.#spectator.wake();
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
  #watch({ subject, mode }) {
    this.#spectator.isEager = mode === "watch" && !isGenerated(subject);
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
    const { state, isLive } = this.#spectator;
    const isBusy = this.#seat.ticket || this.#seat.entrant.isWaiting || this.#ticketHere(route);
    if (!isArriving() || route.mode === "watch" || isBusy) return false;
    return isLive && state?.status === "waiting";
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
      isFree ? say("notice.yourTable") : say("notice.yourGame"),
      isFree ? say("notice.waitsElsewhere") : say("notice.openElsewhere"),
      {
        [isFree ? say("notice.waitHere") : say("notice.playHere")]: take,
        ...(isFree ? { [say("notice.otherSeat")]: () => this.#sitAtFreeSeat(room) } : {}),
        [say("notice.justWatch")]: () => redirect(links.watch(room)),
      },
    );
  }

  /** @param {Route} route */
  #drawMissing(route) {
    const { subject: room, mode } = route;
    if (mode === "watch" && isGenerated(room)) {
      return drawNotice(say("notice.noTable"), say("notice.gone"));
    }
    if (mode === "watch") {
      return drawNotice(say("notice.awaitMatch"), say("notice.awaitMatchWhy", { room }));
    }
    if (mayMake(route)) {
      return drawNotice(say("notice.noTable"), say("notice.mayOpen", { room }), {
        [say("table.openHere")]: () => this.#open(room),
      });
    }
    return drawNotice(say("notice.noTable"), say("notice.mayReturn"));
  }
}

/** Whether a tap may make the table, if it is missing. @param {Route} route */
function mayMake({ subject, mode }) {
  return mode === "open" && !isGenerated(subject) && !SECRET.test(subject);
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
