// The lobby: ways to start a match, and the tables that are open.

import { markIcon } from "./board.js";
import { byId, make, radioGroup, showRows } from "./dom.js";
import { hostKey, saveHostKey } from "./keys.js";
import { say } from "./language.js";
import { ask, showRefusal, toast } from "./notices.js";
import { partyRules } from "./party_words.js";
import { isQuick, newRoomName, rulesOf } from "./protocol.js";
import { go, links } from "./routes.js";
import { mayGiveUp, sitDown } from "./seating.js";
import { inBrowser } from "./storage.js";
import { isFor, ticketsBesides } from "./tickets.js";
import { duration, levelChoices, rulesText, variantChoices } from "./words.js";

/** @import { Join, PartySummary, RoomSummary } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */
/** @import { Choices } from "./words.js" */

const CLOCKS = [0, 10, 30, 120];
const PARTY_CLOCKS = [10, 20, 60];
const PARTY_LENGTHS = [300, 900, 1800, 3600];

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
  };
  #isShown = false;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    const start = async (/** @type {Join | null} */ join) => {
      if (join && (await mayGiveUp(seat))) await sitDown(seat, join);
    };
    byId("quick-match").onclick = () => this.#askQuickMatch().then(start);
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

  hide() {
    this.#isShown = false;
  }

  draw() {
    if (!this.#isShown) {
      // The tutorial may have chosen Ultimate meanwhile.
      Object.assign(this.#chosen, inBrowser.get("choices"));
      this.#showVariants();
      this.#isShown = true;
    }
    const seat = this.#seat;
    const others = this.#rooms.filter(({ room }) => !(seat.ticket && seat.isAt(room)));
    showRows(
      byId("waiting-rooms"),
      others.filter(({ players }) => !players.O),
      (summary) => this.#row(summary),
    );
    showRows(
      byId("playing-rooms"),
      others.filter(({ players, away, held }) => players.O && !away && !held),
      (summary) => this.#row(summary),
    );
    byId("open-parties").hidden = this.#parties.length === 0;
    const parties = this.#parties.map((each) => ({ ...each, isIn: seat.entrant.isIn(each.party) }));
    parties.sort((a, b) => Number(a.away ?? false) - Number(b.away ?? false));
    showRows(byId("party-rows"), parties, partyRow);
    return say("common.title");
  }

  async #openParty() {
    const groups = [
      this.#group(say("lobby.variant"), "partyVariant", variantChoices()),
      this.#group(say("lobby.clock"), "partyClock", timeChoices(PARTY_CLOCKS)),
      this.#group(say("lobby.length"), "partyLength", timeChoices(PARTY_LENGTHS)),
    ];
    const body = [make("form", {}, ...groups)];
    if (
      !(await ask({
        title: say("lobby.hostParty"),
        body,
        yes: say("lobby.openParty"),
        no: say("common.cancel"),
      }))
    ) {
      return;
    }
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
        make("small", {}, rulesText(summary), summary.away ? ` · ${say("lobby.awayForNow")}` : ""),
      ),
      make(
        "span",
        { class: O ? "button" : "button primary" },
        O ? say("lobby.watch") : say("lobby.play"),
      ),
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
      toast(remains ? say("lobby.changed") : say("refusal.no_such_room"));
      seat.onChange();
    }
  }

  #showVariants() {
    byId("variants").replaceChildren(
      this.#group(say("lobby.variant"), "variant", variantChoices()),
    );
  }

  /** The server would pair this tab with another that waits. @returns {Promise<Join | null>} */
  async #askQuickMatch() {
    const { variant } = this.#chosen;
    const waits = ticketsBesides(this.#seat.ticket).some(
      ({ join }) => join && isQuick(join) && join.variant === variant,
    );
    if (!waits) return { variant };
    const title = say("lobby.selfTitle");
    const body = say("lobby.selfWhy");
    const sure = await ask({
      title,
      body,
      yes: say("lobby.playAnyway"),
      no: say("common.cancel"),
      isGrave: true,
    });
    return sure ? { variant } : null;
  }

  /** @returns {Promise<Join | null>} */
  async #askTable() {
    const wanted = await this.#ask(say("lobby.newTable"), say("lobby.create"), [
      this.#group(say("lobby.clock"), "clock", timeChoices(CLOCKS)),
      this.#group(say("lobby.opener"), "first", {
        x: { label: say("lobby.iOpen") },
        alternate: { label: say("lobby.takeTurns") },
      }),
      this.#group(say("lobby.audience"), "audience", {
        public: { label: say("lobby.public"), note: say("lobby.publicNote") },
        private: { label: say("lobby.private"), note: say("lobby.privateNote") },
      }),
    ]);
    if (!wanted) return null;
    const { variant, first, clock, audience } = this.#chosen;
    const where = audience === "private" ? { private: true } : { room: newRoomName() };
    return { variant, first, clock: Number(clock), ...where };
  }

  /** @returns {Promise<Join | null>} */
  async #askComputer() {
    const wanted = await this.#ask(say("lobby.computerTitle"), say("lobby.start"), [
      this.#group(say("lobby.level"), "level", levelChoices()),
      this.#group(say("lobby.side"), "side", {
        X: { label: say("lobby.asX") },
        O: { label: say("lobby.asO") },
      }),
    ]);
    const { variant, level, side } = this.#chosen;
    return wanted ? { variant, computer: level, mark: side } : null;
  }

  /** @param {string} title @param {string} action @param {HTMLElement[]} groups */
  async #ask(title, action, groups) {
    // The dialog's buttons would uncheck the lobby's, unless each had a form of its own.
    const body = [
      make("form", {}, this.#group(say("lobby.variant"), "variant", variantChoices()), ...groups),
    ];
    const wanted = await ask({ title, body, yes: action, no: say("common.cancel") });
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
  const { party, status, players, away, isIn } = summary;
  const isHost = hostKey(party) !== null;
  const joins = !isHost && !isIn && status !== "ending";
  const crowd = away ? say("lobby.deserted") : say("party.players", { count: players });
  const facts = [partyRules(summary), crowd, say(`lobby.stage.${status}`)].join(" · ");
  const label = isHost ? say("lobby.host") : joins ? say("lobby.join") : say("lobby.open");
  const row = make(
    "a",
    { class: "row", href: isHost ? links.bigScreen(party) : links.party(party) },
    make("span", { class: "row-text" }, make("strong", {}, party), make("small", {}, facts)),
    make("span", { class: away ? "button" : "button primary" }, label),
  );
  row.toggleAttribute("data-arrives", joins);
  return make("li", {}, row);
}

/** The players of a row, each with their mark. @param {string} x @param {string | null} o */
export function pairing(x, o) {
  const against = make("span", { class: "unseen" }, ` ${say("lobby.against")} `);
  const second = o === null ? [] : [against, markIcon("O"), make("bdi", {}, o)];
  return make("strong", { class: "pairing" }, markIcon("X"), make("bdi", {}, x), ...second);
}

/** @param {number[]} times In seconds. @returns {Choices} */
function timeChoices(times) {
  return Object.fromEntries(
    times.map((time) => [time, { label: time > 0 ? duration(time) : say("lobby.noClock") }]),
  );
}
