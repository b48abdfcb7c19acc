// The screens of what the server has kept: standings, and lists of finished games.

import { byId, make, showRows } from "./dom.js";
import { dateText, say } from "./language.js";
import { pairing } from "./lobby.js";
import { showRefusal } from "./notices.js";
import { isGuest, sameName } from "./protocol.js";
import { links } from "./routes.js";
import { reviewLink, savedGames } from "./saved_games.js";
import { VARIANTS, resultText, variantChoices, variantName } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { Standing } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Game } from "./saved_games.js" */

/**
 * A list that comes a page at a time, with a button for the next. It keeps its length when it is
 * fetched again, and so the reader's place.
 * @template Item
 */
class PagedList {
  #id;
  #fetchPage;
  #makeRow;
  #subject = "";
  #pages = 1;
  #amend = (/** @type {Item[]} */ items) => items;
  /** @type {{items: Item[], more: boolean} | null} Null until the server has answered. */
  #known = null;

  /**
   * @param {string} id Of the list; `ID-empty` and `ID-more` go with it.
   * @param {(subject: string, before: Item[]) => Promise<{items: Item[], more: boolean}>} fetchPage
   * @param {(item: Item) => HTMLElement} makeRow
   */
  constructor(id, fetchPage, makeRow) {
    this.#id = id;
    this.#fetchPage = fetchPage;
    this.#makeRow = makeRow;
    byId(`${id}-more`).onclick = () => {
      this.#pages += 1;
      this.load(this.#subject).then(() => this.draw(this.#subject), showRefusal);
    };
  }

  /** @param {string} subject */
  async load(subject) {
    this.#turnTo(subject);
    /** @type {Item[]} */
    const items = [];
    let more = true;
    for (let count = 0; more && count < this.#pages; count += 1) {
      const page = await this.#fetchPage(subject, items);
      items.push(...page.items);
      more = page.more;
    }
    if (subject === this.#subject) this.#known = { items, more };
  }

  /** @param {string} subject @param {(items: Item[]) => Item[]} [amend] Adds to the server's. */
  draw(subject, amend = this.#amend) {
    this.#turnTo(subject);
    this.#amend = amend;
    const items = amend(this.#known?.items ?? []);
    showRows(byId(this.#id), items, this.#makeRow);
    byId(this.#id)
      .closest("table")
      ?.toggleAttribute("hidden", items.length === 0);
    byId(`${this.#id}-empty`).hidden = !this.#known || items.length > 0;
    byId(`${this.#id}-more`).hidden = !this.#known?.more;
  }

  /** @param {string} subject */
  #turnTo(subject) {
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#pages = 1;
    this.#known = null;
  }
}

/** @typedef {Standing & {rank: number, isMe: boolean}} Place */

/** @param {Connection} connection */
export function standingsScreen(connection) {
  /** @type {PagedList<Place>} */
  const list = new PagedList("standing-rows", fetchPage, standingRow);
  /** @param {string} variant @param {Place[]} before */
  async function fetchPage(variant, { length: skip }) {
    if (!VARIANTS.includes(variant)) return { items: [], more: false };
    const { standings } = await connection.ask({ type: "standings", variant, skip });
    const items = standings.players.map((player, at) => ({
      ...player,
      rank: skip + at + 1,
      isMe: sameName(player.name, connection.name),
    }));
    return { items, more: standings.more };
  }
  const load = (/** @type {Route} */ { subject }) => list.load(subject || "classic");
  return {
    section: () => "standings",
    load,
    refresh: load,
    /** @param {Route} route */
    draw({ subject }) {
      const tabs = Object.entries(variantChoices()).map(([name, { label }]) => [
        label,
        links.standings(name),
      ]);
      showTabs("standings-tabs", tabs, links.standings(subject || "classic"));
      list.draw(subject || "classic");
      return say("records.standings");
    },
  };
}

/** @param {Connection} connection */
export function gamesScreen(connection) {
  /** @type {PagedList<Game>} */
  const list = new PagedList("game-rows", fetchPage, gameRow);
  /** @param {string} player @param {Game[]} newer */
  async function fetchPage(player, newer) {
    // The server cannot tell one guest from another.
    if (isGuest(player) && isGuest(connection.name)) return { items: [], more: false };
    const before = newer[newer.length - 1]?.id;
    const { history } = await connection.ask({
      type: "history",
      player: player || undefined,
      before,
    });
    return { items: /** @type {Game[]} */ (history.games), more: history.more };
  }
  return {
    section: () => "games",
    load: (/** @type {Route} */ { subject }) => list.load(subject),
    /** @param {Route} route */
    draw({ subject: player }) {
      const isMe = sameName(player, connection.name);
      const tabs = [
        [say("records.mine"), links.games(isMe ? player : connection.name)],
        ...(player && !isMe ? [[player, links.games(player)]] : []),
        [say("records.everyones"), links.games()],
      ];
      showTabs("games-tabs", tabs, links.games(player));
      const saved = isMe ? withoutTwins(savedGames(), player) : [];
      const own = saved.filter((game) => wasPlayedAs(game, player));
      const others = saved.filter((game) => !own.includes(game));
      list.draw(player, (games) => withSavedGames(games, own));
      byId("other-games").hidden = others.length === 0;
      showRows(byId("other-game-rows"), others, gameRow);
      return say("records.games");
    },
  };
}

/** @param {Game} game One that this browser has kept. @param {string} name */
function wasPlayedAs({ players, me }, name) {
  return sameName(players[me ?? "X"], name);
}

/**
 * A game between two tabs is kept by each. This keeps the side that `name` played, or else X's.
 * @param {Game[]} saved
 * @param {string} name
 */
function withoutTwins(saved, name) {
  const gist = (/** @type {Game} */ { variant, players, moves, result }) =>
    JSON.stringify([variant, players, moves, result]);
  const claim = (/** @type {Game} */ game) =>
    2 * Number(wasPlayedAs(game, name)) + Number(game.me === "X");
  /** A key ends with the game's number in its match. @param {Game} a @param {Game} b */
  const areTwins = (a, b) =>
    a.me !== b.me && a.key?.split(" ")[1] === b.key?.split(" ")[1] && gist(a) === gist(b);
  return saved.filter(
    (game) => !saved.some((twin) => areTwins(game, twin) && claim(twin) > claim(game)),
  );
}

/**
 * The browser has games that the server does not list under one's name.
 * @param {Game[]} listed
 * @param {Game[]} saved
 */
function withSavedGames(listed, saved) {
  if (saved.length === 0) return listed;
  // The server lists an opponent who lacked their name's key as Guest.
  const isListed = (/** @type {Game} */ { players, moves, me }) =>
    listed.some(
      (game) =>
        game.moves.join() === moves.join() && wasPlayedAs({ ...game, me }, players[me ?? "X"]),
    );
  const others = saved.filter((game) => game.private || !isListed(game));
  const time = (/** @type {Game} */ { ended }) => Date.parse(ended ?? "");
  return [...listed, ...others].sort((a, b) => time(b) - time(a));
}

/**
 * @param {string} id
 * @param {string[][]} tabs A label and a link for each.
 * @param {string} current
 */
function showTabs(id, tabs, current) {
  showRows(byId(id), tabs, ([label, href]) => make("a", { href }, make("bdi", {}, label)));
  for (const tab of byId(id).children) {
    tab.setAttribute("aria-current", String(tab.getAttribute("href") === current));
  }
}

/** @param {Place} place */
function standingRow({ rank, name, isMe, rating, wins, draws, losses }) {
  return make(
    "tr",
    { class: isMe ? "me" : "" },
    make("td", {}, String(rank)),
    make("th", { scope: "row" }, make("a", { href: links.games(name) }, make("bdi", {}, name))),
    ...[rating, wins, draws, losses].map((number) => make("td", {}, String(number))),
  );
}

/** By the rule of docs/protocol.md. @param {Game} game */
function isRated({ players: { X, O }, moves, private: isPrivate, unrated }) {
  if (isPrivate || unrated) return false;
  return moves.length >= 2 && !sameName(X, O) && !isGuest(X) && !isGuest(O);
}

/** @param {Game} game */
function gameRow(game) {
  const { id, players, result, variant, ended = "" } = game;
  const { headline, detail } = resultText(result, variant, players);
  const facts = [variantName(variant), dateText(ended)];
  if (game.private && !game.computer) facts.push(say("rules.private"));
  if (!isRated(game)) facts.push(say("records.unrated"));
  return make(
    "li",
    {},
    make(
      "a",
      { class: "row onward", href: id ? links.replay(id) : reviewLink(game) },
      make(
        "span",
        { class: "row-text" },
        pairing(players.X, players.O),
        make("span", {}, say("result.inBrief", { headline, detail })),
        make("small", {}, facts.join(" · ")),
      ),
    ),
  );
}
