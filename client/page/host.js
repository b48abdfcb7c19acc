// The buttons of whoever has a party's key, and the questions that they ask.

import { isRefusal } from "./connection.js";
import { make, setText } from "./dom.js";
import { hostKey } from "./keys.js";
import { say } from "./language.js";
import { ask, showRefusal, toast } from "./notices.js";
import { playersHere } from "./party_words.js";
import { showRoster } from "./roster.js";
import { links } from "./routes.js";
import { secretBox } from "./sharing.js";

/** @import { Feed } from "./feed.js" */
/** @import { Party, Steer } from "./protocol.js" */

/** So many can all meet each other in an evening. */
const MOST_FOR_ROUNDS = 12;

export class HostButtons {
  #feed;
  #start = this.#button(say("host.start"), (party) => this.#askToStart(party));
  #again = this.#button(say("host.again"), () => this.#openNext());
  #players = this.#button(say("host.players"), () => showRoster(this.#feed));
  #end = this.#button("", (party) => this.#askToEnd(party));
  #move = this.#button(say("host.elsewhere"), (party) => offerKey(party));

  /** @param {HTMLElement} element @param {Feed} feed */
  constructor(element, feed) {
    this.#feed = feed;
    feed.onKeyRefused = () => toast(say("host.wrongKey"));
    for (const button of [this.#start, this.#again]) button.classList.add("primary");
    element.prepend(this.#start, this.#again, this.#players, this.#end, this.#move);
  }

  /** @param {Party} party */
  draw({ party, status, next }) {
    const isHost = hostKey(party) !== null;
    this.#start.hidden = !isHost || status !== "gathering";
    this.#again.hidden = !isHost || status !== "over" || Boolean(next);
    this.#players.hidden = !isHost;
    this.#end.hidden = this.#move.hidden = !isHost || status === "over";
    if (status !== "over") setText(this.#end, say(`host.${status}.end`));
  }

  /** @param {string} label @param {(party: Party) => Promise<void>} action */
  #button(label, action) {
    const button = make("button", { class: "button", type: "button" }, label);
    button.onclick = () => this.#feed.state && action(this.#feed.state).catch(showRefusal);
    return button;
  }

  /** @param {Party} party */
  async #askToStart(party) {
    const count = playersHere(party).length;
    const form = formatChoice(count <= MOST_FOR_ROUNDS ? "rounds" : "arena");
    const warning = [say("host.nobody"), say("host.onlyOne")][count];
    const sure = await ask({
      title: warning ? say("host.startEarly") : say("host.startWith", { count }),
      body: warning ? [make("p", { class: "warning" }, warning), form] : [form],
      yes: warning ? say("host.startAnyway") : say("host.start"),
      no: say("host.notYet"),
      isGrave: Boolean(warning),
      applies: () => this.#feed.state?.status === "gathering",
    });
    const format = String(new FormData(form).get("format"));
    if (sure) await this.#steer({ action: "start", format });
  }

  /** @param {Party} party */
  async #askToEnd({ status }) {
    if (status === "over") return;
    const applies = () => this.#feed.state?.status === status;
    const sure = await ask({
      title: say(`host.${status}.question`),
      body: say(`host.${status}.effect`),
      yes: status === "ending" ? say("host.stopThem") : say("host.endParty"),
      no: say("host.goOn"),
      isGrave: true,
      applies,
    });
    if (sure) await this.#steer({ action: "end" });
  }

  /** This screen then follows to it, as every other does. */
  async #openNext() {
    await this.#steer({ action: "again" });
    if (this.#feed.state?.status === "over") await this.#feed.refresh();
  }

  /** @param {Steer} fields */
  async #steer(fields) {
    try {
      await this.#feed.steer(fields);
    } catch (error) {
      // What it set off may have changed the screen, and so closed the feed before the answer.
      if (!isRefusal(error, "offline") || this.#feed.isStale) throw error;
    }
  }
}

/** @param {string} chosen */
function formatChoice(chosen) {
  const formats = {
    rounds: { label: say("party.rounds"), note: say("host.roundsNote") },
    arena: { label: say("party.arena"), note: say("host.arenaNote") },
  };
  const options = Object.entries(formats).map(([value, { label, note }]) => {
    const radio = make("input", { type: "radio", name: "format", value });
    radio.checked = value === chosen;
    const words = make("span", { class: "row-text" }, make("strong", {}, label));
    words.append(make("small", {}, note));
    return make("label", { class: "row" }, radio, words);
  });
  return make("form", { "role": "radiogroup", "aria-label": say("host.format") }, ...options);
}

/** This screen may be a projector, so the key is shown only after a yes. @param {Party} party */
async function offerKey({ party }) {
  const title = say("host.moveTitle");
  const body = say("host.moveWhy");
  if (!(await ask({ title, body, yes: say("host.showCode"), no: say("common.cancel") }))) return;
  await ask({
    title,
    body: [secretBox(links.bigScreen(party), hostKey(party) ?? "")],
    no: say("common.done"),
  });
}
