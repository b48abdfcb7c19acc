// Draws a page of the arena's report: the index, or one bot's own.

import { opponent } from "../../page/board.js";
import { byId, make } from "../../page/dom.js";
import { countOf } from "../../page/words.js";
import { gameNumbered, ownTurnsIn, report } from "./data.js";
import { Figure, moverOf, notesOf, rowAndColumn, squaresIn, timeTaken } from "./stepper.js";
import { Viewer } from "./viewer.js";

/** @import { Mark } from "../../page/board.js" */
/** @import { Forfeits, Index, Lesson, MarkRecord, Own, OwnTurn } from "./data.js" */
/** @import { PackedGame, Tally } from "./data.js" */

/** @typedef {Node | string} Child An empty string stands for a part that is left out. */

const isMarking = report.opponents > 0;
const reportTitle = isMarking ? "Marks" : "Tournament results";

/** Whom each bot played: the opponents, or else all the others. */
const rivals = isMarking ? [...report.names.keys()].slice(0, report.opponents) : report.ranking;

/** @param {Child[]} children */
const note = (...children) => make("p", { class: "note" }, ...children);

/** @param {number} bot */
const botName = (bot) => make("bdi", {}, report.names[bot]);

/** @param {Tally} tally */
const pointsIn = (tally) => String(tally.wins + tally.draws / 2);

/** @param {Tally} tally */
const gamesIn = (tally) => tally.wins + tally.draws + tally.losses;

/** @param {string} id @param {Child[]} headings @param {HTMLElement[]} rows */
function sheet(id, headings, rows) {
  const head = make("thead", {}, make("tr", {}, ...headings));
  const table = make("table", { id }, head, make("tbody", {}, ...rows));
  return make("div", { class: "sheet" }, table);
}

/** "classic · 12 bots · 132 games · 100 ms a move · seed 7" */
function conditions() {
  const { playedGames, plannedGames } = report;
  const interrupted = playedGames < plannedGames ? `interrupted after ${playedGames} of ` : "";
  return [
    report.variant,
    ...(report.record ? [] : [countOf(report.ranking.length, "bot")]),
    ...(isMarking ? [`against ${report.names.slice(0, report.opponents).join(", ")}`] : []),
    interrupted + countOf(plannedGames, "game"),
    `${report.moveMs} ms a move`,
    ...(report.shuffle ? ["shuffled moves"] : []),
    `seed ${report.seed}`,
  ].join(" · ");
}

/** The page's games, for each bot against each other. */
function gamesByPair() {
  /** @type {(PackedGame[] | undefined)[][]} */
  const games = report.names.map(() => []);
  for (const game of report.games) {
    (games[game.X][game.O] ??= []).push(game);
    (games[game.O][game.X] ??= []).push(game);
  }
  return games;
}

// The index.

/** @param {Index} index @param {number} bot */
const linkToBot = (index, bot) => make("a", { href: index.pages[bot] }, botName(bot));

/** @param {Index} index */
function standingsSection(index) {
  const counts = ["Won", "Drawn", "Lost", "Forfeits", ...(report.solved ? ["Mistakes"] : [])];
  const rows = report.ranking.map((bot, rank) => {
    const { wins, draws, losses, forfeits, mistakes, faults } = index.tallies[bot];
    const shares = Object.entries({ win: wins, draw: draws, loss: losses })
      .map(([tint, games]) => make("i", { class: tint, style: `flex:${games}` }));
    const unmarked = index.unmarked[bot];
    return make("tr", {},
      make("td", {}, unmarked ? "" : String(rank + 1)),
      make("th", { scope: "row" },
        linkToBot(index, bot), " ",
        make("small", { class: "fault" }, unmarked ?? faults.join(", ")),
        make("small", { class: "file" }, make("bdi", {}, index.files[bot]))),
      make("td", { class: "points" }, unmarked ? "" : pointsIn(index.tallies[bot])),
      make("td", { class: "share" }, make("div", { "aria-hidden": "true" }, ...shares)),
      ...[wins, draws, losses, forfeits, mistakes].slice(0, counts.length)
        .map((count) => make("td", {}, String(count))));
  });
  const headings = [
    make("th", {}, "#"),
    make("th", { class: "name" }, "Bot"),
    make("th", {}, "Points"),
    make("td", { class: "share" }),
    ...counts.map((heading) => make("th", {}, heading)),
  ];
  return make("section", {},
    make("h2", {}, "Standings"),
    note(`${report.meaning || "A win is 1 point and a draw is half."} ` +
      "A bot that made no legal move wins nothing. Each name leads to that bot's own page."),
    sheet("standings", headings, rows));
}

