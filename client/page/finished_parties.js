// The screen that lists the latest parties to finish. Each leads to its result.

import { byId, make, showRows } from "./dom.js";
import { dateText, say } from "./language.js";
import { partyRules } from "./party_words.js";
import { links } from "./routes.js";

/** @import { Connection } from "./connection.js" */
/** @import { PartySummary } from "./protocol.js" */

/** @typedef {PartySummary & {ended: string}} Finished */

/** @param {Connection} connection */
export function finishedPartiesScreen(connection) {
  /** @type {Finished[] | null} Null until the server has answered. */
  let known = null;
  return {
    section: () => "parties",
    async load() {
      const { parties } = (await connection.ask({ type: "parties" })).parties;
      const ago = (/** @type {number} */ age) => new Date(Date.now() - 1000 * age).toISOString();
      known = parties.map((party) => ({ ...party, ended: ago(party.age ?? 0) }));
    },
    draw() {
      showRows(byId("finished-rows"), known ?? [], finishedRow);
      byId("finished-empty").hidden = known === null;
      return say("records.parties");
    },
  };
}

/** @param {Finished} summary */
function finishedRow(summary) {
  const { party, players, winners = [], ended } = summary;
  const facts = [
    partyRules(summary),
    say("party.players", { count: players }),
    dateText(ended),
  ].join(" · ");
  const text = make(
    "span",
    { class: "row-text" },
    make("strong", {}, party),
    make("span", {}, winnersText(winners)),
    make("small", {}, facts),
  );
  return make("li", {}, make("a", { class: "row onward", href: links.party(party) }, text));
}

/** @param {string[]} winners */
function winnersText(winners) {
  if (winners.length === 0) return say("records.noWinner");
  if (winners.length === 1) return say("records.winner", { name: winners[0] });
  if (winners.length === 2) {
    return say("records.twoWinners", { first: winners[0], second: winners[1] });
  }
  return say("records.manyWinners");
}
