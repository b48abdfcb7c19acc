// A bot's files, as the student's page packs them for an upload and reads them back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

globalThis.history = { state: null };
Object.defineProperty(globalThis, "navigator", { value: { languages: ["en"] } });
const { addSentences } = await import("../../client/page/language.js");
const { forfeitKind } = await import("../../client/arena/report/stepper.js");
const { asOneFile, bytesOf, checkSize, readFiles } =
  await import("../../client/class/page/files.js");

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const english = JSON.parse(read("client/class/page/languages/en.json"));
addSentences(english);
addSentences(JSON.parse(read("client/arena/report/languages/en.json")));

const bytesIn = async (file) => Buffer.from(await file.arrayBuffer());
const BINARY = Buffer.from(Array.from({ length: 1024 }, (_, at) => at % 256));
const CHOSEN = [
  new File(["import règles\r\n"], "bot.py"),
  new File(["#".repeat(512)], "règles.py"),
  new File([], "__init__.py"),
  new File([BINARY], "weights.bin"),
  new File([Buffer.from("# caf\xe9", "latin1")], `${"n".repeat(97)}.py`),
];

test("tar finds each of several files, byte for byte", async () => {
  const input = await bytesIn(asOneFile(await readFiles(CHOSEN)));
  for (const file of CHOSEN) {
    assert.deepEqual(execFileSync("tar", ["-xO", file.name], { input }), await bytesIn(file));
  }
});

test("an upload of several files opens as those files", async () => {
  const files = await readFiles(CHOSEN);
  assert.deepEqual(files.map(({ text }) => text !== undefined), [true, true, true, false, false]);
  assert.deepEqual(await readFiles([asOneFile(files)]), files);
});

test("one file is sent as itself", async () => {
  const sent = asOneFile(await readFiles([new File([BINARY], "bot.zip")]));
  assert.equal(sent.name, "bot.zip");
  assert.deepEqual(await bytesIn(sent), BINARY);
});

test("a student's own files.tar is left whole", async () => {
  const theirs = execFileSync("tar", ["-c", "-C", new URL("../../docs", import.meta.url).pathname,
    "examples"]);
  for (const bytes of [theirs, BINARY.subarray(1), Buffer.alloc(0)]) {
    const [file, ...rest] = await readFiles([new File([bytes], "files.tar")]);
    assert.deepEqual([file.name, Buffer.from(bytesOf(file)), rest], ["files.tar", bytes, []]);
  }
});

test("what cannot be sent is refused in words", () => {
  const files = [{ name: "bot.py", text: "" }, { name: "é".repeat(51), text: "" }];
  assert.throws(() => asOneFile(files), /The name of é+ is too long/);
  assert.throws(() => asOneFile([]), { code: "empty" });
  checkSize(2 ** 20, 2 ** 20);
  assert.throws(() => checkSize(2 ** 20 + 1, 2 ** 20), /1,025 KiB, and a bot may be 1,024 KiB/);
});

test("each kind of forfeit that the arena has is worded", () => {
  const faults = [...read("client/arena/bot.hpp").matchAll(/Fault \w+\{\s*\d+, "([^"]+)"/g)];
  assert.ok(faults.length >= 13);
  for (const [, fault] of faults) assert.notEqual(forfeitKind(fault), "other", fault);
  assert.equal(forfeitKind("did something new"), "other");
});

test("each refusal that the page can meet is worded", () => {
  const codes = [...read("docs/class-http.md").matchAll(/^\| \d{3} \| `(\w+)`/gm)];
  const unworded =
    codes.map(([, code]) => code).filter((code) => !english[`class.refusal.${code}`]);
  assert.deepEqual(unworded, ["no_key", "bad_method"]);
});
