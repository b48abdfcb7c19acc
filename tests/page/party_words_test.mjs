// What the page says of a party, and the file that it saves.

import "./fake_browser.mjs";

import assert from "node:assert/strict";
import { test } from "node:test";

import { partyCsv } from "../../client/page/party_csv.js";
import { lullText, waitingText } from "../../client/page/party_words.js";
import { lastGameText } from "../../client/page/words.js";

const NO_GAMES = { points: 0, games: 0, wins: 0, draws: 0, losses: 0, byes: 0, place: null };

/** Lin is ready, and Ada is as given. */
function party(format, ada) {
  const players = [
    { name: "Lin", doing: "ready" },
    { name: "Ada", doing: "resting", ...ada },
  ];
  return { status: "running", format, players };
}

test("the pause between games is not called resting, and the gone are not counted", () => {
  const why = (format, ada) => waitingText(party(format, ada), "Lin").detail;
  assert.equal(why("arena", {}), "Everyone else is resting.");
  assert.match(why("arena", { expected: true }), /back in a moment/);
  assert.equal(why("arena", { away: true }), "Nobody else is here just now.");
  assert.equal(why("rounds", { expected: true }), "It begins in a moment.");
  assert.equal(why("rounds", { doing: "playing" }), "It begins when this round's games are over.");
  assert.equal(lullText(party("rounds", { expected: true })), "The next round begins soon");
  assert.equal(lullText(party("rounds", {})), "Waiting until two players are ready");
});

test("whoever has the bye is told so", () => {
  const { headline } = waitingText(party("rounds", { sits_out: true }), "Ada");
  assert.equal(headline, "You sit out this round");
});

test("a game that was missed is told by what it was worth", () => {
  const told = (outcome, result) => lastGameText({ opponent: "Ada", mark: "X", outcome, result });
  assert.match(told("loss", { winner: "O", reason: "timeout" }), /^You lost .* on time/);
  assert.match(told("unplayed", { winner: "X", reason: "left" }), /^Ada never moved/);
  assert.match(told("unplayed", { winner: "O", reason: "left" }), /before you had moved/);
  assert.match(told("unplayed", null), /^The host stopped/);
  assert.match(told("bye", { winner: "X", reason: "left" }), /you have a bye/);
});

test("a name stays text in a spreadsheet", () => {
  for (const [name, field] of [
    ["Ada", "Ada"],
    ["Sam 2", "Sam 2"],
    ["=1+1", "'=1+1"],
    ["@Ada", "'@Ada"],
    ["007", "'007"],
    ["1/2", "'1/2"],
    ['-"Al", Bo', `"'-""Al"", Bo"`],
    ["Al;=1", '"Al;=1"'],
  ]) {
    const [, row] = partyCsv({ players: [{ ...NO_GAMES, name }] }).split("\n");
    assert.equal(row, `${field},0,0,0,0,0,`);
  }
});

test("the file has the server's places, and in rounds the byes", () => {
  const players = [{ ...NO_GAMES, name: "Ada", points: 2, byes: 1, place: 3 }];
  assert.equal(
    partyCsv({ players, format: "rounds" }),
    "name,points,games,wins,draws,losses,place,byes\nAda,2,0,0,0,0,3,1\n",
  );
});

test("only a file with more than ASCII begins with a byte-order mark", () => {
  const first = (name) => partyCsv({ players: [{ ...NO_GAMES, name }] })[0];
  assert.deepEqual([first("Zoe"), first("Zoë")], ["n", "\uFEFF"]);
});
