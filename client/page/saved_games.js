// One's own last games, kept in the browser, and the address that holds a whole game.

import { SQUARES } from "./board.js";
import { namesOf } from "./narration.js";
import { inBrowser } from "./storage.js";
import { VARIANTS, boardsIn, computerName } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { Result, State, Unrated } from "./protocol.js" */

/**
 * A finished game, from the server's history, from this browser, or from an address.
 * @typedef {object} Game
 * @property {string} variant
 * @property {Mark} first
 * @property {string[]} moves
 * @property {Record<Mark, string>} players Their names, as they are shown.
 * @property {{mark: Mark, level: string} | null} [computer] The server's, if it played.
 * @property {Result} result
 * @property {number} [id] In the server's history.
 * @property {string} [ended]
 * @property {Mark | null} [me] Whom its review calls "you".
 * @property {boolean} [private]
 * @property {Unrated} [unrated]
 * @property {string} [party]
 * @property {string} [key] Tells it from the same player's other games.
 */

const GAMES_KEPT = 50;
/** @type {Mark[]} */
const MARKS = ["X", "O"];
const CODE = /^(([a-z-]+)\.([XO])\.([1-9]*)\.([XOD])([a-z]+)([1-9]*)\.[XO]?)\.([\da-z]{4})\W*$/;

/** @returns {Game[]} The newest first. */
export function savedGames() {
  const games = inBrowser.get("games");
  return Array.isArray(games) ? games.map(upgraded) : [];
}

/**
 * @param {State} state
 * @param {Mark | null} me
 * @returns {Game | null} Null until it has a result.
 */
export function gameOf(state, me) {
  const { variant, opener, moves, players, result } = state;
  if (!result || !opener || !moves) return null;
  const computer = computerBy((mark) => players[mark]?.level);
  return { variant, first: opener, moves, players: namesOf(state), computer, result, me };
}

/** @param {Game} game */
export function saveGame(game) {
  const games = savedGames();
  if (games.some(({ key }) => key === game.key)) return; // A state may come again.
  const ended = new Date().toISOString();
  inBrowser.set("games", [{ ...game, ended }, ...games].slice(0, GAMES_KEPT));
}

/**
 * The sides that were played in this browser, in a game from an address. Two tabs may play both.
 * @param {Game} game
 */
export function sidesPlayedHere(game) {
  const gist = (/** @type {Game} */ { variant, first, moves, players }) =>
    JSON.stringify([variant, first, moves, players.X, players.O]);
  const same = savedGames().filter((saved) => gist(saved) === gist(game));
  return MARKS.filter((mark) => same.some(({ me }) => me === mark));
}

/**
 * The game comes last and ends with a check, so that a cut or a slip shows. An address gets passed
 * on, so it does not say who its reader is; the mark that older ones have is ignored.
 * @param {Game} game
 */
export function reviewLink({ variant, first, moves, players, computer, result }) {
  const ending = `${result.winner ?? "D"}${result.reason}${digitsOf(result.line)}`;
  const code = [variant, first, digitsOf(moves), ending, ""].join(".");
  const query = new URLSearchParams({
    x: players.X,
    o: players.O,
    c: computer ? computer.mark + computer.level : "",
    g: `${code}.${checkOf(code)}`,
  });
  return `/?review&${query}`;
}

/** @param {string} search Of a `reviewLink`. @returns {Game | null} Null if it is not whole. */
export function gameIn(search) {
  const query = new URLSearchParams(search);
  const [, code, variant, first, moves, winner, reason, line, check] =
    CODE.exec(query.get("g") ?? "") ?? [];
  if (!code || check !== checkOf(code) || !VARIANTS.includes(variant)) return null;
  const asMark = (/** @type {string} */ word) => (word === "X" || word === "O" ? word : null);
  const nameOf = (/** @type {string} */ key) => query.get(key)?.slice(0, 64) || key.toUpperCase();
  const c = query.get("c");
  return upgraded({
    variant,
    first: asMark(first) ?? "X",
    moves: squaresIn(moves.slice(0, 162), boardsIn(variant) > 1 ? /../g : /./g),
    players: { X: nameOf("x"), O: nameOf("o") },
    computer: c === null ? undefined : computerBy((mark) => c[0] === mark && c.slice(1, 16)),
    result: { winner: asMark(winner), reason, line: squaresIn(line, /./g), text: "" },
  });
}

/** @param {(mark: Mark) => string | false | undefined} levelOf */
function computerBy(levelOf) {
  const mark = MARKS.find(levelOf);
  return mark ? { mark, level: String(levelOf(mark)) } : null;
}

/**
 * The computer is named in today's language.
 * Release 3's games and addresses have no `computer`: they tell of it only in a player's name.
 * @param {Game} game
 * @returns {Game}
 */
function upgraded(game) {
  const levelInName = (/** @type {Mark} */ mark) =>
    /^Computer\/(\w+)$/.exec(game.players[mark])?.[1];
  const computer = game.computer === undefined ? computerBy(levelInName) : game.computer;
  const renamed = computer && { [computer.mark]: computerName(computer.level) };
  return { ...game, computer, players: { ...game.players, ...renamed } };
}

/** ["CC TL", "TL BR"] is "5119". @param {string[]} squares */
function digitsOf(squares) {
  return squares
    .flatMap((name) => name.split(" ").map((part) => SQUARES.indexOf(part) + 1))
    .join("");
}

/** @param {string} digits @param {RegExp} square What the digits of one look like. */
function squaresIn(digits, square) {
  const nameOf = (/** @type {string} */ digit) => SQUARES[Number(digit) - 1];
  return (digits.match(square) ?? []).map((each) => [...each].map(nameOf).join(" "));
}

/** Four characters that change if any one of the text's does. @param {string} text */
function checkOf(text) {
  const prime = 1_679_609; // The largest that has four digits in base 36.
  const sum = [...text].reduce((sofar, letter) => (sofar * 131 + letter.charCodeAt(0)) % prime, 0);
  return sum.toString(36).padStart(4, "0");
}
