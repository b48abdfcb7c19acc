// A party on the projector: the way in, and then names, standings and games, and the finale.

import { markIcon } from "./board.js";
import { byId, setText } from "./dom.js";
import { Feed } from "./feed.js";
import { fitColumns, shrinkToFit } from "./fit.js";
import { HostButtons } from "./host.js";
import { hostKey } from "./keys.js";
import { say } from "./language.js";
import { saveCsv } from "./party_csv.js";
import * as parts from "./party_parts.js";
import * as words from "./party_words.js";
import { go, links } from "./routes.js";
import { lookUpLink, qrPicture } from "./sharing.js";

/** @import { Party } from "./protocol.js" */
/** @import { Route } from "./routes.js" */

const TICK_MS = 250;
const PLACES_IN_PLAY = 12;
const GAMES_SHOWN = 4;
const CONFETTI = 36;

export class BigScreen {
  #feed;
  #onChange;
  #hostButtons;
  #games = new parts.LiveGames(byId("big-games"));
  #ticking = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#feed = new Feed(onChange);
    this.#hostButtons = new HostButtons(byId("big-host"), this.#feed);
    byId("big-csv").onclick = () => this.#feed.state && saveCsv(this.#feed.state);
    byId("big-confetti").append(...Array.from({ length: CONFETTI }, (_, at) => confetto(at)));
  }

  /** @param {Route} route */
  section({ subject }) {
    this.#feed.follow(subject);
    this.#ticking ||= setInterval(this.#onChange, TICK_MS);
    return this.#feed.isMissing ? "notice" : this.#feed.state ? "big" : "loading";
  }

  /** @param {Route} route */
  async load({ subject }) {
    const found = await lookUpLink(links.party(subject));
    if (!found) return;
    const [, address, path] = /^(?:http:\/\/)?(.*)(\/p\/.*)$/.exec(found.link) ?? [];
    byId("big-code").replaceChildren(qrPicture(found.rows));
    setText(byId("big-address"), address);
    setText(byId("big-path"), path);
    byId("big-local").hidden = !found.isLocal;
  }

  /** @param {Route} route @param {string} section */
  draw({ subject }, section) {
    if (section === "notice") return parts.drawNoSuchParty();
    if (this.#feed.state) this.#drawParty(this.#feed.state);
    return say("party.named", { party: subject });
  }

  act() {
    const next = this.#feed.takeNext();
    if (next) go(links.bigScreen(next));
  }

  wake() {
    this.#feed.wake();
  }

  hide() {
    this.#feed.stop();
    clearInterval(this.#ticking);
    this.#ticking = 0;
    byId("big-code").replaceChildren();
  }

  /** @param {Party} state */
  #drawParty(state) {
    const stage = words.isCalledOff(state) ? "off" : state.status;
    const isInPlay = stage === "running" || stage === "ending";
    byId("big").dataset.stage = stage;
    byId("big").classList.toggle("stale", this.#feed.isStale);
    byId("big-way-in").hidden = stage !== "gathering" && stage !== "running";
    byId("big-names").hidden = stage !== "gathering";
    byId("big-places").hidden = byId("big-play-area").hidden = !isInPlay;
    byId("big-podium").hidden = byId("big-rest").hidden = stage !== "over";
    byId("big-confetti").hidden = stage !== "over";
    setText(byId("big-scoring"), stage === "off" ? "" : words.scoringText(state));
    this.#drawButtons(state);
    this.#games.draw(this.#feed, GAMES_SHOWN);
    if (stage === "gathering") this.#drawGathering(state);
    else if (isInPlay) this.#drawPlay(state);
    else if (stage === "over") drawFinale(state);
    else drawTitle(say("party.calledOff"), [say("party.calledOffWhy")]);
  }

  /** @param {Party} state */
  #drawButtons(state) {
    const { party, status, next } = state;
    const isHost = hostKey(party) !== null;
    byId("big-play", HTMLAnchorElement).href = links.party(party);
    byId("big-play").hidden = !isHost || (status !== "gathering" && status !== "running");
    byId("big-next", HTMLAnchorElement).href = links.bigScreen(next ?? party);
    byId("big-next").hidden = !next;
    byId("big-csv").hidden = status !== "over" || words.isCalledOff(state);
    byId("big-lobby").hidden = status !== "over";
    this.#hostButtons.draw(state);
  }

  /** @param {Party} state */
  #drawGathering(state) {
    const here = words.playersHere(state).length;
    const headline = here > 0 ? say("party.here", { count: here }) : say("party.scan");
    drawTitle(headline, [words.partyRules(state), words.timeText(this.#feed)]);
    parts.showNames(byId("big-names"), state);
    shrinkToFit(byId("big-names"));
  }

  /** @param {Party} state */
  #drawPlay(state) {
    const unshown = state.players.length - PLACES_IN_PLAY;
    const facts = [words.formatText(state), words.partyRules(state)];
    drawTitle(
      words.timeText(this.#feed),
      facts,
      unshown > 0 ? say("party.more", { count: unshown }) : "",
    );
    setText(byId("big-lull"), state.boards?.length ? "" : words.lullText(state));
    parts.showPlaces(byId("big-places"), state, state.players.slice(0, PLACES_IN_PLAY));
    shrinkToFit(byId("big-places"));
  }
}

/** The podium, and below it everyone whom it does not name. @param {Party} state */
function drawFinale(state) {
  const named = parts.podiumOf(state).flatMap((step) => step.named);
  const rest = state.players.filter((player) => !named.includes(player));
  const facts = [words.formatText(state), words.partyRules(state)];
  drawTitle(say("party.results"), facts, rest.length > 0 ? words.recordLegend(state) : "");
  // A longer list gets more of the screen, but never all of it.
  const share = Math.min(0.56, 0.1 * Math.sqrt(rest.length));
  byId("big").style.setProperty("--rest-share", String(share));
  parts.showPlaces(byId("big-rest"), state, rest);
  fitColumns(byId("big-rest"));
  parts.showPodium(byId("big-podium"), state);
}

/** @param {string} headline @param {string[]} facts @param {string} [footnote] Of the list. */
function drawTitle(headline, facts, footnote = "") {
  setText(byId("big-headline"), headline);
  setText(byId("big-rules"), facts.join(" · "));
  setText(byId("big-footnote"), footnote);
}

/** One of the marks that fall on the podium. @param {number} at */
function confetto(at) {
  const mark = markIcon(at % 2 === 0 ? "X" : "O");
  mark.style.left = `${(100 * at) / CONFETTI}%`;
  mark.style.animationDelay = `${4 * Math.random()}s`;
  mark.style.animationDuration = `${4 + 3 * Math.random()}s`;
  return mark;
}
