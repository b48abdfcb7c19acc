// A party on the projector: the way in, and then names, standings and games, and the podium.

import { byId, setText } from "./dom.js";
import { Feed } from "./party.js";
import * as parts from "./party_parts.js";
import { links } from "./routes.js";
import { lookUpLink, qrPicture } from "./sharing.js";
import { countOf } from "./words.js";

/** @import { Party } from "./protocol.js" */
/** @import { Route } from "./routes.js" */

const TICK_MS = 250;
const PLACES_IN_PLAY = 12;
const GAMES_SHOWN = 4;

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
    this.#hostButtons = new parts.HostButtons(byId("big-host"), this.#feed);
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
    return `Party ${subject}`;
  }

  hide() {
    this.#feed.stop();
    clearInterval(this.#ticking);
    this.#ticking = 0;
  }

  /** @param {Party} state */
  #drawParty(state) {
    const { status, players } = state;
    const [isGathering, isOver] = [status === "gathering", status === "over"];
    const time = parts.timeText(this.#feed);
    const headline =
      players.length > 0 ? `${countOf(players.length, "player")} here` : "Scan to play";
    byId("big").dataset.status = status;
    setText(byId("big-headline"), isGathering ? headline : isOver ? "Results" : time);
    setText(byId("big-rules"), `${parts.partyRules(state)}${isGathering ? ` · ${time}` : ""}`);
    byId("big-play", HTMLAnchorElement).href = links.party(state.party);
    byId("big-play").hidden = !isGathering && status !== "running";
    byId("big-lobby").hidden = !isOver;
    this.#hostButtons.draw(state);

    const [names, places] = [byId("big-names"), byId("big-places")];
    const shown = players.slice(0, isOver ? undefined : PLACES_IN_PLAY);
    const unshown = players.length - shown.length;
    names.hidden = !isGathering;
    places.hidden = isGathering;
    byId("big-podium").hidden = !isOver;
    setText(byId("big-more"), unshown > 0 && !isGathering ? `and ${unshown} more` : "");
    if (isGathering) parts.showNames(names, state);
    else parts.showPlaces(places, shown);
    if (isOver) parts.showPodium(byId("big-podium"), state);
    this.#games.draw(this.#feed, GAMES_SHOWN);
    shrinkToFit(isGathering ? names : places);
  }
}

/**
 * Makes a list's letters as large as lets all of it be seen, be it of 2 or of 200.
 * @param {HTMLElement} list
 */
function shrinkToFit(list) {
  const key = [
    list.textContent?.length,
    innerWidth,
    innerHeight,
    byId("big").dataset.status,
  ].join();
  if (list.dataset.fitted === key) return;
  list.dataset.fitted = key;
  for (let scale = 1; scale > 0.15; scale *= 0.93) {
    list.style.setProperty("--scale", String(scale));
    if (list.scrollHeight <= list.clientHeight && list.scrollWidth <= list.clientWidth) return;
  }
}
