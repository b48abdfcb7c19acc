// A party on a player's phone: waiting, playing and the standings, by turns.

import { awaitsTap } from "./awake.js";
import { byId, setText } from "./dom.js";
import { identityIn, noteSeen } from "./entrant.js";
import { Feed } from "./feed.js";
import { HostButtons } from "./host.js";
import { hostKey } from "./keys.js";
import { say } from "./language.js";
import { saveCsv } from "./party_csv.js";
import * as parts from "./party_parts.js";
import * as words from "./party_words.js";
import { sameName } from "./protocol.js";
import { currentRoute, go, isArriving, links, setArriving } from "./routes.js";
import { reviewLink, savedGames } from "./saved_games.js";
import { joinParty } from "./seating.js";
import { handOver } from "./welcome.js";
import { refusalText } from "./words.js";

/** @import { Party } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Seat } from "./seat.js" */
/** @import { TableView } from "./table_view.js" */

const TICK_MS = 250;

export class PartyScreen {
  #seat;
  #entrant;
  #view;
  #feed;
  #hostButtons;
  #liveGame = new parts.LiveGames(byId("party-game"));
  #ticking = 0;
  /** Whether the list had this player's name, when it was last looked at. */
  #wasListed = true;

  /** @param {Seat} seat @param {TableView} view */
  constructor(seat, view) {
    this.#seat = seat;
    this.#entrant = seat.entrant;
    this.#view = view;
    this.#feed = new Feed(seat.onChange);
    this.#hostButtons = new HostButtons(byId("party-host"), this.#feed);
    byId("party-rest").onclick = () => seat.entrant.pause("chosen");
    byId("party-join").onclick = () => joinParty(seat, currentRoute().subject);
    byId("party-claim").onclick = async () =>
      (await handOver()).claimPlace(seat, currentRoute().subject);
    byId("party-csv").onclick = () => this.#feed.state && saveCsv(this.#feed.state);
  }

