// What the page says goes by the server's values, and never by its English or by a name.

import { reset } from "./fake_browser.mjs";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Refusal } from "../../client/page/connection.js";
import { clockNote, rematchAsker, statusText, unratedText } from "../../client/page/narration.js";
import { gameIn, gameOf, reviewLink, saveGame, savedGames } from "../../client/page/saved_games.js";
import { inBrowser } from "../../client/page/storage.js";
import { refusalText } from "../../client/page/words.js";
import { player, state, wonByX } from "./fake_tab.mjs";

const ADA_GONE = { X: player("Ada", { online: false }), O: player("Lin") };
const COMPUTER = player("Rechner", { computer: true, level: "best" });
const IMPOSTOR = player("Computer/best");

beforeEach(reset);

function said(fields, me) {
  return Object.values(statusText(state(fields), me));
}

test("a refusal is worded from its fields", () => {
  const words = (fields) => refusalText(new Refusal({ code: "bad_message", text: "?", ...fields }));
  assert.equal(
    words({ field: "text", limit: 200 }),
    "That message is too long: the limit is 200 characters.",
  );
  assert.match(words({ field: "name", character: "U+202E" }), /^That name has a hidden character/);
  assert.equal(words({ field: "clock" }), "The server could not make sense of that.");
  assert.equal(words({ code: "chat_off" }), "Chat is turned off here.");
  assert.equal(words({ code: "of_a_later_server", text: "Its own words." }), "Its own words.");
});

test("an absence wins only a game that has begun", () => {
  assert.equal(said({ players: ADA_GONE }, "O")[1], "Ada is away. You win if they stay away.");
  assert.equal(
    said({ players: ADA_GONE, starting: true }, "O")[1],
    "Ada is away. No result if they stay away.",
  );
});

test("a clock that has not begun says so, and only that", () => {
  const notes = [{ clock: 10, starting: true }, { clock: 10 }, { starting: true }].map(clockNote);
  assert.deepEqual(notes, ["The clock starts when both have moved.", "", ""]);
});

test("a table is unrated when the server says so, and for its reason", () => {
  const why = (unrated, X, me) =>
    unratedText(state({ unrated, players: { X, O: player("Lin") } }), me);
  assert.equal(why(undefined, player("Guest"), "X"), "");
  assert.equal(why("guest", player("Guest"), "X"), "Not rated: you play as a guest.");
  assert.equal(why("guest", player("Guest"), "O"), "Not rated: a guest is playing.");
  assert.equal(why("private", COMPUTER, "O"), "Not rated: it is against the computer.");
  assert.equal(why("private", IMPOSTOR, "O"), "Not rated: this table is private.");
  assert.match(why("no_key", player("Ada"), null), /belongs to another device/);
});

test("a match that ends with no result says so, and who left", () => {
  const closed = { status: "closed", turn: null, players: ADA_GONE };
  assert.deepEqual(said(closed, null), ["Ended with no result", "Ada left before the game began."]);
  assert.equal(said(closed, "X")[1], "You left before the game began.");
  assert.equal(said({ ...closed, ply: 7 }, null)[1], "Nobody wins or loses.");
  assert.deepEqual(said({ ...closed, game: 3, score: { X: 2, O: 0, draws: 0 } }, "O"), [
    "Game 3 has no result",
    "Ada left. The score stands at 2–0.",
  ]);
});

test("a spectator is told how the match ended, and then how its last game did", () => {
  const ended = (score) => said({ status: "closed", game: 4, score, ...wonByX("line") }, null);
  assert.deepEqual(ended({ X: 1, O: 3, draws: 0 }), [
    "Lin wins the match 3–1",
    "Game 4: Ada wins. Three in a row.",
  ]);
  assert.equal(ended({ X: 2, O: 2, draws: 0 })[0], "The match ends level, 2–2");
});

test("the computer is whoever the server says", () => {
  const against = (X) => ({ players: { X, O: player("Lin") }, again: ["X"] });
  assert.equal(said(against(COMPUTER), "O")[0], "Computer (best) to move");
  assert.equal(said(against(IMPOSTOR), "O")[0], "Computer/best to move");
  assert.equal(rematchAsker(state(against(COMPUTER)), "O"), undefined);
  assert.equal(rematchAsker(state(against(IMPOSTOR)), "O"), "X");
});

test("and stays so in a saved game, and in its address", () => {
  for (const [X, name, computer] of [
    [COMPUTER, "Computer (best)", { mark: "X", level: "best" }],
    [IMPOSTOR, "Computer/best", null],
  ]) {
    const game = gameOf(state({ players: { X, O: player("Lin") }, ...wonByX("resign") }), "O");
    saveGame({ ...game, key: name });
    for (const read of [savedGames()[0], gameIn(reviewLink(game).slice(1))]) {
      assert.deepEqual([read.players.X, read.computer], [name, computer]);
    }
  }
});

test("release 3's games against the computer, and their addresses, read as today's", () => {
  inBrowser.set("games", [{ players: { X: "Lin", O: "Computer/best" }, moves: ["TL", "CC"] }]);
  const address = "?review&x=Lin&o=Computer%2Fbest&g=classic.X.15.Oresign.X.fnn1";
  for (const { players, computer, moves } of [savedGames()[0], gameIn(address)]) {
    assert.deepEqual(players, { X: "Lin", O: "Computer (best)" });
    assert.deepEqual([computer, moves], [{ mark: "O", level: "best" }, ["TL", "CC"]]);
  }
  assert.equal(gameIn(address).me, undefined); // The address has its sender's mark.
});
