// A tab's seat, through lost answers, lost connections, and other tabs.

import { clock, dispatch, reset, server } from "./fake_browser.mjs";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { endingOf } from "../../client/page/participant.js";
import { savedGames } from "../../client/page/saved_games.js";
import { inBrowser } from "../../client/page/storage.js";
import { findTicket, ticketsBesides } from "../../client/page/tickets.js";
import { Tab, error, joined, player, state, unlessOffline, wonByX } from "./fake_tab.mjs";

const WAITING = { status: "waiting", players: { X: player("Lin"), O: null }, turn: null };
const O_TO_MOVE = { ply: 1, board: "X........", turn: "O" };
const NO_RESULT = { status: "closed", turn: null };

let tab;
let seat;

beforeEach(async () => {
  reset();
  tab = await Tab.open();
  seat = tab.seat;
});

/** Takes a seat, and gives its token. */
async function sit(mark, fields, join = { room: "den" }) {
  const sitting = seat.sit(join);
  await server.settle();
  const { token } = seat.ticket;
  const room = fields?.room ?? "den";
  await server.answer({ type: "join", token }, joined(mark, token, { room }), state(fields));
  await sitting;
  tab.told = [];
  return token;
}

async function reconnect() {
  await server.goAway();
  await server.comeBack();
}

test("the token is saved before it is sent, so a lost answer strands no seat", async () => {
  seat.sit({ room: "den" }).catch(unlessOffline);
  await server.settle();
  const [{ token }] = server.socket.requests;
  assert.equal(ticketsBesides(null)[0].token, token);
  await reconnect();
  await server.answer({ type: "resume", token }, joined("O", token), state({ turn: "O" }));
  assert.deepEqual([seat.isMyTurn, tab.told], [true, ["game"]]);
});

test("a refused join leaves no ticket", async () => {
  const refused = assert.rejects(seat.sit({ room: "den" }), { code: "room_full" });
  await server.answer({ type: "join" }, error("room_full"));
  await refused;
  assert.deepEqual([seat.ticket, ticketsBesides(null)], [null, []]);
});

test("a move that got no answer is sent again, for its own position", async () => {
  const token = await sit("O", O_TO_MOVE);
  seat.play("CC");
  seat.play("BR");
  assert.deepEqual(await server.unanswered(), ["move"]);
  await clock.tick(6250);
  await server.answer({ type: "resume", token }, joined("O", token), state(O_TO_MOVE));
  await server.answer({ type: "move", square: "CC", game: 1, ply: 1 }, state({ ply: 2 }));
  assert.equal(seat.pendingMove, null);
});

test("a move that did arrive is not sent again", async () => {
  const token = await sit("O", O_TO_MOVE);
  seat.play("CC");
  await reconnect();
  await server.answer({ type: "resume", token }, joined("O", token), state({ ply: 2 }));
  assert.deepEqual([seat.pendingMove, await server.unanswered()], [null, []]);
});

test("a removal from a party is not taken for the loss of another seat", async () => {
  const token = await sit("O", O_TO_MOVE);
  await reconnect();
  const removal = error("bad_token", { unasked: true });
  await server.answer({ type: "resume" }, removal, joined("O", token), state(O_TO_MOVE));
  assert.deepEqual([seat.ticket?.token, seat.isMyTurn, tab.told], [token, true, []]);
});

test("a match that is gone is told of, and forgotten", async () => {
  await sit("O");
  await reconnect();
  await server.answer({ type: "resume" }, error("bad_token"));
  assert.deepEqual(tab.told, ["Your match ended while you were away."]);
  assert.deepEqual(ticketsBesides(null), []);
});

test("a seat that is taken over is not fought for", async () => {
  await sit("O");
  await server.send(error("replaced", { unasked: true }));
  await reconnect();
  assert.deepEqual([seat.ticket, await server.unanswered()], [null, []]);
  assert.equal(ticketsBesides(null).length, 1);
});

test("nor is one that another tab claimed while this one slept", async () => {
  const token = await sit("O");
  await server.goAway();
  inBrowser.set(`seat:${token}`, { seat: seat.ticket, holder: "another", savedAt: clock.now });
  await server.comeBack();
  assert.deepEqual([seat.ticket, await server.unanswered()], [null, []]);
});

test("another tab's ticket is taken only if that tab gives no answer in 1.5 s", async () => {
  const ticket = { token: "a", room: "den", join: null };
  inBrowser.set("seat:a", { seat: ticket, holder: "another", savedAt: clock.now });
  const answered = findTicket("den", () => true);
  await clock.tick(1499);
  dispatch("storage", { key: "here", newValue: "another" });
  assert.equal(await answered, null);
  const unanswered = findTicket("den", () => true);
  await clock.tick(1500);
  assert.deepEqual(await unanswered, ticket);
});