/**
 * Links to the first game between two bots, and is tinted by who had the better of them.
 * @param {number} halfPoints
 * @param {PackedGame[] | undefined} games
 */
function crossCell(halfPoints, games) {
  if (!games) return make("td", {});
  const tint = ["loss", "draw", "win"][Math.sign(halfPoints - games.length) + 1];
  const link = make("a", { href: `#game-${games[0].id}` }, String(halfPoints / 2));
  return make("td", { class: tint }, link);
}

function gameFinder() {
  const max = String(report.games[report.games.length - 1]?.id ?? 1);
  const input = make("input", { name: "game", type: "number", min: "1", required: "", max });
  const form = make("form", { id: "find" },
    make("label", {}, "Watch game number ", input), " ", make("button", {}, "Watch"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (gameNumbered(input.valueAsNumber)) location.hash = `#game-${input.valueAsNumber}`;
  });
  return form;
}

/** @param {Index} index */
function crossSection(index) {
  const games = gamesByPair();
  const headings = rivals.map((bot, rank) => make("th", { scope: "col", title: report.names[bot] },
    isMarking ? botName(bot) : String(rank + 1)));
  const rows = report.ranking.map((bot, rank) => make("tr", {},
    make("th", { scope: "row" }, make("span", {}, String(rank + 1)), " ", linkToBot(index, bot)),
    ...rivals.map((other) =>
      crossCell(index.tallies[bot].halfPoints[other], games[bot][other]))));
  return make("section", { class: "cross" },
    make("h2", {}, isMarking ? "By opponent" : "Cross table"),
    note("Each row has one bot's points against each that it played. " +
      "Choose a score to watch those games."),
    sheet("cross", [make("td", {}), ...headings], rows),
    gameFinder());
}

/** @param {Index} index */
function drawIndex(index) {
  document.title = reportTitle;
  const forfeitsOf = (/** @type {number} */ bot) => report.games
    .filter((game) => game.fault && game.winner && game[opponent(game.winner)] === bot).length;
  const faulty = isMarking ? rivals.filter((bot) => forfeitsOf(bot) > 0) : [];
  byId("page").append(
    make("header", {},
      make("p", { class: "kicker" }, "Tic-tac-toe"),
      make("h1", {}, reportTitle),
      make("p", {}, conditions())),
    isMarking ? note("This page has every mark, so it is for the teacher alone.") : "",
    standingsSection(index),
    ...faulty.map((bot) => note("The opponent ", botName(bot),
      ` forfeited ${countOf(forfeitsOf(bot), "game")}, which raised some marks.`)),
    index.warning && note(index.warning),
    crossSection(index));
}

// One bot's page.

/** @param {Own} own */
function verdictOf({ bot, tally, unmarked }) {
  /** @param {string} tint @param {string} headline @param {string} rest */
  const verdict = (tint, headline, rest) =>
    make("p", { id: "verdict", class: tint }, make("b", {}, headline), ` ${rest}`);
  if (unmarked) return verdict("warning", "Your hand-in has no mark yet.", unmarked);
  const hasMoved = report.hasMoved[bot];
  if (!hasMoved && tally.faults.length === 0) {
    return verdict("draw", "The run was interrupted", "before your bot was asked for a move.");
  }
  if (!hasMoved) {
    return verdict("loss", "Your bot made no legal move:",
      `it ${tally.faults[0]}. So it wins nothing, even where its opponent forfeited first.`);
  }
  if (tally.forfeits > 0) {
    return verdict("warning", "Your bot ran,",
      `but forfeited ${tally.forfeits} of its ${countOf(gamesIn(tally), "game")}.`);
  }
  return verdict("win", "Your bot ran.", "Every move was legal and in time.");
}

