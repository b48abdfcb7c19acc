// Puts a table's state into words for one player, or for a spectator.

import { opponent, placeOf } from "./board.js";
import { computerName, resultText } from "./words.js";

/** @import { Mark } from "./board.js" */
/** @import { Hint, Player, State } from "./protocol.js" */

/** @param {State} state */
export function namesOf({ players }) {
  const nameOf = (/** @type {Player} */ { name, level }) => (level ? computerName(level) : name);
  return { X: nameOf(players.X), O: players.O ? nameOf(players.O) : "" };
}

/**
 * The two lines above the board.
 * @param {State} state
 * @param {Mark | null} me
 * @returns {{headline: string, detail: string}}
 */
export function statusText(state, me) {
  const names = namesOf(state);
  if (state.result) {
    const { headline, detail } = resultText(state.result, state.variant, names, me);
    return { headline, detail: `${detail} ${sequelText(state, me)}`.trim() };
  }
  if (state.status === "closed") return noResultText(state, me);
  if (!state.turn) {
    return { headline: me ? "Waiting for an opponent" : `${names.X} is waiting`, detail: "" };
  }
  if (state.held) {
    const detail = me ? "They are away. Keep this page open." : "The game has not begun.";
    return { headline: `Waiting for ${names.X}`, detail };
  }
  const headline = state.turn === me ? "Your move" : `${names[state.turn]} to move`;
  const absent = absentee(state, me);
  if (absent && me) {
    const outlook = state.starting ? "No result if they stay away." : "You win if they stay away.";
    return { headline, detail: `${names[absent]} is away. ${outlook}` };
  }
  if (!isUltimate(state)) return { headline, detail: lastMoveText(state, me) };
  const board = forcedBoard(state);
  return { headline, detail: board ? `In the ${placeOf(board)} board.` : "In any open board." };
}

/**
 * For a room that has closed with no result. The earlier games of its match stand.
 * @param {State} state
 * @param {Mark | null} me
 */
function noResultText(state, me) {
  const { players, game, ply, score } = state;
  if (!players.O) return { headline: "This table has closed", detail: "" };
  // A party's host can stop a game at any move. Any other ends like this only before it begins.
  const gone = /** @type {Mark[]} */ (["X", "O"]).filter((mark) => !players[mark]?.online);
  const who = gone.length === 1 && ply < 2 && (gone[0] === me ? "You" : namesOf(state)[gone[0]]);
  if (game === 1) {
    const detail = who ? `${who} left before the game began.` : "Nobody wins or loses.";
    return { headline: "Ended with no result", detail };
  }
  const detail = `${who ? `${who} left. ` : ""}The score stands at ${score.X}–${score.O}.`;
  return { headline: `Game ${game} has no result`, detail };
}

/** Why a clock stands still, if one does. @param {State} state */
export function clockNote({ clock, starting }) {
  return clock && starting ? "The clock starts when both have moved." : "";
}

/** "Lin played top left." @param {State} state @param {Mark | null} me */
export function lastMoveText(state, me) {
  if (!state.turn || !state.last) return "";
  const mover = opponent(state.turn);
  return `${mover === me ? "You" : namesOf(state)[mover]} played ${placeOf(state.last)}.`;
}

/**
 * Explains the forced board of Ultimate, by the move that was just made.
 * @param {State} state
 * @param {Mark} me
 */
export function lessonText(state, me) {
  const them = namesOf(state)[opponent(me)];
  if (!state.last) {
    return "The square that you take in a small board picks the board where the next move goes.";
  }
  const place = placeOf(state.last.slice(-2));
  const [mover, next] = state.turn === me ? [them, "you"] : ["You", them];
  const cause = `${mover} took a ${place} square`;
  return forcedBoard(state) === state.last.slice(-2)
    ? `${cause}, so ${next} must play in the ${place} board.`
    : `${cause}, but that board is closed, so ${next} may play in any open board.`;
}

/** @param {Hint} hint @param {Mark} me */
export function hintText({ square, chances, proved }, me) {
  const mine = me === "X" ? chances : 100 - chances;
  const outlook = { 100: " It forces a win.", 50: " It holds the draw." }[proved ? mine : 0];
  return `Try ${placeOf(square)}.${outlook ?? ""}`;
}

/**
 * Why a square that is not in `legal` cannot be played.
 * @param {State} state
 * @param {Mark | null} me
 * @param {string} square
 */
export function whyNot(state, me, square) {
  if (!me) return "You are watching; only the two players can move.";
  if (state.held && state.turn) return `You can play when ${namesOf(state).X} is back.`;
  if (state.status === "waiting") return "The game has not begun.";
  if (!state.turn) return "This game is over.";
  if (state.turn !== me) return `Not your turn: ${namesOf(state)[state.turn]} is to move.`;
  if (!isUltimate(state) || state.legal.some((name) => name.startsWith(square.slice(0, 2)))) {
    return "That square is taken.";
  }
  const board = forcedBoard(state);
  return board
    ? `You must play in the ${placeOf(board)} board, which has a frame.`
    : "That board is closed.";
}

/** @param {State} state */
export function isUltimate(state) {
  return state.board.length > 9;
}

/** The other player, if they are away. @param {State} state @param {Mark | null} me */
export function absentee(state, me) {
  return me && state.players[opponent(me)]?.online === false ? opponent(me) : null;
}

/** The one small board that holds every legal move, if there is one. @param {State} state */
function forcedBoard({ legal }) {
  const boards = new Set(legal.map((name) => name.slice(0, 2)));
  return boards.size === 1 ? legal[0].slice(0, 2) : null;
}

/**
 * Who else has offered a rematch. The computer always would, so it does not count.
 * @param {State} state
 * @param {Mark | null} me
 */
export function rematchAsker({ again, players }, me) {
  return again.find((mark) => mark !== me && !players[mark]?.computer);
}

/** What follows a result. @param {State} state @param {Mark | null} me */
export function sequelText(state, me) {
  const names = namesOf(state);
  if (state.status === "closed") {
    const gone = absentee(state, me);
    if (state.result?.reason === "left" || !gone) return "";
    return `${names[gone]} has left.`;
  }
  const absent = absentee(state, me);
  if (absent) return `${names[absent]} is away.`;
  const asker = rematchAsker(state, me);
  return asker ? `${names[asker]} wants another.` : "";
}
