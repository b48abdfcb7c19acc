// The styles keep to what the oldest browsers in docs/browser.md have.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

const CLIENT = new URL("../../client/", import.meta.url);

test("no style uses translate, rotate or scale as a property, which came with Chrome 104", () => {
  const sheets = readdirSync(CLIENT, { recursive: true }).filter((path) => path.endsWith(".css"));
  const usesOne = (path) =>
    /[\s{;](translate|rotate|scale):/.test(readFileSync(new URL(path, CLIENT), "utf8"));
  assert.ok(sheets.length > 0);
  assert.deepEqual(sheets.filter(usesOne), []);
});
