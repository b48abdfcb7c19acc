// A party on a player's phone: waiting, playing and the standings, by turns.

import { byId, setText } from "./dom.js";
import { Feed, identityIn } from "./party.js";
import * as parts from "./party_parts.js";
import { currentRoute, isArriving, links, setArriving } from "./routes.js";
import { reviewLink, savedGames } from "./saved_games.js";
import { joinParty } from "./seating.js";
import { sameName } from "./protocol.js";
import { countOf } from "./words.js";

/** @import { Party } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Seat } from "./seat.js" */
/** @import { TableView } from "./table_view.js" */

const TICK_MS = 250;
const RESTS = {
  chosen: "Your points are kept. Play on when you are ready.",
  idle: "You were away from your last game, so no new one was started. Your points are kept.",
  elsewhere: "You entered this party in another tab. Play on, to bring it back here.",
  over: "",
};

export class PartyScreen {
  #seat;
  #entrant;
  #view;
  #feed;
  #hostButtons;
  #liveGame = new parts.LiveGames(byId("party-game"));
  #ticking = 0;

  /** @param {Seat} seat @param {TableView} view */
  constructor(seat, view) {
    this.#seat = seat;
    this.#entrant = seat.entrant;
    this.#view = view;
    this.#feed = new Feed(seat.onChange);
    this.#hostButtons = new parts.HostButtons(byId("party-host"), this.#feed);
    byId("party-rest").onclick = () => seat.entrant.pause("chosen");
    byId("party-join").onclick = () => joinParty(seat, currentRoute().subject);
  }

  /** Nobody needs a name to read the results, or to hear that there is no such party. */
  get needsName() {
    return this.#isOpen;
  }

  invitation() {
    const { state } = this.#feed;
    return state && { who: `Join the party ${state.party}`, rules: parts.partyRules(state) };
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
    const { state } = this.#feed;
    if (section === "notice") return parts.drawNoSuchParty();
    if (section === "table") {
      const rest =
        this.#isOpen && !this.#seat.ticket ? () => this.#entrant.pause("chosen") : undefined;
      return this.#view.draw(this.#seat, { note: this.#noteAtTable(subject), rest });
    }
    if (state) this.#drawBetweenGames(state);
    return `Party ${subject}`;
  }

  /** Opening a party's link is asking to take part. @param {Route} route */
  act({ subject }) {
    const { state, isMissing } = this.#feed;
    if (this.#entrant.isIn(subject) && (isMissing || state?.status === "over")) {
      this.#entrant.forget();
    }
    if (!isArriving() || !state) return;
    setArriving(false);
    if (this.#isOpen) joinParty(this.#seat, subject);
  }

  hide() {
    this.#feed.stop();
    clearInterval(this.#ticking);
    this.#ticking = 0;
  }

  get #isOpen() {
    return ["gathering", "running"].includes(this.#feed.state?.status ?? "");
  }

  /** "4 points · 2nd of 31". @param {string} party */
  #standing(party) {
    const players = this.#feed.state?.players ?? [];
    const me = players.find(({ name }) => name === identityIn(party)?.you);
    if (!me?.place) return "";
    return `${countOf(me.points, "point")} · ${parts.ordinal(me.place)} of ${players.length}`;
  }

  /** @param {string} party */
  #noteAtTable(party) {
    const seconds = Math.ceil((this.#entrant.nextAt - Date.now()) / 1000);
    const isBetween = !this.#seat.ticket && this.#isOpen;
    const time = isBetween ? `next game in ${seconds} s` : parts.timeText(this.#feed);
    return [this.#standing(party), time].filter(Boolean).join(" · ");
  }

  /** @param {Party} state */
  #drawBetweenGames(state) {
    const { party, status } = state;
    const entrant = this.#entrant;
    const you = identityIn(party)?.you;
    const isIn = entrant.isIn(party) && !entrant.refusal;
    const isReady = isIn && !entrant.rest && !this.#seat.ticket;
    const [headline, detail] = this.#words(state, isReady);
    setText(byId("party-facts"), `${parts.partyRules(state)} · ${parts.timeText(this.#feed)}`);
    setText(byId("party-headline"), headline);
    setText(byId("party-detail"), detail);
    setText(byId("party-standing"), this.#standing(party));
    byId("party-rest").hidden = !isReady || !this.#isOpen;
    byId("party-join").hidden = isReady || !this.#isOpen || entrant.refusal?.code === "bad_token";
    setText(byId("party-join"), you ? "Play on" : "Join the party");
    this.#hostButtons.draw(state);

    const lastGame = savedGames().find((game) => game.party === party);
    byId("party-review", HTMLAnchorElement).href = lastGame ? reviewLink(lastGame) : links.lobby;
    byId("party-review").hidden = !lastGame;
    byId("party-learn").hidden = state.variant === "classic";
    byId("party-screen", HTMLAnchorElement).href = links.bigScreen(party);

    const isGathering = status === "gathering";
    const count = state.players.length;
    setText(byId("party-list-title"), isGathering ? `Here so far: ${count}` : "Standings");
    byId("party-names").hidden = !isGathering;
    byId("party-places").hidden = isGathering;
    byId("party-podium").hidden = status !== "over";
    if (isGathering) parts.showNames(byId("party-names"), state, you);
    else parts.showPlaces(byId("party-places"), state.players, you);
    if (status === "over") parts.showPodium(byId("party-podium"), state);
    this.#liveGame.draw(this.#feed, 1);
  }

  /** What is going on, and why. @param {Party} state @param {boolean} isReady */
  #words({ party, status, players }, isReady) {
    const { refusal, rest } = this.#entrant;
    const isIn = this.#entrant.isIn(party);
    if (isIn && refusal?.code === "bad_token") return ["The host has removed you", ""];
    if (status === "over") return ["The party is over", ""];
    if (status === "ending") {
      return ["The last games", "No new game begins. Those in play still count."];
    }
    if (isIn && refusal) return ["You cannot join", refusal.message];
    if (this.#seat.ticket) return ["You are at another table", "Leave it to play in this party."];
    if (isIn && rest) return ["You are resting", RESTS[rest]];
    const scoring = "A win is 2 points, and a draw 1.";
    if (!isReady) return [`Party ${party}`, `You get a new opponent after each game. ${scoring}`];
    if (status === "gathering") {
      return [
        "You're in",
        `Keep this page open. Your first game begins when the host starts. ${scoring}`,
      ];
    }
    const others = players.filter(({ name }) => name !== identityIn(party)?.you);
    const some = (/** @type {string} */ what) => others.some(({ doing }) => doing === what);
    let why = others.length > 0 ? "Everyone else is resting." : "Nobody else has come yet.";
    if (some("playing")) why = "Everyone else is playing.";
    if (some("ready")) why = "Looking for someone whom you have not just played.";
    return ["Waiting for an opponent", why];
  }
}