/** @param {Own} own */
function totalsOf({ bot, tally, unmarked }) {
  if (unmarked) return "";
  /** @param {string} term @param {number | string} value @param {number} [most] */
  const total = (term, value, most) => make("div", {},
    make("dt", {}, term),
    make("dd", {}, String(value),
      ...(most === undefined ? [] : [" ", make("small", {}, `of ${most}`)])));
  return make("dl", { class: "figures" },
    isMarking ? "" : total("Place", report.ranking.indexOf(bot) + 1, report.ranking.length),
    total("Points", pointsIn(tally), gamesIn(tally)),
    total("Won", tally.wins),
    total("Drawn", tally.draws),
    total("Lost", tally.losses));
}

/** @param {string[]} moves @param {string} [played] @param {string} [better] */
function choiceFigure(moves, played, better) {
  const element = make("div", { class: "figure" });
  new Figure(element, report.side).drawChoice(moves, played, better);
  return element;
}

/** @param {PackedGame} game @param {Mark} side @param {number} count Of moves to show. */
function linkToMove(game, side, count) {
  return make("a", { href: `#game-${game.id}-${count}` },
    `game ${game.id}, against `, botName(game[opponent(side)]));
}

/** @param {Forfeits} forfeits */
function forfeitCard({ fault, games, game: id, compiled, moves: list, cause, advice, errors }) {
  const moves = squaresIn(list);
  const side = moverOf(moves.length);
  const game = gameNumbered(id);
  const where = game ? linkToMove(game, side, moves.length) : "a trial game";
  const story = make("p", {}, `Your bot ${cause}. It was to move here as ${side}, in `, where, ".");
  return make("article", { class: "forfeit" },
    compiled ? choiceFigure(moves) : "",
    make("div", {},
      make("h3", {}, `It ${fault} `, make("small", {}, games > 0 ? countOf(games, "game") : "")),
      compiled ? story : make("p", {}, errors ? "" : `Your bot ${cause}.`),
      advice && make("p", { class: "advice" }, advice),
      errors && note(compiled ? "The end of its standard error:" : "The compiler said:"),
      errors && make("pre", {}, errors.replace(/^\n/, ""))));
}

/** @param {Own} own */
function forfeitsSection({ forfeits, warnings }) {
  if (forfeits.length === 0) return "";
  return make("section", { id: "forfeits" },
    make("h2", {}, "Forfeits"),
    warnings && make("article", { id: "warnings" },
      make("h3", {}, "These warnings may be the cause"), make("pre", {}, warnings)),
    ...forfeits.map(forfeitCard));
}

/** @param {Lesson} lesson */
function lessonCard({ game: id, move, times, cost }) {
  const game = gameNumbered(id);
  const better = game?.better[move];
  if (!better) throw new Error(`Game ${id} has no such mistake.`);
  const moves = squaresIn(game.moves);
  return make("article", { class: "lesson" },
    choiceFigure(moves.slice(0, move), moves[move], better),
    make("h3", {}, `${cost} `, make("small", {}, times > 1 ? `${times} times` : "")),
    make("p", { class: "choice" },
      `As ${moverOf(move)} it played `, make("b", { class: "played" }, rowAndColumn(moves[move])),
      make("br", {}),
      "A better move is ", make("b", { class: "better" }, rowAndColumn(better))),
    note("See ", linkToMove(game, moverOf(move), move + 1), "."));
}

