// The lobby: ways to start a match, and the tables that are open.

import { markIcon } from "./board.js";
import { byId, make, radioGroup, showRows } from "./dom.js";
import { ask, showRefusal, toast } from "./notices.js";
import { hostKey, saveHostKey } from "./party.js";
import { partyRules } from "./party_parts.js";
import { newRoomName, rulesOf } from "./protocol.js";
import { go, links } from "./routes.js";
import { mayGiveUp, sitDown } from "./seating.js";
import { inBrowser } from "./storage.js";
import { isFor, ticketsBesides } from "./tickets.js";
import { LEVELS, VARIANTS, countOf, rulesText } from "./words.js";

/** @import { Join, PartySummary, RoomSummary } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */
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
const SIDES = { X: { label: "X, first" }, O: { label: "O, second" } };
/** @type {Choices} */
const PARTY_CLOCKS = { 10: { label: "10 s" }, 20: { label: "20 s" }, 60: { label: "1 min" } };
/** @type {Choices} */
const PARTY_LENGTHS = {
  300: { label: "5 min" },
  900: { label: "15 min" },
  1800: { label: "30 min" },
  3600: { label: "1 h" },
};

export class Lobby {
  needsName = true;
  #seat;
  #pages = 1;
  /** @type {RoomSummary[]} */
  #rooms = [];
  /** @type {PartySummary[]} */
  #parties = [];
  /** What was chosen last time, by the name of its radio buttons. @type {Record<string, string>} */
  #chosen = {
    variant: "classic",
    clock: "0",
    first: "x",
    audience: "public",
    level: "casual",
    side: "X",
    partyVariant: "ultimate",
    partyClock: "20",
    partyLength: "900",
    ...inBrowser.get("choices"),
  };

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    this.#showVariants();
    const start = async (/** @type {Join | null} */ join) => {
      if (join && (await mayGiveUp(seat))) await sitDown(seat, join);
    };
    byId("quick-match").onclick = () => start({ variant: this.#chosen.variant });
    byId("new-table").onclick = () => this.#askTable().then(start);
    byId("play-computer").onclick = () => this.#askComputer().then(start);
    byId("new-party").onclick = () => this.#openParty().catch(showRefusal);
    byId("more-rooms").onclick = () => {
      this.#pages += 1;
      this.load().then(seat.onChange, showRefusal);
    };
  }

  section() {
    return "lobby";
  }

  async load() {
    await this.#seat.idle; // A table that one has just left must not be listed.
    /** @type {RoomSummary[]} */
    const all = [];
    let more = true;
    for (let page = 0; more && page < this.#pages; page += 1) {
      const after = all[all.length - 1]?.room;
      const { rooms } = await this.#seat.connection.ask({ type: "rooms", after });
      all.push(...rooms.rooms);
      more = rooms.more;
      this.#parties = rooms.parties;
    }
    this.#rooms = all;
    const { entrant } = this.#seat;
    if (entrant.rest && !this.#parties.some(({ party }) => entrant.isIn(party))) {
      entrant.pause("over");
    }
    byId("more-rooms").hidden = !more;
  }

  refresh() {
    return this.load();
  }

  draw() {
    const seat = this.#seat;
    const others = this.#rooms.filter(({ room }) => !(seat.ticket && seat.isAt(room)));
    showRows(
      byId("waiting-rooms"),
      others.filter(({ players }) => !players.O),
      (summary) => this.#row(summary),
    );
    showRows(
      byId("playing-rooms"),
      others.filter(({ players, away }) => players.O && !away),
      (summary) => this.#row(summary),
    );
    byId("open-parties").hidden = this.#parties.length === 0;
    const parties = this.#parties.map((each) => ({ ...each, isIn: seat.entrant.isIn(each.party) }));
    showRows(byId("party-rows"), parties, partyRow);
    return "Tic-tac-toe";
  }

  async #openParty() {
    const groups = [
      this.#group("Game", "partyVariant", VARIANTS),
      this.#group("Time for each move", "partyClock", PARTY_CLOCKS),
      this.#group("How long the party lasts", "partyLength", PARTY_LENGTHS),
    ];
    const body = [make("form", {}, ...groups)];
    if (!(await ask({ title: "Host a party", body, yes: "Open party", no: "Cancel" }))) return;
    const { partyVariant: variant, partyClock, partyLength } = this.#chosen;
    const rules = { variant, clock: Number(partyClock), seconds: Number(partyLength) };
    const answer = await this.#seat.connection.ask({ type: "open_party", ...rules });
    const { party, key } = answer.party_opened;
    saveHostKey(party, key);
    go(links.bigScreen(party));
  }

  /** @param {RoomSummary} summary */
  #row(summary) {
    const { X, O } = summary.players;
    const isMine = !O && ticketsBesides(null).some((ticket) => isFor(ticket, summary.room));
    const href = O ? links.watch(summary.room) : links.invitation(summary.room);
    const row = O || isMine ? make("a", { href }) : make("button", { type: "button" });
    if (row.tagName === "BUTTON") row.onclick = () => this.#play(summary).catch(showRefusal);
    row.className = "row";
    row.append(
      make(
        "span",
        { class: "row-text" },
        pairing(X, O),
        make("small", {}, rulesText(summary), summary.away ? " · away for now" : ""),
      ),
      make("span", { class: O ? "button" : "button primary" }, O ? "Watch" : "Play"),
    );
    return make("li", {}, row);
  }

  /** Sits down at the table that the row showed, and at no other. @param {RoomSummary} shown */
  async #play(shown) {
    const seat = this.#seat;
    if (!(await mayGiveUp(seat))) return;
    // A seat must not be given up for one that has gone meanwhile.
    await this.load();
    const gist = (/** @type {RoomSummary} */ each) => JSON.stringify({ ...each, away: false });
    if (this.#rooms.some((each) => gist(each) === gist(shown))) {
      await sitDown(seat, { ...rulesOf(shown), room: shown.room, existing: true });
    } else {
      const remains = this.#rooms.some(({ room }) => room === shown.room);
      toast(remains ? "That table has changed. Have another look." : "That table has closed.");
      seat.onChange();
    }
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
    return { variant, first, clock: Number(clock), ...where };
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
    // The dialog's buttons would uncheck the lobby's, unless each had a form of its own.
    const body = [make("form", {}, this.#group("Game", "variant", VARIANTS), ...groups)];
    const wanted = await ask({ title, body, yes: action, no: "Cancel" });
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

/** @param {PartySummary & {isIn: boolean}} summary */
function partyRow(summary) {
  const { party, status, players, isIn } = summary;
  const isHost = hostKey(party) !== null;
  const joins = !isHost && !isIn && status !== "ending";
  const stage = { gathering: "not started", running: "in play" }[String(status)] ?? "ending";
  const facts = [partyRules(summary), countOf(players, "player"), stage].join(" · ");
  const row = make(
    "a",
    { class: "row", href: isHost ? links.bigScreen(party) : links.party(party) },
    make("span", { class: "row-text" }, make("strong", {}, party), make("small", {}, facts)),
    make("span", { class: "button primary" }, isHost ? "Host" : joins ? "Join" : "Open"),
  );
  row.toggleAttribute("data-arrives", joins);
  return make("li", {}, row);
}

/** The players of a row, each with their mark. @param {string} x @param {string | null} o */
export function pairing(x, o) {
  const against = make("span", { class: "unseen" }, " against ");
  const second = o === null ? [] : [against, markIcon("O"), make("bdi", {}, o)];
  return make("strong", { class: "pairing" }, markIcon("X"), make("bdi", {}, x), ...second);
}
