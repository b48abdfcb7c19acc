// A review in words and as a chart, and trying one's mistakes again.

import { drawing, opponent, placeOf } from "./board.js";

/** @import { Mark } from "./board.js" */
/** @import { Mistake, Review } from "./protocol.js" */
/** @import { Game } from "./saved_games.js" */

/** @param {Game} game @param {number} ply */
export function moverOf(game, ply) {
  return ply % 2 === 0 ? game.first : opponent(game.first);
}

/** "Ada", or "you". @param {Game} game @param {Mark} mark */
function who(game, mark) {
  return mark === game.me ? "you" : game.players[mark];
}

/** "Move 7: you played top left." @param {Game} game @param {Mistake} mistake */
export function mistakeTitle(game, { ply, played }) {
  return `Move ${ply + 1}: ${who(game, moverOf(game, ply))} played ${placeOf(played)}.`;
}

/**
 * What a mistake cost. The server gives 100 and 0 only with a proof, so only those are "forced".
 * @param {Game} game
 * @param {Review} review
 * @param {Mistake} mistake
 */
export function costText(game, { chances }, { ply, proved }) {
  const mark = moverOf(game, ply);
  const [before, after] = [ply, ply + 1].map((at) =>
    mark === "X" ? chances[at] : 100 - chances[at],
  );
  const describe = (/** @type {number} */ share) => {
    const leader = share > 50 ? mark : opponent(mark);
    if (share === 100 || share === 0) return `${who(game, leader)} had a forced win`;
    if (proved) return "it was a draw with best play";
    if (Math.abs(share - 50) < 8) return "the game was about even";
    const how = Math.abs(share - 50) < 25 ? "ahead" : "far ahead";
    return `${who(game, leader)} ${leader === game.me ? "were" : "was"} ${how}`;
  };
  if (describe(before) !== describe(after)) {
    return `Before it, ${describe(before)}. After it, ${describe(after)}.`;
  }
  return `It cut the chances for ${who(game, mark)} from ${before} in 100 to ${after}.`;
}

/** What a review finds, in a sentence. @param {Game} game @param {Review} review */
export function verdict(game, review) {
  if (game.moves.length === 0) return "No move was made, so there is nothing to review.";
  if (review.mistakes.length === 0) return "No mistakes: both played well.";
  const praise = ownMistakes(game, review).length === 0 ? "You made no mistake. " : "";
  return `${praise}These moves decided the game:`;
}

/**
 * The reader's; or everyone's, for a reader who did not play.
 * @param {Game} game
 * @param {Review} review
 */
export function ownMistakes(game, { mistakes }) {
  return mistakes.filter(({ ply }) => !game.me || moverOf(game, ply) === game.me);
}

/**
 * What to say of an attempt at a better move.
 * @param {Mistake} mistake
 * @param {string} square
 */
export function judge({ good, legal, played, better }, square) {
  if (good.includes(square)) {
    const also = square === better ? "" : ` The computer likes ${placeOf(better)} too.`;
    return `Yes! That is a good move.${also}`;
  }
  if (square === played) return "That is the move from the game. Look for another.";
  if (legal.includes(square)) return "Good try, but there is a stronger move. Have another look.";
  return "That square cannot be played here. Choose one of the open ones.";
}

/**
 * The chances as layers of a picture: X's share from below, the middle, and each mistake.
 * @param {Review} review
 */
export function chartOf({ chances, mistakes }) {
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(1, chances.length - 1);
  const points = chances.map((share, ply) => `${x(ply)} ${100 - share}`);
  const dots = mistakes.map(({ ply }) => `M${points[ply + 1]}h0.01`);
  const layers = {
    share: `M0 100L${points.join(" ")}V100z`,
    even: "M0 50H100",
    slips: dots.join(""),
  };
  return Object.entries(layers).map(([name, path]) => {
    const layer = drawing(name, path);
    layer.setAttribute("preserveAspectRatio", "none");
    return layer;
  });
}