/** @param {Own} own */
function mistakesSection({ bot, tally, reviewedGames, lessons, lessonCount }) {
  if (!report.hasMoved[bot]) return "";
  const games = countOf(gamesIn(tally), "game");
  let words = report.solved
    ? "A mistake is a move that throws away a win or a draw, against perfect play."
    : `These are estimates, from a quick search of ${reviewedGames} of its ${games}.`;
  if (lessonCount === 0) words += " None was found.";
  if (lessonCount > lessons.length) {
    words += ` Here are ${lessons.length} of ${lessonCount} different ones; ` +
      "the others are marked in the games.";
  }
  return make("section", { id: "mistakes" },
    make("h2", {}, "Mistakes"),
    note(words),
    make("div", { class: "lessons" }, ...lessons.map(lessonCard)));
}

/** How a game went for the page's bot. @param {Own} own @param {PackedGame} game */
function outcomeOf({ bot, tally }, { X, winner, fault }) {
  const side = X === bot ? "X" : "O";
  if (!winner) return { tint: "draw", words: `Drew as ${side}` };
  if (winner === side && tally.wins > 0) return { tint: "win", words: `Won as ${side}` };
  const hasForfeited = fault && winner !== side;
  return { tint: "loss", words: hasForfeited ? `Forfeited as ${side}` : `Lost as ${side}` };
}

/** @param {Own} own @param {PackedGame} game */
function gameChip(own, game) {
  const { tint, words } = outcomeOf(own, game);
  return make("a", { class: tint, href: `#game-${game.id}`, title: `Game ${game.id}` }, words);
}

/** @param {Own} own */
function gamesSection(own) {
  if (report.games.length === 0) return "";
  const against = gamesByPair()[own.bot];
  const rows = rivals.flatMap((other) => {
    const games = against[other];
    if (!games) return [];
    const chips = make("div", { class: "chips" });
    for (const game of games) chips.append(gameChip(own, game)); // There may be too many to spread.
    return make("tr", {},
      make("th", { scope: "row" }, botName(other)),
      make("td", { class: "points" }, String(own.tally.halfPoints[other] / 2)),
      make("td", {}, chips));
  });
  const headings = [
    make("th", { class: "name" }, "Against"),
    make("th", {}, "Points"),
    make("th", { class: "name" }, "Games"),
  ];
  return make("section", {},
    make("h2", {}, "Games"),
    note("Choose a game to step through it, with the time and the notes of each move."),
    sheet("games", headings, rows));
}

/**
 * How long the usual one of these turns took, and the slowest.
 * @param {string} label
 * @param {OwnTurn[]} turns
 */
function timeRow(label, turns) {
  const timed = turns.filter(({ us }) => us !== undefined)
    .sort((one, other) => Number(one.us) - Number(other.us));
  if (timed.length === 0) return [];
  const slowest = timed[timed.length - 1];
  const share = Math.min(100, Number(slowest.us) / slowest.limit / 10);
  const link = { href: `#game-${slowest.game.id}-${slowest.move + 1}` };
  return make("tr", {},
    make("th", { scope: "row" }, label),
    make("td", {}, timeTaken(timed[Math.floor(timed.length / 2)])),
    make("td", {}, make("a", link, timeTaken(slowest)),
      make("div", { class: "gauge", "aria-hidden": "true" },
        make("i", { class: share > 50 ? "warning" : "win", style: `width:${share}%` }))));
}

/** @param {Own} own @param {OwnTurn[]} turns */
function timeSection({ peakKib }, turns) {
  const rows = [
    timeRow("First", turns.filter(({ move }) => move < 2)),
    timeRow("Later", turns.filter(({ move }) => move >= 2)),
  ].flat();
  if (rows.length === 0) return "";
  const unanswered = turns.filter(({ us }) => us === undefined).length;
  const headings = [
    make("th", { class: "name" }, "Move"), make("th", {}, "Median"), make("th", {}, "Slowest"),
  ];
  return make("section", {},
    make("h2", {}, "Time and memory"),
    note("Its own time, against the limit. The first move includes starting up." +
      (unanswered > 0 ? ` This leaves out ${countOf(unanswered, "turn")} with no answer.` : "")),
    sheet("times", headings, rows),
    make("p", { id: "memory" }, `Its peak memory was ${(peakKib / 1024).toFixed(1)} MiB.`));
}

