// The screens that an address can name. Each one's code and styles are fetched when it is wanted.

import { say } from "./language.js";
import { fetchPart, fetchStyles } from "./loading.js";
import { drawNotice } from "./notices.js";

/** @import { Message } from "./protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { Seat } from "./seat.js" */
/** @import { TableView } from "./table_view.js" */

/**
 * @typedef {object} Screen
 * @property {(route: Route) => string} section Starts watching whatever it shows, and gives the
 *   id of the section of index.html for it.
 * @property {(route: Route, section: string) => string} draw Fills it, and gives the tab's title.
 * @property {(route: Route) => Promise<void>} [load] On coming here, and on each new connection.
 * @property {(route: Route) => Promise<void>} [refresh] Every two seconds, while it is in sight.
 * @property {(route: Route) => void} [act] After each drawing. It may change the address.
 * @property {(message: Message) => void} [receive] Each one that the tab's connection gets.
 * @property {() => void} [wake] When the page is shown again, to test a connection of its own.
 * @property {() => void} [hide] On leaving its address.
 * @property {boolean | null} [needsName] Null until it knows.
 * @property {() => {who: string, rules: string} | null} [invitation] For the screen that asks it.
 */

const STYLES = ["table.css", "party.css", "big_screen.css"];
/** How many of those a screen needs, since each builds on the ones before it. */
const STYLES_NEEDED = { table: 1, replay: 1, review: 1, learn: 1, party: 2, bigScreen: 3 };

export class Screens {
  #seat;
  #wayBack;
  #onArrival;
  /** @type {Map<string, Screen | null>} Null while it is on its way. */
  #screens = new Map();
  /** @type {Promise<TableView> | undefined} */
  #tableView;
  /** @type {Promise<Screen> | undefined} */
  #replay;

  /**
   * @param {Seat} seat
   * @param {() => string} wayBack Where the tutorial leads.
   * @param {(name: string) => void} onArrival
   */
  constructor(seat, wayBack, onArrival) {
    this.#seat = seat;
    this.#wayBack = wayBack;
    this.#onArrival = onArrival;
  }

  /** Null until it has come. @param {string} name */
  get(name) {
    return this.#screens.get(name) ?? null;
  }

  /** @param {string} name */
  async fetch(name) {
    if (this.#screens.has(name)) return;
    this.#screens.set(name, null);
    const count = /** @type {Record<string, number>} */ (STYLES_NEEDED)[name] ?? 0;
    const parts = Promise.all([this.#make(name), fetchStyles(...STYLES.slice(0, count))]);
    const [screen] = await fetchPart(name, parts);
    this.#screens.set(name, screen);
    this.#onArrival(name);
  }

  /** @param {Message} message */
  receive(message) {
    for (const screen of new Set(this.#screens.values())) screen?.receive?.(message);
  }

  /** A table and a party share it. */
  tableView() {
    this.#tableView ??= import("./table_view.js").then((code) => new code.TableView(this.#seat));
    return this.#tableView;
  }

  /** @param {string} name @returns {Promise<Screen>} */
  async #make(name) {
    const seat = this.#seat;
    const { connection, onChange } = seat;
    switch (name) {
      case "lobby":
        return new (await import("./lobby.js")).Lobby(seat);
      case "table": {
        const [code, view] = await Promise.all([import("./table_screen.js"), this.tableView()]);
        return new code.TableScreen(seat, view);
      }
      case "party": {
        const [code, view] = await Promise.all([import("./party_screen.js"), this.tableView()]);
        return new code.PartyScreen(seat, view);
      }
      case "bigScreen":
        return new (await import("./big_screen.js")).BigScreen(onChange);
      case "parties":
        return (await import("./finished_parties.js")).finishedPartiesScreen(connection);
      case "standings":
        return (await import("./records.js")).standingsScreen(connection);
      case "games":
        return (await import("./records.js")).gamesScreen(connection);
      case "replay":
      case "review":
        this.#replay ??= import("./replay.js").then((it) => new it.Replay(connection, onChange));
        return this.#replay;
      case "learn":
        return new (await import("./tutorial.js")).Tutorial(onChange, this.#wayBack);
      default:
        return {
          section: () => "notice",
          draw: () => drawNotice(say("notice.noPage"), say("notice.noPageWhy")),
        };
    }
  }
}
