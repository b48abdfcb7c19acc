// A tab in a party: when it asks for a game, and when it must not.

import { clock, reset, server } from "./fake_browser.mjs";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { identityIn, noteSeen } from "../../client/page/entrant.js";
import { Feed } from "../../client/page/feed.js";
import { hostKey, saveHostKey } from "../../client/page/keys.js";
import { inBrowser } from "../../client/page/storage.js";
import { Tab, error, joined, player, state, wonByX } from "./fake_tab.mjs";

const ENTER = { type: "enter", party: "otter42" };
const REMOVAL = error("bad_token", { unasked: true });
const DROPPED = error("no_such_party", { unasked: true });

let tab;
let entrant;
let token;

function party(fields = {}) {
  return { type: "party", party: "otter42", status: "running", players: [], you: "Lin", ...fields };
}

beforeEach(async () => {
  reset();
  tab = await Tab.open();
  entrant = tab.seat.entrant;
  entrant.join("otter42");
  ({ token } = await server.answer(ENTER, party()));
});

function pair() {
  return server.send(joined("O", "seat", { party: "otter42" }), state());
}

/** The last state of a game that Lin has lost. */
function lost(reason, me = {}) {
  const players = { X: player("Ada"), O: player("Lin", me) };
  return state({ status: "closed", players, ...wonByX(reason) });
}

async function assertAsksForNothing() {
  await clock.tick(60_000);
  assert.deepEqual(await server.unanswered(), []);
}

test("it enters again 5 s after a game, as the same player", async () => {
  await pair();
  assert.deepEqual(tab.told, ["game"]);
  await server.send(lost("line"));
  await clock.tick(4999);
  assert.deepEqual(await server.unanswered(), []);
  await clock.tick(100);
  await server.answer({ ...ENTER, token }, party());
  await assertAsksForNothing();
});

test("whoever the server says rests does, through a reload, until they play on", async () => {
  await pair();
  await server.send({ ...lost("left", { rests: true }), board: "X...O...." });
  await assertAsksForNothing();
  tab = await tab.reload();
  assert.equal(tab.seat.entrant.rest, "idle");
  await assertAsksForNothing();
  tab.seat.entrant.join("otter42");
  await server.answer({ ...ENTER, token }, party());
});

test("nobody else does, whatever the board shows", async () => {
  await pair();
  const players = { X: player("Ada", { rests: true }), O: player("Lin") };
  await server.send({ ...lost("timeout"), players });
  await clock.tick(5100);
  await server.answer(ENTER, party());
});

test("whoever leaves a game is not given another", async () => {
  await pair();
  tab.seat.leave();
  await server.answer({ type: "leave" }, lost("left", { rests: true }));
  await assertAsksForNothing();
});

test("Rest during the break asks for no next game", async () => {
  await pair();
  await server.send(lost("line"));
  entrant.pause("chosen");
  await assertAsksForNothing();
});

test("a hidden page rests, and enters when it is shown", async () => {
  await tab.setHidden(true);
  await server.answer({ type: "presence", here: false }, party());
  await assertAsksForNothing();
  await tab.setHidden(false);
  await server.answer({ ...ENTER, token }, party());
});

test("a game that is given just as one rests is played", async () => {
  entrant.pause("chosen");
  await server.answer({ type: "presence" }, joined("X", "seat", { party: "otter42" }), state());
  assert.deepEqual([tab.seat.isMyTurn, tab.told], [true, ["game"]]);
});

test("it enters again on a new connection, and after a reload", async () => {
  await server.goAway();
  await server.comeBack();
  await server.answer({ ...ENTER, token }, party());
  await tab.reload();
  await server.answer({ ...ENTER, token }, party());
});

test("the tab that is shown is the one that plays", async () => {
  await server.send(error("replaced", { unasked: true }));
  await server.goAway();
  await server.comeBack();
  await assertAsksForNothing();
  await tab.setHidden(false);
  await server.answer({ ...ENTER, token }, party());
});

test("a removal is believed at once, and is not blamed on another request", async () => {
  const asked = tab.connection.ask({ type: "rooms" });
  await server.answer({ type: "rooms" }, REMOVAL, { type: "rooms", rooms: [] });
  assert.deepEqual((await asked).rooms.rooms, []);
  assert.equal(entrant.refusal.code, "bad_token");
  await assertAsksForNothing();
});

test("a removal reaches one who rests", async () => {
  entrant.pause("chosen");
  await server.answer({ type: "presence" }, party(), REMOVAL);
  assert.equal(entrant.refusal.code, "bad_token");
});

