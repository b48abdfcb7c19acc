// Taking a seat and giving one up, as a person does it: with a question first if anything is lost.

import { opponent } from "./board.js";
import { say } from "./language.js";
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
  if (!seat.connection.online) return toast(say("offline.unreachable"));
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
  if (!ticket && entrant.party !== null && entrant.isWaiting) {
    const body = say("seat.restWhy", { party: entrant.party });
    return {
      stake: "party",
      title: say("seat.restTitle"),
      body,
      yes: say("party.rest"),
      no: say("seat.stayInParty"),
    };
  }
  if (!ticket) return null;
  if (!state || !mark) {
    const body = say("seat.otherWhy");
    return {
      stake: "game",
      title: say("seat.otherTitle"),
      body,
      yes: say("table.leave"),
      no: say("seat.keepIt"),
    };
  }
  if (isWaiting(state)) {
    let body = mark === "X" ? say("seat.closes") : say("seat.giveUp");
    if (ticket.join && isQuick(ticket.join)) body = say("seat.quick");
    return {
      stake: "wait",
      title: say("seat.stopTitle"),
      body,
      yes: say("seat.stop"),
      no: say("seat.keepWaiting"),
    };
  }
  const them = namesOf(state)[opponent(mark)];
  if (state.status !== "playing") {
    if (state.players[opponent(mark)]?.computer) return null;
    const body = say("seat.noRematch", { name: them });
    return {
      stake: "match",
      title: say("seat.endTitle"),
      body,
      yes: say("seat.end"),
      no: say("seat.stay"),
    };
  }
  const leaving = {
    title: say("seat.leaveTitle"),
    yes: say("table.leave"),
    no: say("seat.keepPlaying"),
  };
  // Offline, one who has moved cannot know whether the game has begun since.
  const mayHaveBegun = !isLive && (state.board.includes(mark) || pendingMove !== null);
  if (state.starting && !mayHaveBegun) {
    const body = say("seat.notBegun", { name: them });
    return { stake: "match", body, ...leaving };
  }
  let body = party ? say("seat.lose") : say("seat.loseAndEnd", { name: them });
  if (state.starting) {
    body = say("seat.mayLose", { name: them });
  } else if (absentee(state, mark)) {
    body = say("seat.loseToAbsent", { name: them });
  }
  return { stake: "game", body, ...leaving };
}
