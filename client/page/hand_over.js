// The dialogs in which a name, or a place in a party, passes to another device by a code.

import { isRefusal } from "./connection.js";
import { make } from "./dom.js";
import { identityIn } from "./entrant.js";
import { say } from "./language.js";
import { ask, showRefusal, toast } from "./notices.js";
import { noteNumberTold, redeemName } from "./own_name.js";
import { isGuest } from "./protocol.js";
import { links } from "./routes.js";
import { secretBox } from "./sharing.js";

/** @import { Connection } from "./connection.js" */
/** @import { Seat } from "./seat.js" */

const refusals = () => ({
  bad_token: say("code.wrong"),
  already_in_room: say("code.busy"),
});

/** On the device that has the name. @param {Connection} connection */
export async function offerName(connection) {
  const answer = await connection.ask({ type: "hand_over" }).catch(showRefusal);
  if (!answer) return;
  const { code } = answer.code;
  const body = [
    make("p", {}, say("code.scan")),
    secretBox(links.lobby, `code=${code}`, code),
    make("p", { class: "note" }, say("code.once")),
  ];
  await ask({
    title: say("code.offerTitle", { name: connection.name }),
    body,
    no: say("common.done"),
  });
}

/** "That is me", on the device that lacks the name. @param {Connection} connection */
export async function claimName(connection) {
  const { wanted } = connection;
  const ways = [say("code.fromDevice"), wanted ? say("code.fromHost") : say("code.fromOperator")];
  const title = wanted ? say("code.areYou", { name: wanted }) : say("code.getName");
  const use = (/** @type {string} */ code) => redeemName(connection, code);
  return askForCode(title, ways, use, () => connection.wanted === wanted);
}

/**
 * A link may be somebody else's, so it changes a name only after a yes.
 * @param {Connection} connection
 * @param {string} code
 */
export async function followNameLink(connection, code) {
  const effect = isGuest(connection.name)
    ? say("code.linkGivesName")
    : say("code.linkReplacesName", { name: connection.name });
  return ask({
    title: say("code.nameTitle"),
    body: [make("p", {}, effect), make("p", {}, say("code.nameCaution"))],
    yes: say("code.takeName"),
    no: say("common.cancel"),
    action: () => redeemName(connection, code),
    refusals: refusals(),
  });
}

/** "That is me", in a party. @param {Seat} seat @param {string} party */
export async function claimPlace(seat, party) {
  const { entrant, connection } = seat;
  const ways = [say("code.askHost"), say("code.scanHosts")];
  // A code for one's name looks the same, and is as welcome.
  const use = (/** @type {string} */ code) =>
    takePlace(seat, party, code).catch(async (error) => {
      if (!isRefusal(error, "bad_token", "already_in_room")) throw error;
      await redeemName(connection, code).catch(() => Promise.reject(error));
    });
  // Nobody should be given a game while they go to the host.
  const wasWaiting = entrant.isIn(party) && entrant.isWaiting;
  if (wasWaiting) entrant.pause("chosen");
  const hasUsed = await askForCode(say("code.placeQuestion"), ways, use);
  if (wasWaiting && entrant.isIn(party) && entrant.rest === "chosen") entrant.join(party);
  return hasUsed;
}

/** @param {Seat} seat @param {string} party @param {string} code */
export function followPlaceLink(seat, party, code) {
  const you = identityIn(party)?.you;
  const effect = you ? say("code.linkReplacesPlace", { name: you }) : say("code.linkGivesPlace");
  return ask({
    title: say("code.placeTitle"),
    body: [make("p", {}, effect), make("p", {}, say("code.placeCaution"))],
    yes: say("code.takePlace"),
    no: say("common.cancel"),
    action: () => takePlace(seat, party, code),
    refusals: refusals(),
  });
}

/** @param {Seat} seat @param {string} party @param {string} code */
async function takePlace({ entrant, connection }, party, code) {
  await entrant.takeOver(party, code);
  noteNumberTold(connection);
  toast(say("code.placeTaken", { name: identityIn(party)?.you ?? "" }));
}

/**
 * @param {string} title
 * @param {string[]} ways To get a code.
 * @param {(code: string) => Promise<void>} use
 * @param {() => boolean} [applies]
 */
function askForCode(title, ways, use, applies) {
  const field = make("input", {
    "id": "code",
    "type": "text",
    "aria-label": say("code.label"),
    "placeholder": say("code.prompt"),
    "autocomplete": "off",
    "autocapitalize": "characters",
    "spellcheck": "false",
    "enterkeyhint": "go",
    "required": "",
  });
  return ask({
    title,
    body: [...ways.map((way) => make("p", {}, way)), make("form", {}, field)],
    yes: say("code.use"),
    no: say("common.close"),
    applies,
    action: () => use(field.value.trim()),
    refusals: refusals(),
  });
}
