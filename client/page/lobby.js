// The lobby: ways to start a match, and the tables that are open.

import { markIcon } from "./board.js";
import { accepted, byId, make, radioGroup, showRefusal, showRows } from "./dom.js";
import { newRoomName } from "./protocol.js";
import { links } from "./routes.js";
import { inBrowser } from "./storage.js";
import { VARIANTS, rulesText } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { Join, RoomSummary } from "./protocol.js" */
/** @import { Table } from "./table.js" */
/** @import { Choices } from "./words.js" */

/** @type {Choices} */
const CLOCKS = {
  0: { label: "None" },
  10: { label: "10 s" },
  30: { label: "30 s" },
  120: { label: "2 min" },
};
/** @type {Choices} */
const OPENERS = { x: { label: "I do" }, alternate: { label: "We take turns" } };
/** @type {Choices} */
const AUDIENCES = {
  public: { label: "Public", note: "Listed in the lobby. Its games are kept and rated." },
  private: {
    label: "Private",
    note: "Only for those with the link. Its games are not listed or rated.",
  },
};
/** @type {Choices} */
const LEVELS = {
  random: { label: "Random", note: "Plays anywhere." },
  casual: { label: "Casual", note: "Looks one move ahead." },
  careful: { label: "Careful", note: "Looks at your reply too, so it blocks threats." },
  best: { label: "Best", note: "As strong as it gets. In Classic it never loses." },
};
/** @type {Choices} */
const SIDES = { X: { label: "X, first" }, O: { label: "O, second" } };

export class Lobby {
  #connection;
  #table;
  #pages = 1;
  /** What was chosen last time, by the name of its radio buttons. @type {Record<string, string>} */
  #chosen = {
    variant: "classic",
    clock: "0",
    first: "x",
    audience: "public",
    level: "casual",
    side: "X",
    ...inBrowser.get("choices"),
  };

  /** @param {Connection} connection @param {Table} table @param {(join: Join) => void} onJoin */
  constructor(connection, table, onJoin) {
    this.#connection = connection;
    this.#table = table;
    this.#showVariants();
    byId("quick-match").onclick = () => onJoin({ variant: this.#chosen.variant });
    byId("new-table").onclick = () => this.#askTable().then((join) => join && onJoin(join));
    byId("play-computer").onclick = () => this.#askComputer().then((join) => join && onJoin(join));
    byId("more-rooms").onclick = () => {
      this.#pages += 1;
      this.load().catch(showRefusal);
    };
  }

  async load() {
    /** @type {RoomSummary[]} */
    const all = [];
    let more = true;
    for (let page = 0; more && page < this.#pages; page += 1) {
      const { rooms } = await this.#connection.ask({ type: "rooms", after: all.at(-1)?.room });
      all.push(...rooms.rooms);
      more = rooms.more;
    }
    const others = all.filter(({ room }) => !(this.#table.seat && this.#table.isAt(room)));
    showRows(
      byId("waiting-rooms"),
      others.filter(({ players }) => !players.O),
      roomRow,
    );
    showRows(
      byId("playing-rooms"),
      others.filter(({ players, away }) => players.O && !away),
      roomRow,
    );
    byId("more-rooms").hidden = !more;
  }

  #showVariants() {
    byId("variants").replaceChildren(this.#group("Game", "variant", VARIANTS));
  }

  /** @returns {Promise<Join | null>} */
  async #askTable() {
    const wanted = await this.#ask("New table", "Create table", [
      this.#group("Time for each move", "clock", CLOCKS),
      this.#group("Who opens each game", "first", OPENERS),
      this.#group("Who can find it", "audience", AUDIENCES),
    ]);
    if (!wanted) return null;
    const { variant, first, clock, audience } = this.#chosen;
    const where = audience === "private" ? { private: true } : { room: newRoomName() };
    return { variant, first, clock: Number(clock) || undefined, ...where };
  }

  /** @returns {Promise<Join | null>} */
  async #askComputer() {
    const wanted = await this.#ask("Play the computer", "Start game", [
      this.#group("Level", "level", LEVELS),
      this.#group("You play", "side", SIDES),
    ]);
    const { variant, level, side } = this.#chosen;
    return wanted ? { variant, computer: level, mark: side } : null;
  }

  /** @param {string} title @param {string} action @param {HTMLElement[]} groups */
  async #ask(title, action, groups) {
    byId("setup-title").textContent = title;
    byId("setup-yes").textContent = action;
    byId("setup-choices").replaceChildren(this.#group("Game", "variant", VARIANTS), ...groups);
    const wanted = await accepted(byId("setup", HTMLDialogElement));
    this.#showVariants();
    return wanted;
  }

  /** @param {string} legend @param {string} name @param {Choices} choices */
  #group(legend, name, choices) {
    const group = radioGroup(legend, name, choices, this.#chosen[name]);
    group.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.#chosen[name] = target.value;
      inBrowser.set("choices", this.#chosen);
    });
    return group;
  }
}

/** @param {RoomSummary} summary */
function roomRow(summary) {
  const { X, O } = summary.players;
  const visit = JSON.stringify(O ? { watch: true } : { rulesSeen: true });
  return make(
    "li",
    {},
    make(
      "a",
      { "class": "row", "href": links.table(summary.room), "data-visit": visit },
      make(
        "span",
        { class: "row-text" },
        pairing(X, O),
        make("small", {}, rulesText(summary), summary.away ? " · away for now" : ""),
      ),
      make("span", { class: O ? "button" : "button primary" }, O ? "Watch" : "Play"),
    ),
  );
}

/** The players of a row, each with their mark. @param {string} x @param {string | null} o */
export function pairing(x, o) {
  const second =
    o === null
      ? []
      : [make("span", { class: "unseen" }, " against "), markIcon("O"), make("bdi", {}, o)];
  return make("strong", { class: "pairing" }, markIcon("X"), make("bdi", {}, x), ...second);
}
