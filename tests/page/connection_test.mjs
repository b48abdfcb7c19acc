// The page's connection: which answer is whose, and how it notices a dead link.

import { clock, reset, server } from "./fake_browser.mjs";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Connection } from "../../client/page/connection.js";
import { error } from "./fake_tab.mjs";

let connection;
let heard;
let reasons;
let names;

beforeEach(async () => {
  reset();
  [heard, reasons, names] = [[], [], []];
  connection = new Connection({
    onMessage: (message) => heard.push(message.code ?? message.type),
    onRenamed: (name) => names.push(name),
    onOffline: (why) => reasons.push(why),
  });
  connection.open("Lin");
  await server.settle();
});

/** Settles to the answer, or to the refusal. */
function ask(type) {
  return connection.ask({ type }).catch((refusal) => refusal);
}

/** The key that the latest connection gave. */
function key() {
  return server.routine.findLast(({ type }) => type === "rename").key;
}

test("each server is given a key of its own, once it has said which server it is", async () => {
  const [hello, first] = [server.routine[0], key()];
  assert.deepEqual([hello.name, hello.key], [undefined, undefined]);
  assert.match(first, /^[\da-f]{32}$/);
  for (const id of ["second", "first"]) {
    server.id = id;
    await server.goAway();
    await server.comeBack();
    assert.equal(key() === first, id === "first");
  }
});

test("it asks again for the name that was wanted, until the host gives it", async () => {
  server.takenName = "Sam";
  connection.open("Sam");
  await server.settle();
  await server.goAway();
  await server.comeBack();
  assert.deepEqual([connection.name, connection.wanted], ["Sam 2", "Sam"]);
  await server.send({ type: "welcome", name: "Sam" });
  assert.deepEqual([connection.name, connection.wanted, names], ["Sam", null, ["Sam"]]);
});

test("a refusal goes to its own request, with its fields", async () => {
  const [chat, rooms] = [ask("chat"), ask("rooms")];
  await server.answer({ type: "chat" }, error("bad_message", { field: "text", limit: 200 }));
  await server.answer({ type: "rooms" }, { type: "rooms", rooms: [] });
  const { code, field, limit } = await chat;
  assert.deepEqual([code, field, limit], ["bad_message", "text", 200]);
  assert.deepEqual((await rooms).rooms.rooms, []);
});

for (const code of ["bad_token", "no_such_party", "replaced"]) {
  test(`an unasked ${code} is news, and is not blamed on the request in flight`, async () => {
    const asked = ask("rooms");
    const news = error(code, { unasked: true });
    await server.answer({ type: "rooms" }, news, { type: "rooms", rooms: [] });
    assert.deepEqual((await asked).rooms.rooms, []);
    assert.ok(heard.includes(code));
  });
}

test("an unasked error does not hide the refusal that came before it", async () => {
  const asked = ask("chat");
  await server.answer({ type: "chat" }, error("chat_off"), error("bad_token", { unasked: true }));
  assert.equal((await asked).code, "chat_off");
});

test("a request with no answer is given up after 6 s, with its connection", async () => {
  const asked = ask("rooms");
  await clock.tick(5999);
  assert.ok(connection.online);
  await clock.tick(1);
  assert.equal((await asked).code, "offline");
  await clock.tick(250);
  assert.deepEqual([connection.online, server.connections], [true, 2]);
});

test("an idle connection is kept, and a dead one is noticed within 11 s", async () => {
  await clock.tick(600_000);
  assert.deepEqual([connection.online, server.connections], [true, 1]);
  server.isSilent = true;
  await clock.tick(11_000);
  assert.equal(connection.online, false);
});

test("a phone that wakes gives a dead socket 2.5 s", async () => {
  server.isSilent = true;
  connection.wake();
  await clock.tick(2500);
  assert.equal(connection.online, false);
});

test("it opens no socket while the server is down, and is back within 3 s of it", async () => {
  await server.goAway();
  await clock.tick(60_000);
  assert.equal(server.connections, 1);
  assert.equal((await ask("rooms")).code, "offline");
  server.isReachable = true;
  await clock.tick(3000);
  assert.ok(connection.online);
});

test("a full server is why it is offline", async () => {
  await server.send(error("server_full"));
  await server.goAway();
  assert.deepEqual(reasons, ["The server is full."]);
});
