// A review in words and as a chart, and trying one's mistakes again.

import { drawing, opponent, placeOf } from "./board.js";
import { say } from "./language.js";
import { boardsIn } from "./words.js";

/** @import { Mistake, Review } from "./protocol.js" */
/** @import { Game } from "./saved_games.js" */

/** @param {Game} game @param {number} ply */
export function moverOf(game, ply) {
  return ply % 2 === 0 ? game.first : opponent(game.first);
}

/** "Move 7: you played top left." @param {Game} game @param {number} ply */
export function moveTitle(game, ply) {
  const mark = moverOf(game, ply);
  const values = { move: ply + 1, name: game.players[mark], place: placeOf(game.moves[ply]) };
  return say(mark === game.me ? "coach.youPlayed" : "coach.played", values);
}

/**
 * What a mistake cost. The server gives 100 and 0 only with a proof, so only those are "forced".
 * @param {Game} game
 * @param {Review} review
 * @param {Mistake} mistake
 */
export function costText(game, review, { ply, proved }) {
  const mark = moverOf(game, ply);
  const [before, after] = chancesAround(game, review, ply);
  const describe = (/** @type {string} */ when, /** @type {number} */ share) => {
    const leader = share > 50 ? mark : opponent(mark);
    const [whose, lead] = [leader === game.me ? "yours" : "theirs", Math.abs(share - 50)];
    const values = { name: game.players[leader] };
    if (lead === 50) return say(`coach.${when}.win.${whose}`, values);
    if (proved) return say(`coach.${when}.draw`);
    if (lead < 8) return say(`coach.${when}.even`);
    return say(lead < 25 ? `coach.${when}.ahead.${whose}` : `coach.${when}.far.${whose}`, values);
  };
  if (describe("before", before) !== describe("before", after)) {
    return `${describe("before", before)} ${describe("after", after)}`;
  }
  const values = { name: game.players[mark], before, after };
  return say(mark === game.me ? "coach.cutYours" : "coach.cutTheirs", values);
}

/**
 * The mark on a side's worst mistake, if it made several.
 * @param {Game} game
 * @param {Review} review
 * @param {Mistake} mistake
 */
export function worstText(game, { mistakes }, { ply, worst }) {
  const mark = moverOf(game, ply);
  if (!worst || mistakes.filter((each) => moverOf(game, each.ply) === mark).length < 2) return "";
  const name = game.players[mark];
  return mark === game.me ? say("coach.worstYours") : say("coach.worstTheirs", { name });
}

/** What a review finds, in a sentence. @param {Game} game @param {Review} review */
export function verdict(game, { mistakes, missed_wins: missedWins }) {
  if (game.moves.length === 0) return say("coach.noMoves");
  if (game.moves.length === 1) return say("coach.oneMove");
  if (mistakes.length === 0) {
    return boardsIn(game.variant) === 1 ? say("coach.noMistakes") : say("coach.noClearMistake");
  }
  const hasSlipped = [...mistakes, ...missedWins].some(({ ply }) => isOwn(game, ply));
  return hasSlipped ? say("coach.decided") : say("coach.noneYours");
}

/**
 * Whether a move is the reader's. Every move is, for a reader who did not play.
 * @param {Game} game
 * @param {number} ply
 */
export function isOwn(game, ply) {
  return !game.me || moverOf(game, ply) === game.me;
}

/** The reader's mistakes first, and the worst first. @param {Game} game @param {Review} review */
export function rankedMistakes(game, review) {
  const cost = (/** @type {Mistake} */ { ply }) => {
    const [before, after] = chancesAround(game, review, ply);
    return before - after;
  };
  const own = (/** @type {Mistake} */ { ply }) => Number(isOwn(game, ply));
  return [...review.mistakes].sort((a, b) => own(b) - own(a) || cost(b) - cost(a) || b.ply - a.ply);
}

/** How many of the reader's moves were good. @param {Game} game @param {Review} review */
export function praise(game, { sound }) {
  const good = sound.filter((ply) => isOwn(game, ply)).length;
  const all = game.moves.filter((_, ply) => isOwn(game, ply)).length;
  return game.me && good > 0 && game.moves.length > 1 ? say("coach.sound", { good, all }) : "";
}

/**
 * The reader's best moves, and then the wins that they passed over.
 * @param {Game} game
 * @param {Review} review
 */
export function remarks(game, { highlights, missed_wins: missedWins }) {
  return [
    ...highlights.map(({ ply, kind }) => ({ ply, text: say(`coach.well.${kind}`) })),
    ...missedWins.map(({ ply, winning }) => ({
      ply,
      text: say("coach.missedWin", { place: placeOf(winning) }),
    })),
  ].filter(({ ply }) => isOwn(game, ply));
}

/**
 * What to say of an attempt at a better move.
 * @param {Mistake} mistake
 * @param {string} square
 */
export function judge({ good, legal, played, better }, square) {
  if (good.includes(square)) {
    return square === better ? say("coach.good") : say("coach.goodToo", { place: placeOf(better) });
  }
  if (square === played) return say("coach.same");
  if (legal.includes(square)) return say("coach.weaker");
  return say("coach.illegal");
}

/**
 * The chances as layers of a picture: X's share from below, the middle, and each mistake.
 * @param {Review} review
 */
export function chartOf({ chances, mistakes }) {
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(1, chances.length - 1);
  const points = chances.map((share, ply) => `${x(ply)} ${100 - share}`);
  const dots = (/** @type {Mistake[]} */ some) =>
    some.map(({ ply }) => `M${points[ply + 1]}h0.01`).join("");
  const layers = {
    share: `M0 100L${points.join(" ")}V100z`,
    even: "M0 50H100",
    slips: dots(mistakes),
    worst: dots(mistakes.filter(({ worst }) => worst)),
  };
  return Object.entries(layers).map(([name, path]) => {
    const layer = drawing(name, path);
    layer.setAttribute("preserveAspectRatio", "none");
    return layer;
  });
}

/**
 * The mover's chances before a move, and after it.
 * @param {Game} game
 * @param {Review} review
 * @param {number} ply
 */
function chancesAround(game, { chances }, ply) {
  const isX = moverOf(game, ply) === "X";
  return [ply, ply + 1].map((at) => (isX ? chances[at] : 100 - chances[at]));
}
