// The types of the messages in docs/protocol.md, as far as the page reads them.

/** @import { Mark, RecordedGame } from "./board.js" */

/**
 * @typedef {object} Rules
 * @property {string} variant
 * @property {string} [first]
 * @property {number} [clock]
 * @property {boolean} [private]
 */

/**
 * @typedef {Partial<Rules> & {
 *   room?: string, existing?: boolean, computer?: string, mark?: string,
 * }} Join
 */

/** @typedef {"waiting" | "playing" | "over" | "closed"} Status */
/**
 * @typedef {{
 *   name: string, online: boolean, forfeit_ms?: number, computer?: boolean, level?: string,
 *   rests?: boolean,
 * }} Player
 */
/** @typedef {"private" | "guest" | "same_name" | "no_key"} Unrated */
/** @typedef {{winner: Mark | null, reason: string, line: string[], text: string}} Result */

/**
 * @typedef {Rules & {
 *   room: string, status: Status, game: number, ply: number, clock_ms?: number,
 *   players: {X: Player, O: Player | null}, board: string, last: string | null,
 *   turn: Mark | null, legal: string[], again: Mark[], result: Result | null,
 *   score: {X: number, O: number, draws: number}, starting?: boolean, held?: boolean,
 *   moves?: string[], opener?: Mark, unrated?: Unrated,
 * }} State
 */

/**
 * @typedef {Rules & {
 *   room: string, status: Status, players: {X: string, O: string | null},
 *   quick?: boolean, away?: boolean, held?: boolean,
 * }} RoomSummary
 */

/**
 * @typedef {Omit<RecordedGame, "boards" | "result"> & {
 *   id: number, variant: string, players: Record<Mark, string>, result: Result, ended: string,
 * }} GameRecord
 */

/** @typedef {{wins: number, draws: number, losses: number}} Tally */
/** @typedef {Tally & {name: string, rating: number, games: number}} Standing */
/** @typedef {Tally & {name: string, against: string}} Rivalry */
/** @typedef {{name: string, mark: Mark | null, text: string}} Chat */

/**
 * @typedef {{
 *   ply: number, played: string, better: string, good: string[], legal: string[], proved: boolean,
 *   reply: string[], worst?: boolean,
 * }} Mistake
 */
/**
 * @typedef {{
 *   chances: number[], mistakes: Mistake[], missed_wins: {ply: number, winning: string}[],
 *   sound: number[], highlights: {ply: number, kind: string}[],
 * }} Review
 */
/** @typedef {{square: string, chances: number, proved: boolean}} Hint */

/**
 * @typedef {object} PartyFacts
 * @property {string} party
 * @property {string} variant
 * @property {number} clock
 * @property {"gathering" | "running" | "ending" | "over"} status
 */
/**
 * @typedef {PartyFacts & {
 *   players: number, away?: boolean, age?: number, winners?: string[],
 * }} PartySummary
 */
/**
 * @typedef {Tally & {
 *   name: string, place: number | null, points: number, games: number, doing: string,
 *   byes: number, away?: boolean, expected?: boolean, sits_out?: boolean,
 * }} PartyPlayer
 */
/**
 * @typedef {PartyFacts & {
 *   left_ms: number, players: PartyPlayer[], you?: string, boards?: State[],
 *   format: "arena" | "rounds", round?: number, next?: string, last_game?: LastGame,
 *   removed?: string[],
 * }} Party
 */
/**
 * @typedef {{
 *   room: string, opponent: string, mark: Mark, result: Result | null,
 *   outcome: "win" | "draw" | "loss" | "bye" | "unplayed",
 * }} LastGame
 */
/**
 * @typedef {{
 *   action: "start" | "end" | "remove" | "restore" | "rename" | "hand_over" | "again",
 *   name?: string, to?: string, format?: string,
 * }} Steer
 */

/**
 * @typedef {{
 *   code: string, text: string, field?: string, limit?: number, character?: string,
 *   unasked?: boolean,
 * }} ErrorMessage
 */

/**
 * What the server sends, by `type`.
 * @typedef {object} Messages
 * @property {{name: string, server_id: string, grace: number, wanted?: string}} welcome
 * @property {{code: string}} code
 * @property {{room: string, mark: Mark | null, token: string | null, party?: string}} joined
 * @property {State} state
 * @property {Chat} chat
 * @property {{lines: Chat[]}} recap
 * @property {{rooms: RoomSummary[], more: boolean, parties: PartySummary[]}} rooms
 * @property {{games: GameRecord[], more: boolean}} history
 * @property {{players: Standing[], more: boolean}} standings
 * @property {Rivalry} rivalry
 * @property {Review} review
 * @property {Hint} hint
 * @property {{party: string, key: string}} party_opened
 * @property {Party} party
 * @property {{parties: PartySummary[]}} parties
 * @property {ErrorMessage} error
 * @property {object} pong
 */

/** @typedef {{[Type in keyof Messages]: {type: Type} & Messages[Type]}[keyof Messages]} Message */

/**
 * As the server compares names: without case, extra spaces, or characters that show nothing.
 * @param {string} name
 */
export function nameKey(name) {
  const shown = name.replace(/[\p{Default_Ignorable_Code_Point}\u2800]/gu, "");
  return shown.replace(/’/g, "'").replace(/\s+/g, " ").trim().toUpperCase().normalize();
}

/** @param {string} a @param {string} b */
export function sameName(a, b) {
  return nameKey(a) === nameKey(b);
}

/** The name of whoever gives none. It is nobody's own, and has no scores. */
export const GUEST = "Guest";

/** @param {string} name */
export function isGuest(name) {
  return sameName(name, GUEST);
}

/** Whether the table waits: for a second player, or for its maker. @param {State} state */
export function isWaiting({ status, held }) {
  return status === "waiting" || (status === "playing" && Boolean(held));
}

/**
 * All of a room's rules, so that a `join` with them gets these or a refusal.
 * @param {Rules} room
 */
export function rulesOf({ variant, first, clock, private: isPrivate }) {
  return { variant, first, clock: clock ?? 0, private: Boolean(isPrivate) };
}

/** @param {Join} join */
export function isQuick(join) {
  return !join.room && !join.private && !join.computer;
}

/** @param {number} count An even number of hex digits. */
export function randomDigits(count) {
  const bytes = crypto.getRandomValues(new Uint8Array(count / 2));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A name for a public table. Without one, `join` would mean a quick match. */
export function newRoomName() {
  return `table-${randomDigits(6)}`;
}

/**
 * Whether a name looks made up by a program, so that it stands for one match.
 * @param {string} room
 */
export function isGenerated(room) {
  return /^(PRIVATE|TABLE|QUICK)-/.test(nameKey(room));
}
