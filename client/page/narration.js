// Puts a table's state into words for one player, or for a spectator.

import { opponent, placeOf } from "./board.js";
import { say } from "./language.js";
import { isGuest } from "./protocol.js";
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
  if (!me && state.status === "closed" && state.game > 1) return matchText(state);
  if (state.result) {
    const { headline, detail } = resultText(state.result, state.variant, names, me);
    return { headline, detail: `${detail} ${sequelText(state, me)}`.trim() };
  }
  if (state.status === "closed") return noResultText(state, me);
  if (!state.turn) {
    return {
      headline: me ? say("status.waiting") : say("status.isWaiting", { name: names.X }),
      detail: "",
    };
  }
  if (state.held) {
    const detail = me ? say("status.theyAreAway") : say("status.notBegun");
    return { headline: say("status.waitingFor", { name: names.X }), detail };
  }
  const headline =
    state.turn === me ? say("status.yourMove") : say("status.toMove", { name: names[state.turn] });
  const absent = absentee(state, me);
  if (absent && me) {
    const key = state.starting ? "status.awayNoResult" : "status.awayYouWin";
    return { headline, detail: say(key, { name: names[absent] }) };
  }
  if (!isUltimate(state)) return { headline, detail: lastMoveText(state, me) };
  const board = forcedBoard(state);
  return {
    headline,
    detail: board ? say("status.inBoard", { place: placeOf(board) }) : say("status.inAnyBoard"),
  };
}

/** How a match of several games ended, for whoever watched it. @param {State} state */
function matchText(state) {
  const { X, O } = state.score;
  const name = namesOf(state)[X > O ? "X" : "O"];
  const values = { name, most: Math.max(X, O), fewest: Math.min(X, O) };
  const headline = say(X === O ? "result.matchLevel" : "result.matchWon", values);
  return { headline, detail: endingText(state) };
}

/** One game of a match, by its number. @param {State} state */
export function endingText(state) {
  const { result, variant, game } = state;
  if (!result) return say("result.noneInGame", { game });
  const { headline, detail } = resultText(result, variant, namesOf(state));
  return say("result.ofGame", { game, headline, detail });
}

/**
 * For a room that has closed with no result. The earlier games of its match stand.
 * @param {State} state
 * @param {Mark | null} me
 */
function noResultText(state, me) {
  const { players, game, ply, score } = state;
  if (!players.O) return { headline: say("status.closed"), detail: "" };
  // A party's host can stop a game at any move. Any other ends like this only before it begins.
  const gone = /** @type {Mark[]} */ (["X", "O"]).filter((mark) => !players[mark]?.online);
  const leaver = gone.length === 1 && ply < 2 ? gone[0] : null;
  const [nobodys, mine, theirs] =
    game === 1
      ? ["status.nobodyWins", "status.youLeftEarly", "status.leftEarly"]
      : ["status.scoreStands", "status.youLeftAt", "status.leftAt"];
  const values = { name: leaver ? namesOf(state)[leaver] : "", x: score.X, o: score.O };
  const detail = say(!leaver ? nobodys : leaver === me ? mine : theirs, values);
  if (game === 1) return { headline: say("result.none"), detail };
  return { headline: say("result.noneInGame", { game }), detail };
}

/** Why a clock stands still, if one does. @param {State} state */
export function clockNote({ clock, starting }) {
  return clock && starting ? say("status.clockWaits") : "";
}

/**
 * Why the game changes no scores, if the server says so.
 * @param {State} state
 * @param {Mark | null} me
 */
export function unratedText({ unrated, players }, me) {
  if (!unrated) return "";
  if (players.X.computer || players.O?.computer) return say("status.againstComputer");
  if (me && isGuest(players[me]?.name ?? "")) return say("status.asGuest");
  return say(`status.unrated.${unrated}`);
}

/** "Lin played top left." @param {State} state @param {Mark | null} me */
export function lastMoveText(state, me) {
  if (!state.turn || !state.last) return "";
  const mover = opponent(state.turn);
  const values = { name: namesOf(state)[mover], place: placeOf(state.last) };
  return say(mover === me ? "status.youPlayed" : "status.played", values);
}

/**
 * Explains the forced board of Ultimate, by the move that was just made.
 * @param {State} state
 * @param {Mark} me
 */
export function lessonText(state, me) {
  const them = namesOf(state)[opponent(me)];
  if (!state.last) {
    return say("learn.squarePicks");
  }
  const place = placeOf(state.last.slice(-2));
  const [toMe, toThem] =
    forcedBoard(state) === state.last.slice(-2)
      ? ["learn.youAreSent", "learn.youSend"]
      : ["learn.youAreFree", "learn.youSetFree"];
  return say(state.turn === me ? toMe : toThem, { name: them, place });
}

/** @param {Hint} hint @param {Mark} me */
export function hintText({ square, chances, proved }, me) {
  const mine = me === "X" ? chances : 100 - chances;
  const key = { 100: "status.hintWins", 50: "status.hintDraws" }[proved ? mine : 0];
  return say(key ?? "status.hint", { place: placeOf(square) });
}

/**
 * Why a square that is not in `legal` cannot be played.
 * @param {State} state
 * @param {Mark | null} me
 * @param {string} square
 */
export function whyNot(state, me, square) {
  if (!me) return say("status.onlyWatching");
  if (state.held && state.turn) return say("status.whenBack", { name: namesOf(state).X });
  if (state.status === "waiting") return say("status.notBegun");
  if (!state.turn) return say("status.over");
  if (state.turn !== me) return say("status.notYourTurn", { name: namesOf(state)[state.turn] });
  if (!isUltimate(state) || state.legal.some((name) => name.startsWith(square.slice(0, 2)))) {
    return say("refusal.square_taken");
  }
  const board = forcedBoard(state);
  return board ? say("status.mustPlayIn", { place: placeOf(board) }) : say("status.boardClosed");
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
    return say("status.hasLeft", { name: names[gone] });
  }
  const absent = absentee(state, me);
  if (absent) return say("status.isAway", { name: names[absent] });
  const asker = rematchAsker(state, me);
  return asker ? say("status.wantsAnother", { name: names[asker] }) : "";
}
