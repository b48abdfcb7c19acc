// The screens of what the server has kept: standings, and lists of finished games.

import { byId, make, showRefusal } from "./dom.js";
import { pairing } from "./lobby.js";
import { sameName } from "./protocol.js";
import { links } from "./routes.js";
import { VARIANTS, localTime, resultText, variantName } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { GameRecord, Standing } from "./protocol.js" */

/** A list that comes a page at a time, with a button for the next. */
class PagedList {
  #list;
  #empty;
  #more;
  /** Counts the lists shown, so that a late answer is not added to a newer one. */
  #edition = 0;

  /** @param {string} id Of the list; `ID-empty` and `ID-more` go with it. */
  constructor(id) {
    this.#list = byId(id);
    this.#empty = byId(`${id}-empty`);
    this.#more = byId(`${id}-more`);
  }

  /** @param {() => Promise<{rows: HTMLElement[], more: boolean}>} nextPage */
  async show(nextPage) {
    const edition = ++this.#edition;
    const extend = async () => {
      this.#more.hidden = true;
      const { rows, more } = await nextPage();
      if (edition !== this.#edition) return;
      this.#list.append(...rows);
      this.#empty.hidden = this.#list.children.length > 0;
      this.#more.hidden = !more;
    };
    this.#list.replaceChildren();
    this.#empty.hidden = true;
    this.#more.onclick = () => extend().catch(showRefusal);
    await extend();
  }
}

const standingsList = new PagedList("standing-rows");
const gamesList = new PagedList("game-rows");

/** @param {Connection} connection @param {string} variant */
export function loadStandings(connection, variant) {
  showTabs(
    "standings-tabs",
    Object.entries(VARIANTS).map(([name, { label }]) =>
      tab(label, links.standings(name), name === variant),
    ),
  );
  let skip = 0;
  return standingsList.show(async () => {
    const { standings } = await connection.ask({ type: "standings", variant, skip });
    const rows = standings.players.map((player) => standingRow(player, ++skip, connection.name));
    return { rows, more: standings.more };
  });
}

/** @param {Connection} connection @param {string | null} player Null for everyone's games. */
export function loadGames(connection, player) {
  const isMe = player !== null && sameName(player, connection.name);
  showTabs("games-tabs", [
    tab("Mine", links.games(connection.name), isMe),
    ...(player === null || isMe ? [] : [tab(player, links.games(player), true)]),
    tab("Everyone's", links.games(), player === null),
  ]);
  /** @type {number | undefined} */
  let before;
  return gamesList.show(async () => {
    const { history } = await connection.ask({
      type: "history",
      player: player ?? undefined,
      before,
    });
    before = history.games.at(-1)?.id;
    return { rows: history.games.map(gameRow), more: history.more };
  });
}

/** @param {string} id @param {HTMLElement[]} tabs */
function showTabs(id, tabs) {
  const hadFocus = byId(id).contains(document.activeElement);
  byId(id).replaceChildren(...tabs);
  if (hadFocus) tabs.find((each) => each.getAttribute("aria-current") === "true")?.focus();
}

/** @param {string} label @param {string} href @param {boolean} isCurrent */
function tab(label, href, isCurrent) {
  return make("a", { href, "aria-current": String(isCurrent) }, make("bdi", {}, label));
}

/** @param {Standing} player @param {number} rank @param {string} me */
function standingRow({ name, rating, wins, draws, losses }, rank, me) {
  return make(
    "tr",
    { class: sameName(name, me) ? "me" : "" },
    make("td", {}, String(rank)),
    make("th", { scope: "row" }, make("a", { href: links.games(name) }, make("bdi", {}, name))),
    ...[rating, wins, draws, losses].map((number) => make("td", {}, String(number))),
  );
}

/** @param {GameRecord} game */
function gameRow({ id, players, result, variant, ended }) {
  const { headline, detail } = resultText(result, variant, players);
  return make(
    "li",
    {},
    make(
      "a",
      { class: "row onward", href: links.replay(id) },
      make(
        "span",
        { class: "row-text" },
        pairing(players.X, players.O),
        make("span", {}, `${headline}. ${detail}`),
        make("small", {}, `${variantName(variant)} · ${localTime(ended)}`),
      ),
    ),
  );
}
