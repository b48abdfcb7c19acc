// Puts a party into words, for a phone and for the big screen.

import { say } from "./language.js";
import { countdown, duration, variantName } from "./words.js";

/** @import { Feed } from "./feed.js" */
/** @import { LastGame, Party, PartyPlayer } from "./protocol.js" */

/** "Ultimate · 20 s a move". @param {{variant: string, clock: number}} party */
export function partyRules({ variant, clock }) {
  return `${variantName(variant)} · ${say("rules.clock", { time: duration(clock) })}`;
}

/** "Round 2", "Arena", or nothing while the host has yet to choose. @param {Party} party */
export function formatText(party) {
  const { status, format, round } = party;
  if (status === "gathering" || isCalledOff(party)) return "";
  if (format === "arena") return say("party.arena");
  if (status === "over") return say("party.roundCount", { count: round ?? 0 });
  return round ? say("party.round", { round }) : say("party.rounds");
}

/** "12:05 left". @param {Pick<Feed, "state" | "msLeft">} feed */
export function timeText({ state, msLeft }) {
  if (state?.status === "gathering") {
    return say("party.length", { time: duration(Math.round(msLeft / 1000)) });
  }
  if (state?.status === "running" && msLeft > 0) {
    return say("party.left", { time: countdown(msLeft) });
  }
  return state?.status === "over" ? say("party.finished") : say("party.lastGames");
}

/** How points are won, and ties broken. @param {Party} party */
export function scoringText({ status, format }) {
  if (status === "gathering") {
    return say("party.scoring");
  }
  return format === "rounds" ? say("party.scoringRounds") : say("party.scoringArena");
}

/** "3 won · 1 drawn · 0 lost". @param {PartyPlayer} player */
export function recordText({ wins, draws, losses, byes }) {
  const games = say("party.record", { wins, draws, losses });
  return byes > 0 ? `${games} · ${say("party.byes", { count: byes })}` : games;
}

/** The same for a table: "3–1–0 +1". @param {PartyPlayer} player */
export function shortRecord({ wins, draws, losses, byes }) {
  return `${wins}–${draws}–${losses}${byes > 0 ? ` +${byes}` : ""}`;
}

/** What `shortRecord` means. @param {Party} party */
export function recordLegend({ players }) {
  return players.some(({ byes }) => byes > 0) ? say("party.legendByes") : say("party.legend");
}

/** Whether it ended before anybody had a place. @param {Party} party */
export function isCalledOff({ status, players }) {
  return status === "over" && players.every(({ place }) => place === null);
}

/** @param {Party} party */
export function playersHere({ players }) {
  return players.filter(({ away }) => !away);
}

/** Why a player who is ready has no game. @param {Party} party @param {string} [you] */
export function waitingText(party, you) {
  if (party.players.find(({ name }) => name === you)?.sits_out) {
    const detail = say("party.byeWhy");
    return { headline: say("party.bye"), detail };
  }
  const others = playersHere(party).filter(({ name }) => name !== you);
  const some = (/** @type {string} */ what) => others.some(({ doing }) => doing === what);
  const isAnyExpected = others.some(({ expected }) => expected);
  let detail = others.length > 0 ? say("party.allResting") : say("party.alone");
  if (party.format === "rounds") {
    if (some("ready") || isAnyExpected) detail = say("party.roundSoon");
    if (some("playing")) detail = say("party.roundAfter");
    return { headline: say("party.awaitRound"), detail };
  }
  if (some("playing")) detail = say("party.afterGame");
  if (some("ready")) detail = say("party.looking");
  if (isAnyExpected) detail = say("party.backSoon");
  return { headline: say("status.waiting"), detail };
}

/** For the big screen, while no game is in play. @param {Party} party */
export function lullText(party) {
  const able = playersHere(party).filter(({ doing, expected }) => doing !== "resting" || expected);
  if (able.length < 2) return say("party.awaitTwo");
  return party.format === "rounds" ? say("party.nextRound") : say("party.nextGames");
}

/** What a game is worth, if that is not what its result suggests. @param {LastGame} game */
export function worthText({ outcome, result }) {
  if (outcome === "bye") return say("party.worthBye");
  return outcome === "unplayed" && result ? say("party.worthNothing") : null;
}
