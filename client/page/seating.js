// Taking a seat and giving one up, as a person does it: with a question first if anything is lost.

import { opponent } from "./board.js";
import { absentee, namesOf } from "./narration.js";
import { ask, showRefusal, toast } from "./notices.js";
import { isQuick, isWaiting, sameName } from "./protocol.js";
import { currentRoute, go, links, redirect } from "./routes.js";

/** @import { Question } from "./notices.js" */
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
 *   on the board is worth a question.
 */
export async function mayGiveUp(seat, { meansTo = false } = {}) {
  const question = questionFor(seat);
  if (!question || (meansTo && (seat.state?.status ?? "playing") !== "playing")) return true;
  const game = seat.state?.game;
  const applies = () => questionFor(seat)?.stake === question.stake && seat.state?.game === game;
  return ask({ ...question, isGrave: true, applies });
}

/** Asks a party for games, in place of any other seat. @param {Seat} seat @param {string} party */
export async function joinParty(seat, party) {
  const isThere = seat.ticket ? sameName(seat.party ?? "", party) : seat.entrant.isIn(party);
  if (!isThere && !(await mayGiveUp(seat))) return;
  if (!isThere) await seat.leave();
  seat.entrant.join(party);
}

/**
 * What to ask before the seat is given up. A yes counts only while the same is at stake.
 * @param {Seat} seat
 * @returns {Question & {stake: "party" | "wait" | "match" | "game"} | null}
 */
function questionFor({ ticket, state, mark, party, entrant, isLive, pendingMove }) {
  if (!ticket && entrant.isWaiting) {
    const body = `You get no game in party ${entrant.party} until you go back to it and play on.`;
    return { stake: "party", title: "Rest from the party?", body, yes: "Rest", no: "Stay in it" };
  }
  if (!ticket) return null;
  if (!state || !mark) {
    const body = "You have a seat at another table, and lose any game that has begun there.";
    return { stake: "game", title: "Leave your table?", body, yes: "Leave", no: "Keep it" };
  }
  if (isWaiting(state)) {
    let body =
      mark === "X" ? "Your table closes, and its link stops working." : "You give up your seat.";
    if (ticket.join && isQuick(ticket.join)) body = "You are waiting for a quick match.";
    return { stake: "wait", title: "Stop waiting?", body, yes: "Stop waiting", no: "Keep waiting" };
  }
  const them = namesOf(state)[opponent(mark)];
  if (state.status !== "playing") {
    if (state.players[opponent(mark)]?.computer) return null;
    const body = `Your match with ${them} ends, with no rematch.`;
    return { stake: "match", title: "End your match?", body, yes: "End match", no: "Stay" };
  }
  const leaving = { title: "Leave the match?", yes: "Leave", no: "Keep playing" };
  // Offline, one who has moved cannot know whether the game has begun since.
  const mayHaveBegun = !isLive && (state.board.includes(mark) || pendingMove !== null);
  if (state.starting && !mayHaveBegun) {
    const body = `Your match with ${them} ends. This game has not begun, so nobody loses it.`;
    return { stake: "match", body, ...leaving };
  }
  let body = `You lose this game${party ? "" : `, and your match with ${them} ends`}.`;
  if (state.starting) {
    body = `Your match with ${them} ends. If you have both moved by now, you lose this game.`;
  } else if (absentee(state, mark)) {
    body = `${them} is away, and you win if they stay away. If you leave now, you lose this game.`;
  }
  return { stake: "game", body, ...leaving };
}