/** @param {OwnTurn} turn */
function turnRow(turn) {
  const played = squaresIn(turn.game.moves)[turn.move];
  const link = { href: `#game-${turn.game.id}-${turn.move + 1}` };
  return make("tr", {},
    make("th", { scope: "row" },
      make("a", link,
        `${turn.move + 1}. ${played ? `Played ${rowAndColumn(played)}` : "Forfeit"}`),
      make("small", { class: "file" }, timeTaken(turn))),
    make("td", {}, notesOf(turn)));
}

/** One game at a time, turn by turn. @param {Own} own @param {OwnTurn[]} turns */
function notesSection(own, turns) {
  if (turns.length === 0) return "";
  const { bot, noteBytes, pageBytes } = own;
  const chooser = make("select", { id: "notes-game", "aria-label": "Game" });
  for (const game of report.games) {
    const other = report.names[game.X === bot ? game.O : game.X];
    const label = `Game ${game.id}: ${outcomeOf(own, game).words}, against ${other}`;
    chooser.add(new Option(label, String(game.id)));
  }
  const noted = turns.filter(({ notes }) => notes);
  const lost = noted.find(({ game }) => outcomeOf(own, game).tint === "loss");
  chooser.value = String((lost ?? noted[0] ?? turns[0]).game.id);
  const headings = [make("th", { class: "name" }, "Move"), make("th", { class: "name" }, "Wrote")];
  const table = sheet("notes", headings, []);
  const show = () => table.querySelector("tbody")?.replaceChildren(
    ...ownTurnsIn(report.games[chooser.selectedIndex]).map(turnRow));
  chooser.addEventListener("change", show);
  show();
  return make("section", {},
    make("h2", {}, "Standard error"),
    note("What your bot wrote there at each of its moves, which no other page shows. " +
      `This page keeps ${noteBytes.toLocaleString("en")} bytes of each move and any traceback, ` +
      `up to ${pageBytes.toLocaleString("en")} in all, from lost games first.`),
    chooser, table);
}

/** @param {MarkRecord} record */
function recordSection({ time, version, command, id, late, hash }) {
  /** @param {string} term @param {Child | undefined} value */
  const fact = (term, value) => value ? [make("dt", {}, term), make("dd", {}, value)] : [];
  return make("section", {},
    make("h2", {}, "How it was marked"),
    make("dl", { id: "record" },
      ...fact("When", time.replace("T", " ").replace("Z", " UTC")),
      ...fact("By", version),
      ...fact("The command, for this hand-in", make("code", {}, command)),
      ...fact("Id on the course site", id),
      ...fact("Handed in", late ? "Late, the course site says. No points were taken off." : ""),
      ...fact("SHA-256 of the hand-in", hash && make("code", {}, hash))));
}

/** @param {Own} own */
function drawOwnPage(own) {
  document.title = `${report.names[own.bot]}: ${reportTitle.toLowerCase()}`;
  const turns = report.games.flatMap(ownTurnsIn);
  byId("page").append(
    make("header", {},
      make("p", { class: "kicker" },
        isMarking ? reportTitle : make("a", { href: "index.html" }, reportTitle)),
      make("h1", {}, botName(own.bot)),
      own.file
        ? make("p", {}, make("bdi", {}, own.file), ` · ${conditions()}`)
        : make("p", {}, conditions())),
    verdictOf(own),
    totalsOf(own),
    own.unmarked ? "" : report.meaning && note(report.meaning),
    report.record?.remarks ? note(report.record.remarks) : "",
    forfeitsSection(own),
    mistakesSection(own),
    gamesSection(own),
    timeSection(own, turns),
    notesSection(own, turns),
    report.record ? recordSection(report.record) : "");
}

if (report.index) drawIndex(report.index);
if (report.own) drawOwnPage(report.own);

new Viewer().followAddress();
