// Taking a seat and giving one up, as a person does it: with a question first if anything is lost.

import { opponent } from "./board.js";
import { absentee, namesOf } from "./narration.js";
import { ask, showRefusal, toast } from "./notices.js";
import { hasBegun, isQuick, sameName } from "./protocol.js";
import { currentRoute, go, links, redirect } from "./routes.js";

/** @import { Join } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */

let isSitting = false;

/** Takes a seat, and shows it. Ask `mayGiveUp` first. @param {Seat} seat @param {Join} join */
export async function sitDown(seat, join) {
  if (!seat.connection.online) return toast("The server cannot be reached just now.");
  if (isSitting) return;
  isSitting = true;
  await seat.sit(join).then(() => showSeat(seat), showRefusal);
  isSitting = false;
}

/** Where the seat's table is shown. @param {{room: string | null, party?: string}} seat */
export function linkTo({ room, party }) {
  if (party) return links.party(party);
  return room === null ? links.lobby : links.table(room);
}

/** @param {Seat} seat */
export function showSeat(seat) {
  const { screen, subject } = currentRoute();
  if (screen === "table" && seat.isAt(subject)) redirect(linkTo(seat));
  else if (seat.room !== null) go(linkTo(seat));
}

/**
 * Whether the present seat, if there is one, may be given up.
 * @param {Seat} seat
 * @param {{meansTo?: boolean}} [intent] Whether the person asked for just that. Then only a game
 *   in play is worth a question.
 */
export async function mayGiveUp(seat, { meansTo = false } = {}) {
  const question = questionFor(seat);
  if (!question || (meansTo && !question.losesGame)) return true;
  const { title, body, yes, no } = question;
  const game = seat.state?.game;
  const applies = () => questionFor(seat)?.title === title && seat.state?.game === game;
  return ask({ title, body, yes, no, isGrave: true, applies });
}

/** Asks a party for games, in place of any other seat. @param {Seat} seat @param {string} party */
export async function joinParty(seat, party) {
  const isThere = seat.ticket ? sameName(seat.party ?? "", party) : seat.entrant.isIn(party);
  if (!isThere && !(await mayGiveUp(seat))) return;
  if (!isThere) await seat.leave();
  seat.entrant.join(party);
}

/** @param {Seat} seat */
function questionFor({ ticket, state, mark, party, entrant }) {
  if (!ticket && entrant.isWaiting) {
    const body = `You get no game in party ${entrant.party} until you go back to it and play on.`;
    return { title: "Rest from the party?", body, yes: "Rest", no: "Stay in it" };
  }
  if (!ticket || (ticket.computer && state?.status === "over")) return null;
  if (!state || !mark) {
    const body = "You have a seat at another table, and lose any game that is in play there.";
    return { title: "Leave your table?", body, yes: "Leave", no: "Keep it", losesGame: true };
  }
  if (!hasBegun(state)) {
    const isSearching = ticket.join !== null && isQuick(ticket.join);
    let body =
      mark === "X" ? "Your table closes, and its link stops working." : "You lose your seat.";
    if (isSearching) body = "You are waiting for a quick match.";
    return { title: "Stop waiting?", body, yes: "Stop waiting", no: "Keep waiting" };
  }
  const them = namesOf(state)[opponent(mark)];
  if (state.status !== "playing") {
    const body = `Your match with ${them} ends, with no rematch.`;
    return { title: "End your match?", body, yes: "End match", no: "Stay" };
  }
  const body = absentee(state, mark)
    ? `${them} is away, and you win if they stay away. If you leave now, you lose this game.`
    : `You lose this game${party ? "" : `, and your match with ${them} ends`}.`;
  return { title: "Leave the match?", body, yes: "Leave", no: "Keep playing", losesGame: true };
}
