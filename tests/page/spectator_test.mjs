// Watching a table by its name.

import { clock, reset, server } from "./fake_browser.mjs";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Spectator } from "../../client/page/spectator.js";
import { error, joined, state } from "./fake_tab.mjs";

let spectator;

beforeEach(async () => {
  reset();
  spectator = new Spectator(() => {});
  spectator.isEager = true;
  spectator.watch("den", "Sam");
  await server.answer({ type: "watch" }, error("no_such_room"));
});

test("the next match is looked for within 0.2 s, and not while one is shown", async () => {
  for (let match = 0; match < 2; match += 1) {
    await clock.tick(200);
    await server.answer({ type: "watch" }, joined(null, null), state());
    await clock.tick(1000);
    assert.deepEqual([spectator.state.status, await server.unanswered()], ["playing", []]);
    await server.send(state({ status: "closed" }));
  }
});

test("a line that comes while the page is hidden is announced when it is shown", async () => {
  const announced = [];
  spectator.onChat = ({ text }) => announced.push(text);
  globalThis.document.hidden = true;
  await server.send({ type: "chat", name: "Ada", mark: "X", text: "Hello" });
  assert.deepEqual(announced, []);
  globalThis.document.hidden = false;
  spectator.wake();
  spectator.wake();
  assert.deepEqual(announced, ["Hello"]);
});
