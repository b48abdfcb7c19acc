// What a player's phone and the big screen both show of a party.

import { Board } from "./board.js";
import { make, showRows } from "./dom.js";
import { shrinkToFit } from "./fit.js";
import { say } from "./language.js";
import { drawNotice } from "./notices.js";
import { recordText, shortRecord } from "./party_words.js";
import { PlayerCard } from "./player_card.js";

/** @import { Feed } from "./feed.js" */
/** @import { Party, PartyPlayer } from "./protocol.js" */

const NAMES_ON_A_STEP = 3;

export function drawNoSuchParty() {
  return drawNotice(say("notice.noParty"), say("notice.noPartyWhy"));
}

/**
 * @param {HTMLElement} list
 * @param {Party} party
 * @param {PartyPlayer[]} players Those of it to show.
 * @param {string} [you]
 */
export function showPlaces(list, { status }, players, you) {
  const rows = players.map((player) => ({
    player,
    isMe: player.name === you,
    isIdle: status === "running" && player.doing === "resting" && !player.expected,
  }));
  showRows(list, rows, ({ player, isMe, isIdle }) => {
    const row = make(
      "li",
      {},
      make("span", { class: "place" }, String(player.place ?? "–")),
      make("bdi", {}, player.name),
      make("small", { title: recordText(player) }, shortRecord(player)),
      make("strong", {}, String(player.points)),
    );
    row.classList.toggle("me", isMe);
    row.classList.toggle("idle", isIdle);
    return row;
  });
}

/**
 * Who has come. Those who have gone again are faint.
 * @param {HTMLElement} list
 * @param {Party} party
 * @param {string} [you]
 */
export function showNames(list, { players }, you) {
  const names = players.map(({ name, away }) => ({ name, away, isMe: name === you }));
  showRows(list, names, ({ name, away, isMe }) => {
    const note = away ? [make("span", { class: "unseen" }, ` (${say("common.away")})`)] : [];
    return make("li", { class: isMe ? "me" : away ? "away" : "" }, make("bdi", {}, name), ...note);
  });
}

/** The first three places. A step that too many share names none of them. @param {Party} party */
export function podiumOf({ players }) {
  return [1, 2, 3].flatMap((place) => {
    const sharers = players.filter((player) => player.place === place);
    if (sharers.length === 0) return [];
    const named = sharers.length <= NAMES_ON_A_STEP ? sharers : [];
    return { place, named, count: sharers.length, points: sharers[0].points };
  });
}

/** @param {HTMLElement} list @param {Party} party */
export function showPodium(list, party) {
  const steps = podiumOf(party).map((step) => ({
    ...step,
    named: step.named.map((player) => ({ name: player.name, record: recordText(player) })),
  }));
  showRows(list, steps, ({ place, named, count, points }) => {
    const winners = named.map(({ name, record }) =>
      make("p", {}, make("bdi", {}, name), make("small", {}, record)),
    );
    if (named.length === 0) winners.push(make("p", {}, say("party.players", { count })));
    const score = [
      make("strong", {}, say("party.rank", { rank: place })),
      make("span", {}, say("party.points", { count: points })),
    ];
    const step = make(
      "li",
      { "data-place": String(place) },
      make("div", { class: "winners" }, ...winners),
      make("div", { class: "step" }, ...score),
    );
    step.style.setProperty("--sharers", String(winners.length));
    return step;
  });
  for (const box of list.querySelectorAll("div")) shrinkToFit(box);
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
  draw({ state, stateAt, isStale }, most) {
    const games = state?.boards ?? [];
    const count = Math.min(most, games.length);
    while (this.#slots.length < count) this.#addSlot();
    this.#slots.length = count;
    while (this.#list.children.length > count) this.#list.lastElementChild?.remove();
    this.#list.dataset.count = String(count);

    const elapsed = isStale ? null : Date.now() - stateAt;
    const unshown = games.filter(({ room }) => !this.#slots.some((slot) => slot.room === room));
    for (const slot of this.#slots) {
      const game = games.find(({ room }) => room === slot.room) ?? unshown.shift();
      if (!game) continue;
      slot.room = game.room;
      slot.board.draw(game);
      for (const card of slot.cards) card.drawLive(game, elapsed, null);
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