  /** Nobody needs a name to read the results, or to play in a place that was handed over. */
  get needsName() {
    if (!this.#feed.state && !this.#feed.isMissing) return null;
    return this.#isOpen && !this.#you;
  }

  invitation() {
    this.#feed.follow(currentRoute().subject);
    const { state } = this.#feed;
    return (
      state && {
        who: say("welcome.joinParty", { party: state.party }),
        rules: words.partyRules(state),
      }
    );
  }

  /** @param {Route} route */
  section({ subject }) {
    const { party, ticket, state } = this.#seat;
    const isSeated = party !== undefined && sameName(party, subject);
    this.#feed.follow(subject, isSeated && ticket !== null);
    this.#ticking ||= setInterval(this.#seat.onChange, TICK_MS);
    const isInBreak = Date.now() < this.#entrant.nextAt && this.#entrant.isWaiting;
    if (isSeated && state && (ticket || isInBreak)) return "table";
    return this.#feed.isMissing ? "notice" : this.#feed.state ? "party" : "loading";
  }

  /** @param {Route} route @param {string} section */
  draw({ subject }, section) {
    if (section === "notice") return parts.drawNoSuchParty();
    if (section === "table") return this.#drawTable();
    if (this.#feed.state) this.#drawBetweenGames(this.#feed.state);
    return say("party.named", { party: subject });
  }

  /** Opening a party's link is asking to take part. @param {Route} route */
  act({ subject }) {
    const { state, isMissing } = this.#feed;
    const entrant = this.#entrant;
    if (entrant.isIn(subject) && isMissing) entrant.forget();
    if (!state) return;
    if (entrant.isIn(subject) && this.#seat.connection.online) this.#followList(state);
    if (isArriving()) {
      setArriving(false);
      if (this.#isOpen) joinParty(this.#seat, subject);
    }
    const next = this.#feed.takeNext();
    if (!next) return;
    entrant.moveOn(subject, next);
    go(links.party(next));
  }

  wake() {
    this.#feed.wake();
  }

  hide() {
    if (this.#entrant.refusal) this.#entrant.forget(); // It has been read.
    this.#feed.stop();
    clearInterval(this.#ticking);
    this.#ticking = 0;
    this.#wasListed = true;
  }

  get #isOpen() {
    return ["gathering", "running"].includes(this.#feed.state?.status ?? "");
  }

  /** This player's name in the party. */
  get #you() {
    return identityIn(currentRoute().subject)?.you;
  }

  get #me() {
    return this.#feed.state?.players.find(({ name }) => name === this.#you);
  }

  /** One who rests, or was removed, may have no other news than the list. @param {Party} state */
  #followList(state) {
    const { party, status } = state;
    const entrant = this.#entrant;
    const [wasListed, isListed] = [this.#wasListed, Boolean(this.#me)];
    this.#wasListed = isListed;
    entrant.noteStatus(state);
    if (status === "over") {
      entrant.lookIn();
      entrant.forget();
    } else if (entrant.refusal) {
      if (isListed && !wasListed) entrant.join(party); // The host has restored this player.
    } else if (entrant.rest && wasListed && !isListed) {
      entrant.lookIn();
    }
  }

  /** "4 points · 2nd of 31". */
  #standing() {
    const me = this.#me;
    if (!me?.place) return "";
    const placed = this.#feed.state?.players.filter(({ place }) => place !== null) ?? [];
    const place = say("party.rankOf", { rank: me.place, all: placed.length });
    return `${say("party.points", { count: me.points })} · ${place}`;
  }

  #drawTable() {
    const [seat, entrant, { state }] = [this.#seat, this.#entrant, this.#feed];
    const isBetween = !seat.ticket && this.#isOpen;
    if (!seat.ticket && !document.hidden) noteSeen(seat.room);
    const seconds = Math.ceil((entrant.nextAt - Date.now()) / 1000);
    const isNextSoon = isBetween && state?.format === "arena";
    const time = isNextSoon ? say("party.nextIn", { seconds }) : words.timeText(this.#feed);
    const { lastGame } = entrant;
    return this.#view.draw(seat, {
      note: [this.#standing(), time].filter(Boolean).join(" · "),
      rules: state ? words.scoringText(state) : "",
      worth: lastGame?.room === seat.room ? words.worthText(lastGame) : null,
      rest: isBetween ? () => entrant.pause("chosen") : undefined,
    });
  }

  /** @param {Party} state */
  #drawBetweenGames(state) {
    const { party, next } = state;
    const entrant = this.#entrant;
    const isOut = Boolean(identityIn(party)?.isOut);
    const isReady = entrant.isIn(party) && entrant.isWaiting && !this.#seat.ticket;
    const { headline, detail } = this.#words(state, isReady);
    const facts = [words.formatText(state), words.partyRules(state), words.timeText(this.#feed)];
    setText(byId("party-facts"), facts.filter(Boolean).join(" · "));
    setText(byId("party-headline"), headline);
    setText(byId("party-detail"), detail);
    setText(byId("party-standing"), isOut ? "" : this.#standing());
    byId("party-awake").hidden = !awaitsTap();
    byId("party-host").hidden = hostKey(party) === null;
    byId("party-rest").hidden = !isReady || !this.#isOpen;
    byId("party-join").hidden = isReady || !this.#isOpen || (isOut && entrant.isIn(party));
    setText(byId("party-join"), this.#you ? say("party.playOn") : say("party.join"));
    byId("party-next", HTMLAnchorElement).href = links.party(next ?? party);
    byId("party-next").hidden = !next;
    this.#hostButtons.draw(state);
    this.#drawAsides(state);
    this.#drawLists(state, isOut ? undefined : this.#you);
    this.#liveGame.draw(this.#feed, 1);
  }

  /** @param {Party} state */
  #drawAsides(state) {
    const { party, status, variant } = state;
    const lastGame = savedGames().find((game) => game.party === party);
    byId("party-review", HTMLAnchorElement).href = lastGame ? reviewLink(lastGame) : links.lobby;
    byId("party-review").hidden = !lastGame;
    byId("party-learn").hidden = variant === "classic" || status === "over";
    byId("party-screen", HTMLAnchorElement).href = links.bigScreen(party);
    byId("party-lost").hidden = status === "over";
    byId("party-csv").hidden = status !== "over" || words.isCalledOff(state);
  }

  /** @param {Party} state @param {string} [you] */
  #drawLists(state, you) {
    const [isGathering, isOver] = [state.status === "gathering", state.status === "over"];
    const here = words.playersHere(state).length;
    byId("party-list").hidden = words.isCalledOff(state);
    setText(
      byId("party-list-title"),
      isGathering ? say("party.hereSoFar", { count: here }) : say("records.standings"),
    );
    setText(byId("party-legend"), isGathering ? "" : words.recordLegend(state));
    setText(byId("party-scoring"), words.scoringText(state));
    byId("party-names").hidden = !isGathering;
    byId("party-places").hidden = isGathering;
    byId("party-podium").hidden = !isOver;
    if (isGathering) parts.showNames(byId("party-names"), state, you);
    else parts.showPlaces(byId("party-places"), state, state.players, you);
    if (isOver) parts.showPodium(byId("party-podium"), state);
  }

  /** What is going on, and why. @param {Party} state @param {boolean} isReady */
  #words(state, isReady) {
    const { party, status } = state;
    const { refusal, rest } = this.#entrant;
    const isIn = this.#entrant.isIn(party);
    const lines = (/** @type {string} */ headline, detail = "") => ({ headline, detail });
    if (isIn && refusal?.code === "bad_token") {
      return this.#me
        ? lines(say("party.handedOver"), say("party.handedOverWhy"))
        : lines(say("party.removed"), say("party.removedWhy"));
    }
    if (words.isCalledOff(state)) {
      return lines(say("party.calledOff"), say("party.calledOffWhy"));
    }
    if (status === "over") return lines(say("party.over"));
    if (status === "ending") {
      return lines(say("party.ending"), say("party.endingWhy"));
    }
    if (isIn && refusal) return lines(say("party.cannotJoin"), refusalText(refusal));
    if (this.#seat.ticket) return lines(say("party.otherTable"), say("party.otherTableWhy"));
    if (isIn && rest) {
      return lines(say("party.resting"), rest === "over" ? "" : say(`party.rests.${rest}`));
    }
    if (!isReady) return lines(say("party.named", { party }), say("party.joinWhy"));
    if (status === "gathering") {
      return lines(say("party.youAreIn"), say("party.youAreInWhy"));
    }
    return words.waitingText(state, this.#you);
  }
}