test("one who is removed in a game knows it after a reload too", async () => {
  await pair();
  await server.send(lost("left", { rests: true }), REMOVAL);
  assert.equal(entrant.refusal.code, "bad_token");
  tab = await tab.reload();
  await server.answer(ENTER, error("bad_token"));
  assert.equal(tab.seat.entrant.refusal.code, "bad_token");
  await assertAsksForNothing();
});

test("the refusal of another request is no removal", async () => {
  const refused = assert.rejects(tab.connection.ask({ type: "resume" }), { code: "bad_token" });
  await server.answer({ type: "resume" }, error("bad_token"));
  await refused;
  assert.ok(entrant.isWaiting);
  await assertAsksForNothing();
});

test("news of the last party does not touch the next", async () => {
  entrant.join("lynx7");
  await server.answer({ type: "enter", party: "lynx7" }, REMOVAL, party({ party: "lynx7" }));
  assert.deepEqual([entrant.party, entrant.isWaiting], ["lynx7", true]);
});

test("a party that is dropped is forgotten", async () => {
  await server.send(DROPPED);
  assert.equal(entrant.party, null);
  await assertAsksForNothing();
});

test("a name that is taken is asked for again", async () => {
  entrant.onNameTaken = (name) => tab.told.push(name);
  entrant.join("lynx7");
  await server.answer({ type: "enter" }, error("name_taken"));
  assert.deepEqual([entrant.party, tab.told], [null, ["lynx7"]]);
});

test("it promises a short heartbeat, so that a phone which has dropped out is not paired", () => {
  const promised = server.routine.filter(({ type }) => type === "hello");
  assert.deepEqual(
    promised.map(({ heartbeat }) => heartbeat),
    [30, 10],
  );
});

test("a game that ended while the tab was away is news until it has been told", async () => {
  await pair();
  await server.goAway();
  await server.comeBack();
  await server.answer({ type: "resume" }, joined("O", "seat", { party: "otter42" }), lost("left"));
  await server.answer(ENTER, party({ last_game: { room: "den", outcome: "loss" } }));
  assert.equal(entrant.missedGame.outcome, "loss");
  noteSeen("den");
  assert.equal(entrant.missedGame, null);
});

test("a wrong code leaves one's own place as it was", async () => {
  const refused = assert.rejects(entrant.takeOver("otter42", "AAA"), { code: "bad_token" });
  await server.answer({ ...ENTER, code: "AAA" }, error("bad_token"));
  await refused;
  assert.deepEqual([identityIn("otter42").token, entrant.isWaiting], [token, true]);
});

test("a borrowed phone goes to the next party as its borrower, in that tab alone", async () => {
  inBrowser.set("name", "Lin");
  entrant.takeOver("otter42", "K7Q");
  const taking = await server.answer({ ...ENTER, code: "K7Q" }, party({ you: "Sam" }));
  assert.notEqual(taking.token, token);
  await server.answer({ ...ENTER, token: taking.token }, party({ you: "Sam" }));
  await server.send(party({ you: "Sam", status: "over", next: "lynx7" }));
  await server.answer({ type: "enter", party: "lynx7" });
  assert.deepEqual([tab.connection.name, inBrowser.get("name")], ["Sam", "Lin"]);
});

test("whoever was removed does not go on to the next party", async () => {
  await server.send(REMOVAL, party({ you: undefined, status: "over", next: "lynx7" }));
  await assertAsksForNothing();
});

test("a feed goes on to the next party once, with the key, if it saw it open", async () => {
  tab.connection.close();
  saveHostKey("otter42", "secret");
  const feed = new Feed(() => {});
  const [asked, over] = [{ type: "follow", key: "secret" }, party({ status: "over" })];
  feed.follow("otter42");
  await server.answer(asked, over, { ...over, next: "lynx7" });
  assert.deepEqual([feed.takeNext(), feed.takeNext(), hostKey("lynx7")], ["lynx7", null, "secret"]);
  feed.stop();
  feed.follow("otter42");
  await server.answer(asked, { ...over, next: "lynx7" });
  assert.equal(feed.takeNext(), null);
});

test("a feed's time runs, stops with the server, and ends when the party is dropped", async () => {
  tab.connection.close();
  const feed = new Feed(() => {});
  feed.follow("otter42");
  await server.answer({ type: "follow" }, party({ left_ms: 60_000 }));
  await clock.tick(1000);
  await server.goAway();
  await clock.tick(10_000);
  assert.equal(feed.msLeft, 59_000);
  await server.comeBack();
  await server.answer({ type: "follow" }, party({ left_ms: 59_000 }), DROPPED);
  assert.ok(feed.isMissing);
});