test("a table is held while its maker looks away, and calls them when they are back", async () => {
  await sit("X", WAITING);
  await tab.setHidden(true);
  await server.answer({ type: "presence", here: false }, state({ held: true, starting: true }));
  assert.deepEqual([seat.isMyTurn, tab.told], [false, []]);
  await tab.setHidden(false);
  await server.answer({ type: "presence", here: true }, state({ starting: true }));
  assert.deepEqual([seat.isMyTurn, tab.told, seat.ticket.join], [true, ["game"], null]);
});

test("a new connection does not count as the maker's coming back", async () => {
  const token = await sit("X", WAITING);
  await server.goAway();
  await tab.setHidden(true);
  await server.comeBack();
  assert.deepEqual(await server.unanswered(), []);
  await tab.setHidden(false);
  await server.answer({ type: "resume", token }, joined("X", token), state(WAITING));
});

test("a table that was lost while it waited is opened again, with its rules", async () => {
  const token = await sit("X", { ...WAITING, variant: "ultimate", clock: 120 });
  await reconnect();
  await server.answer({ type: "resume", token }, error("bad_token"));
  await server.answer({ type: "join", room: "den", variant: "ultimate", clock: 120, token });
});

test("so is one that closed with nobody at it, under a token that is not spent", async () => {
  const spent = await sit("X", WAITING);
  await server.send(state({ ...WAITING, status: "closed" }));
  seat.restore();
  const { token } = await server.answer({ type: "resume" }, error("bad_token"));
  await server.answer({ type: "join", room: "den", token });
  assert.notEqual(token, spent);
  assert.equal(ticketsBesides(null).length, 1);
});

test("a maker whose friend came and went is shown that there is no result", async () => {
  const token = await sit("X", WAITING);
  await reconnect();
  await server.answer({ type: "resume", token }, joined("X", token), state(NO_RESULT));
  await seat.restore();
  assert.deepEqual([seat.ticket, seat.state.status, savedGames()], [null, "closed", []]);
  assert.equal(endingOf("DEN").mark, "X");
});

test("a quick match has no clock, and is sought again in another room", async () => {
  const token = await sit("X", { ...WAITING, room: "quick-1" }, { variant: "classic" });
  await reconnect();
  await server.answer({ type: "resume", token }, error("bad_token"));
  const answers = [joined("X", token, { room: "quick-2" }), state(WAITING)];
  const join = await server.answer({ type: "join" }, ...answers);
  assert.deepEqual(join, { type: "join", variant: "classic", clock: 0, token });
  assert.deepEqual([seat.room, seat.isAt("quick-1")], ["quick-2", true]);
});

test("an offer of a rematch stands while one looks away, and the game calls one", async () => {
  await sit("O", { status: "over", clock: 10, again: ["O"], ...wonByX("resign") });
  await tab.setHidden(true);
  assert.deepEqual(await server.unanswered(), []);
  await server.send(state({ game: 2, starting: true }));
  assert.deepEqual(tab.told, ["game"]);
});

test("a leave that was made offline reaches the server, even after a reload", async () => {
  const token = await sit("O", { ply: 2 });
  await server.goAway();
  await seat.leave();
  assert.deepEqual(ticketsBesides(null), []);
  tab = await tab.reload();
  await server.answer({ type: "resume", token }, joined("O", token), state({ ply: 2 }));
  await server.answer({ type: "leave" }, state({ status: "closed", ...wonByX("left") }));
  assert.deepEqual([tab.seat.ticket, tab.seat.state, tab.told], [null, null, []]);
  await reconnect();
  assert.deepEqual(await server.unanswered(), []);
});

test("a new seat is asked for only when the old one has been left", async () => {
  await sit("O", { ply: 2 });
  seat.sit({ room: "other" });
  assert.deepEqual(await server.unanswered(), ["leave"]);
  await server.answer({ type: "leave" }, state({ status: "closed", ...wonByX("left") }));
  await server.answer({ type: "join", room: "other" });
  assert.equal(savedGames()[0].result.reason, "left");
});

test("a game is kept once, and only the last 50 are", async () => {
  inBrowser.set("games", Array(50).fill({ key: "old", players: { X: "Sam", O: "Kim" } }));
  const over = { status: "over", ...wonByX("resign") };
  await sit("O", over);
  await server.send(state(over));
  const [newest, second, ...others] = savedGames();
  assert.deepEqual([newest.moves, second.key, others.length], [["TL", "CC"], "old", 48]);
});
