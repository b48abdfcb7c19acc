// The sentences that several screens share.

import { opponent } from "./board.js";
import { canSay, say } from "./language.js";

/** @import { Mark } from "./board.js" */
/** @import { Refusal } from "./connection.js" */
/** @import { LastGame, Result, Rivalry, Rules } from "./protocol.js" */

/** @typedef {Record<string, {label: string, note?: string}>} Choices By value. */

export const VARIANTS = ["classic", "ultimate", "ultimate-majority"];

/** The computer's, the weakest first. */
export const LEVELS = ["random", "casual", "careful", "best"];

/** @returns {Choices} */
export function variantChoices() {
  return Object.fromEntries(
    VARIANTS.map((variant) => [
      variant,
      { label: say(`variant.${variant}.label`), note: say(`variant.${variant}.note`) },
    ]),
  );
}

/** @returns {Choices} */
export function levelChoices() {
  return Object.fromEntries(
    LEVELS.map((level) => [
      level,
      { label: say(`level.${level}.label`), note: say(`level.${level}.note`) },
    ]),
  );
}

/** @param {string} variant */
export function variantName(variant) {
  return VARIANTS.includes(variant) ? say(`variant.${variant}.name`) : variant;
}

/** @param {string} variant */
export function boardsIn(variant) {
  return variant.startsWith("ultimate") ? 9 : 1;
}

/** @param {string} level */
export function levelName(level) {
  return LEVELS.includes(level) ? say(`level.${level}.name`) : level;
}

/** @param {string} level */
export function computerName(level) {
  return say("common.computerAt", { level: levelName(level) });
}

/**
 * "1 draw", "2 draws". Only for the arena's report, which is in English.
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "45 s", "2 min", "1 h". @param {number} seconds */
export function duration(seconds) {
  if (seconds % 3600 === 0) return say("unit.hours", { count: seconds / 3600 });
  return seconds % 60 === 0
    ? say("unit.minutes", { count: seconds / 60 })
    : say("unit.seconds", { count: seconds });
}

/** "0:07", "1:00:00". @param {number} ms */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts
    .slice(parts[0] > 0 ? 0 : 1)
    .map((part, at) => String(part).padStart(at > 0 ? 2 : 1, "0"))
    .join(":");
}

/** "Ultimate · 30 s a move · X opens". @param {Rules} rules */
export function rulesText(rules) {
  return [
    variantName(rules.variant),
    rules.clock ? say("rules.clock", { time: duration(rules.clock) }) : say("rules.noClock"),
    rules.first === "alternate" ? say("rules.alternate") : say("rules.xOpens"),
    ...(rules.private ? [say("rules.private")] : []),
  ].join(" · ");
}

/**
 * Who won, and why.
 * @param {Result} result
 * @param {string} variant
 * @param {Record<Mark, string>} names
 * @param {Mark | null} [me] Whom to call "you".
 */
export function resultText({ winner, reason }, variant, names, me = null) {
  if (!winner) {
    return { headline: say("result.draw"), detail: reason === "full" ? say("result.full") : "" };
  }
  const [isLoser, name] = [opponent(winner) === me, names[opponent(winner)]];
  /** @type {Record<string, string | undefined>} */
  const details = {
    line: boardsIn(variant) > 1 ? say("result.boards") : say("result.line"),
    majority: say("result.majority"),
    resign: isLoser ? say("result.youResigned") : say("result.resigned", { name }),
    left: isLoser ? say("result.youLeft") : say("result.left", { name }),
    timeout: isLoser ? say("result.youTimedOut") : say("result.timedOut", { name }),
  };
  return {
    headline: winner === me ? say("result.youWin") : say("result.wins", { name: names[winner] }),
    detail: details[reason] ?? "",
  };
}

/** "Ada leads Lin 12–9, 4 draws", or nothing before their first game. @param {Rivalry} rivalry */
export function rivalryText({ name, against, wins, draws, losses }) {
  if (wins + draws + losses === 0) return "";
  const [leader, other] = wins >= losses ? [name, against] : [against, name];
  const values = {
    leader,
    other,
    most: Math.max(wins, losses),
    fewest: Math.min(wins, losses),
    count: draws,
  };
  if (wins === losses) return say(draws > 0 ? "result.levelWithDraws" : "result.level", values);
  return say(draws > 0 ? "result.leadsWithDraws" : "result.leads", values);
}

/** For a party's player who did not see the game end. @param {LastGame} game */
export function lastGameText({ opponent: name, mark, outcome, result }) {
  if (outcome === "win") return say("party.missed.won", { name });
  if (outcome === "draw") return say("party.missed.drew", { name });
  if (outcome === "bye") return say("party.missed.bye", { name });
  if (!result) return say("party.missed.stopped", { name });
  if (outcome === "unplayed") {
    return result.winner === mark
      ? say("party.missed.theyNeverMoved", { name })
      : say("party.missed.youNeverMoved", { name });
  }
  if (result.reason === "timeout") return say("party.missed.onTime", { name });
  if (result.reason === "left") return say("party.missed.away", { name });
  return say("party.missed.lost", { name });
}

/**
 * A refusal for a person to read. The server's own words are English, and some are for programmers.
 * @param {Refusal} refusal
 */
export function refusalText({ code, message, field, limit, character }) {
  const isChat = field === "text";
  if (limit) return say(isChat ? "refusal.longChat" : "refusal.longName", { limit });
  if (character) return say(isChat ? "refusal.hiddenInChat" : "refusal.hiddenInName");
  return canSay(`refusal.${code}`) ? say(`refusal.${code}`) : message;
}
