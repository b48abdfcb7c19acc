// What a player's phone and the big screen both show of a party.

import { Board } from "./board.js";
import { make, setText, showRows } from "./dom.js";
import { ask, drawNotice, showRefusal, toast } from "./notices.js";
import { isRefusal } from "./connection.js";
import { hostKey, saveHostKey } from "./party.js";
import { PlayerCard } from "./player_card.js";
import { countdown, duration, variantName } from "./words.js";

/** @import { Feed } from "./party.js" */
/** @import { Party, PartyPlayer } from "./protocol.js" */

/** "1st", "12th", "23rd". @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string | undefined>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  const kind = new Intl.PluralRules("en", { type: "ordinal" }).select(place);
  return `${place}${endings[kind] ?? "th"}`;
}

/** "Ultimate · 20 s a move". @param {{variant: string, clock: number}} party */
export function partyRules({ variant, clock }) {
  return `${variantName(variant)} · ${duration(clock)} a move`;
}

/** "12:05 left". @param {Feed} feed */
export function timeText({ state, msLeft }) {
  if (state?.status === "gathering") return `${duration(Math.round(msLeft / 1000))} of games`;
  if (state?.status === "running" && msLeft > 0) return `${countdown(msLeft)} left`;
  return state?.status === "over" ? "Finished" : "Last games";
}

export function drawNoSuchParty() {
  return drawNotice("No such party", "Check the address against the big screen, or scan its code.");
}

/** @param {HTMLElement} list @param {PartyPlayer[]} players @param {string} [you] */
export function showPlaces(list, players, you) {
  const rows = players.map((player) => ({ ...player, isMe: player.name === you }));
  showRows(list, rows, ({ place, name, points, wins, draws, losses, doing, isMe }) =>
    make(
      "li",
      { class: isMe ? `${doing} me` : doing },
      make("span", { class: "place" }, String(place ?? "–")),
      make("bdi", {}, name),
      make("small", { title: "Won, drawn, lost" }, `${wins}–${draws}–${losses}`),
      make("strong", {}, String(points)),
    ),
  );
}

/** Who is here. @param {HTMLElement} list @param {Party} party @param {string} [you] */
export function showNames(list, { players }, you) {
  const names = players.map(({ name }) => ({ name, isMe: name === you }));
  showRows(list, names, ({ name, isMe }) =>
    make("li", { class: isMe ? "me" : "" }, make("bdi", {}, name)),
  );
}

/**
 * The first three places, on their steps.
 * @param {HTMLElement} list
 * @param {Party} party
 */
export function showPodium(list, { players }) {
  const steps = [1, 2, 3].flatMap((place) => {
    const sharers = players.filter((player) => player.place === place);
    if (sharers.length === 0) return [];
    const names = sharers.slice(0, 3).map(({ name }) => name);
    if (sharers.length > 3) names.push(`and ${sharers.length - 3} more`);
    return { place, names, points: sharers[0].points };
  });
  showRows(list, steps, ({ place, names, points }) =>
    make(
      "li",
      { "data-place": String(place) },
      ...names.map((name) => make("bdi", {}, name)),
      make(
        "div",
        {},
        make("strong", {}, ordinal(place)),
        `${points} ${points === 1 ? "pt" : "pts"}`,
      ),
    ),
  );
}

/** Somebody else's games, as they are played. */
export class LiveGames {
  #list;
  /** @type {{board: Board, cards: PlayerCard[], room: string}[]} */
  #slots = [];

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /**
   * A game keeps its slot until it ends, or nobody could follow it.
   * @param {Feed} feed
   * @param {number} most
   */
  draw({ state, stateAt }, most) {
    const games = state?.boards ?? [];
    const count = Math.min(most, games.length);
    while (this.#slots.length < count) this.#addSlot();
    this.#slots.length = count;
    while (this.#list.children.length > count) this.#list.lastElementChild?.remove();
    this.#list.dataset.count = String(count);

    const unshown = games.filter(({ room }) => !this.#slots.some((slot) => slot.room === room));
    for (const slot of this.#slots) {
      const game = games.find(({ room }) => room === slot.room) ?? unshown.shift();
      if (!game) continue;
      slot.room = game.room;
      slot.board.draw(game);
      for (const card of slot.cards) card.drawLive(game, Date.now() - stateAt, null);
    }
  }

  #addSlot() {
    const slot = {
      board: new Board(),
      cards: [new PlayerCard("X"), new PlayerCard("O")],
      room: "",
    };
    const cards = make("div", { class: "pair" }, ...slot.cards.map(({ element }) => element));
    this.#list.append(make("li", {}, cards, slot.board.element));
    this.#slots.push(slot);
  }
}

/** Start, end and remove, for whoever has the key. */
export class HostButtons {
  #feed;
  #element;
  #start = make("button", { class: "button primary", type: "button" }, "Start");
  #end = make("button", { class: "button", type: "button" });
  #remove = make("button", { class: "button", type: "button" }, "Remove a name");

  /** @param {HTMLElement} element @param {Feed} feed */
  constructor(element, feed) {
    this.#feed = feed;
    this.#element = element;
    element.prepend(this.#start, this.#end, this.#remove);
    this.#start.onclick = () => this.#steer("start");
    this.#end.onclick = () => this.#askToEnd();
    this.#remove.onclick = () => this.#askToRemove();
  }

  /** @param {Party} party */
  draw({ party, status, players }) {
    this.#element.hidden = hostKey(party) === null;
    this.#start.hidden = status !== "gathering";
    this.#end.hidden = status === "over";
    this.#remove.hidden = players.length === 0;
    const label = { gathering: "Call it off", running: "End early" }[String(status)];
    setText(this.#end, label ?? "Stop the last games");
  }

  async #askToEnd() {
    const status = this.#feed.state?.status;
    const body = {
      gathering: "The party closes, with no game played.",
      running: "No new game begins. Those in play are finished, and count.",
    }[String(status)];
    const sure = await ask({
      title: `${this.#end.textContent}?`,
      body: body ?? "The games in play stop now, and do not count.",
      yes: body ? "End the party" : "Stop them",
      no: "Go on",
      isGrave: true,
      applies: () => this.#feed.state?.status === status,
    });
    if (sure) await this.#steer("end");
  }

  async #askToRemove() {
    const names = (this.#feed.state?.players ?? []).map(({ name }) => name);
    const options = names.sort().map((name) => make("option", { value: name }, name));
    const prompt = make("option", { value: "" }, "Choose a name");
    const list = make("select", { "aria-label": "Name" }, prompt, ...options);
    const note = make("p", {}, "They lose any game in play, and cannot enter again.");
    const question = { title: "Remove a name?", yes: "Remove", no: "Cancel", isGrave: true };
    if (!(await ask({ ...question, body: [list, note] }))) return;
    if (list.value) await this.#steer("remove", list.value);
    else toast("No name was chosen, so nobody was removed.");
  }

  /** @param {"start" | "end" | "remove"} action @param {string} [name] */
  async #steer(action, name) {
    try {
      await this.#feed.steer(action, name);
    } catch (error) {
      if (!isRefusal(error, "bad_token")) return showRefusal(error);
      saveHostKey(this.#feed.state?.party ?? "", null);
      toast("That was not this party's key. Open the host's link again.");
    }
  }
}
