// The types of the messages in docs/protocol.md, as far as the page reads them.

/** @import { Mark, RecordedGame } from "./board.js" */

/**
 * @typedef {object} Rules
 * @property {string} variant
 * @property {string} [first]
 * @property {number} [clock]
 * @property {boolean} [private]
 */

/** @typedef {Partial<Rules> & {room?: string, computer?: string, mark?: string}} Join */
/** @typedef {"waiting" | "playing" | "over" | "closed"} Status */
/** @typedef {{name: string, online: boolean, forfeit_ms?: number}} Player */
/** @typedef {{winner: Mark | null, reason: string, line: string[], text: string}} Result */

/**
 * @typedef {Rules & {
 *   room: string, status: Status, game: number, ply: number, clock_ms?: number,
 *   players: {X: Player, O: Player | null}, board: string, last: string | null,
 *   turn: Mark | null, legal: string[], again: Mark[], result: Result | null,
 *   score: {X: number, O: number, draws: number},
 * }} State
 */

/**
 * @typedef {Rules & {
 *   room: string, status: Status, players: {X: string, O: string | null},
 *   quick?: boolean, away?: boolean,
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
 * What the server sends, by `type`.
 * @typedef {object} Messages
 * @property {{name: string, grace?: number}} welcome
 * @property {{room: string, mark: Mark | null, token: string | null}} joined
 * @property {State} state
 * @property {Chat} chat
 * @property {{rooms: RoomSummary[], more: boolean}} rooms
 * @property {{games: GameRecord[], more: boolean}} history
 * @property {{players: Standing[], more: boolean}} standings
 * @property {Rivalry} rivalry
 * @property {{code: string, text: string}} error
 * @property {object} pong
 */

/** @typedef {{[Type in keyof Messages]: {type: Type} & Messages[Type]}[keyof Messages]} Message */

/** Case and surrounding spaces do not count in a name. @param {string} a @param {string} b */
export function sameName(a, b) {
  const fold = (/** @type {string} */ name) => name.trim().toUpperCase().normalize();
  return fold(a) === fold(b);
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

/** Whether a program made this name up, so that it stands for one match. @param {string} room */
export function isGenerated(room) {
  return /^((quick|table)-[0-9a-f]{6}|private-[0-9a-f]{16})$/i.test(room.trim());
}
