// The sentences that several screens share.

import { opponent } from "./board.js";

/** @import { Mark } from "./board.js" */
/** @import { Refusal } from "./connection.js" */
/** @import { Result, Rivalry, Rules } from "./protocol.js" */

/** @typedef {Record<string, {label: string, note?: string}>} Choices By value. */

/** @type {Record<string, {label: string, name: string, boards: 1 | 9, note: string}>} */
export const VARIANTS = {
  "classic": {
    label: "Classic",
    name: "Classic",
    boards: 1,
    note: "One board of nine squares. The first to get three in a row wins.",
  },
  "ultimate": {
    label: "Ultimate",
    name: "Ultimate",
    boards: 9,
    note: "Win three small boards in a row. Your square picks your opponent's next board.",
  },
  "ultimate-majority": {
    label: "Majority",
    name: "Ultimate majority",
    boards: 9,
    note: "Ultimate, but with no three in a row, whoever won more boards wins.",
  },
};

/** The computer's, the weakest first. @type {Choices} */
export const LEVELS = {
  random: { label: "Random", note: "Plays anywhere." },
  casual: { label: "Casual", note: "Looks one move ahead." },
  careful: { label: "Careful", note: "Looks at your reply too, so it blocks threats." },
  best: { label: "Best", note: "As strong as it gets. In Classic it never loses." },
};

/** @type {Record<string, string | undefined>} */
const REFUSALS = {
  no_such_room: "That table has closed.",
  room_full: "Someone else has just taken that seat.",
  room_mismatch: "That table's rules have changed. Have another look.",
  stale_move: "The game had moved on. Have another look.",
  not_in_room: "This table has closed.",
  not_over: "The next game has begun already.",
};

/** @param {string} variant */
export function variantName(variant) {
  return VARIANTS[variant]?.name ?? variant;
}

/** @param {string} variant */
export function boardsIn(variant) {
  return VARIANTS[variant]?.boards ?? 1;
}

/** @param {string} level */
export function computerName(level) {
  return `Computer (${level})`;
}

/** @param {string} name @param {number} most Characters. */
export function shortName(name, most) {
  const characters = [...name];
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trim()}…`
    : name;
}

/** "1 draw", "2 draws". @param {number} count @param {string} noun */
export function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "45 s", "2 min", "1 h". @param {number} seconds */
export function duration(seconds) {
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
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
    rules.clock ? `${duration(rules.clock)} a move` : "no clock",
    rules.first === "alternate" ? "take turns to open" : "X opens",
    ...(rules.private ? ["private"] : []),
  ].join(" · ");
}

/**
 * Who won, and why.
 * @param {Result} result
 * @param {string} variant
 * @param {Record<Mark, string>} names
 * @param {Mark | null} [me] Whom to call "you".
 */
export function resultText({ winner, reason, text }, variant, names, me = null) {
  if (!winner) {
    return { headline: "It's a draw", detail: reason === "full" ? "No move is left." : "" };
  }
  const loser = opponent(winner) === me ? "You" : names[opponent(winner)];
  /** @type {Record<string, string | undefined>} */
  const details = {
    line: boardsIn(variant) > 1 ? "Three boards in a row." : "Three in a row.",
    majority: "More boards won.",
    resign: `${loser} resigned.`,
    left: `${loser} left the match.`,
    timeout: `${loser} ran out of time.`,
  };
  return {
    headline: winner === me ? "You win!" : `${names[winner]} wins`,
    detail: details[reason] ?? text,
  };
}

/** "Ada leads Lin 12–9, 4 draws", or nothing before their first game. @param {Rivalry} rivalry */
export function rivalryText({ name, against, wins, draws, losses }) {
  if (wins + draws + losses === 0) return "";
  const drawn = draws > 0 ? `, ${countOf(draws, "draw")}` : "";
  const [leader, other] = wins >= losses ? [name, against] : [against, name];
  if (wins === losses) return `${leader} and ${other} are level ${wins}–${losses}${drawn}`;
  return `${leader} leads ${other} ${Math.max(wins, losses)}–${Math.min(wins, losses)}${drawn}`;
}

/**
 * A refusal for a person to read. Some of the server's own words are meant for programmers.
 * @param {Refusal} refusal
 */
export function refusalText({ code, message, field, limit, character }) {
  if (!field) return REFUSALS[code] ?? message;
  const what = field === "text" ? "message" : "name";
  if (limit) return `That ${what} is too long: the limit is ${limit} characters.`;
  if (character) return `That ${what} has a hidden character in it. Type it, rather than paste it.`;
  return "The server could not make sense of that.";
}

/** In the reader's own time zone and language. @param {string} time */
export function localTime(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
