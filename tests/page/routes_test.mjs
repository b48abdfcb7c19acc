// Which screen an address names, as people really paste it.

import "./fake_browser.mjs";

import assert from "node:assert/strict";
import { test } from "node:test";

import { currentRoute } from "../../client/page/routes.js";

for (const [link, screen, subject] of [
  ["/?learn.", "learn", ""],
  ["/?game=1)", "replay", "1"],
  ["/?game=1%5D.", "replay", "1"],
  ["/?standings=ultimate,", "standings", "ultimate"],
  ["/?parties!", "parties", ""],
  ["/?games=Sam%20Jr.", "games", "Sam Jr."],
  ["/p/fox/screen).", "bigScreen", "fox"],
  ["/p/fox。", "party", "fox"],
  ["/).", "lobby", ""],
  ["/?constructor", "lobby", ""],
  ["/lobby.", "unknown", ""],
]) {
  test(`${link} is ${screen}`, () => {
    const { pathname, search } = new URL(link, "http://ttt.test");
    Object.assign(globalThis.location, { pathname, search });
    assert.deepEqual(currentRoute(), { screen, subject });
  });
}
