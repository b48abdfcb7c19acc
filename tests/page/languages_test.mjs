// Every languages/ folder below client/ has each sentence that the code asks for, and no other.

import "./fake_browser.mjs";

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { LANGUAGES, addSentences, pickLanguage, say } from "../../client/page/language.js";

const CLIENT = new URL("../../client/", import.meta.url);
const SAID = /(?:(?<![#\w])say\(\s*|data-say[\w-]*=)"([^"]+)"/g;
const paths = readdirSync(CLIENT, { recursive: true });
const folders = paths.filter((path) => /(^|\/)languages$/.test(path));
const read = (path) => readFileSync(new URL(path, CLIENT), "utf8");
const sentencesIn = (folder, language) => JSON.parse(read(`${folder}/${language}.json`));
const english = Object.assign({}, ...folders.map((folder) => sentencesIn(folder, "en")));
const code = paths
  .filter((path) => /\.(js|html)$/.test(path))
  .map((path) => read(path).replace(/^\s*\/\/.*/gm, ""))
  .join("\n");

const found = (pattern, text = code) => [...text.matchAll(pattern)].map((match) => match[1]);
const formsOf = (entry) => (typeof entry === "string" ? [entry] : Object.values(entry));
const placeholdersOf = (text) => [...new Set(found(/\{(\w+)\}/g, text))].sort();
const groups = new Set(Object.keys(english).map((key) => key.split(".")[0]));
const isKey = (text) => groups.has(text.split(".")[0]) && !/\.(css|js|json|html|svg)$/.test(text);

const keys = new Set([
  ...found(SAID),
  ...found(/"(\w+(?:\.[\w-]+)+)"/g).filter(isKey),
]);
const keyPatterns = found(/`(\w+\.(?:[\w.-]|\$\{[^}]+\})+)`/g)
  .filter(isKey)
  .map((text) => text.replace(/\$\{[^}]+\}/g, "*").replaceAll(".", "\\."))
  .map((text) => new RegExp(`^${text.replaceAll("*", "[\\w-]+")}$`));

test("no sentence is missing", () => {
  const isUnmatched = (pattern) => !Object.keys(english).some((key) => pattern.test(key));
  assert.deepEqual(
    [...keys].filter((key) => !(key in english)),
    [],
  );
  assert.deepEqual(keyPatterns.filter(isUnmatched), []);
});

test("no sentence is unused", () => {
  const isUsed = (key) => keys.has(key) || keyPatterns.some((pattern) => pattern.test(key));
  assert.deepEqual(
    Object.keys(english).filter((key) => !isUsed(key)),
    [],
  );
});

test("no key is given twice", () => {
  const all = folders.flatMap((folder) => found(/^ {2}"([^"]+)":/gm, read(`${folder}/en.json`)));
  assert.deepEqual(
    all.filter((key, at) => all.indexOf(key) !== at),
    [],
  );
});

test("the code gives each sentence its values", () => {
  const calls = code.matchAll(new RegExp(SAID.source + /(?:,\s*\{([^}]*)\}|(?!,))/.source, "g"));
  for (const [call, key, values = ""] of calls) {
    if (values.includes("...") || values.includes("{")) continue;
    for (const name of placeholdersOf(formsOf(english[key] ?? "").join())) {
      assert.match(values, new RegExp(`(^|,)\\s*${name}\\s*([:,]|$)`), `${call} lacks ${name}`);
    }
  }
});

for (const folder of folders) {
  test(`${folder} has a file for each language`, () => {
    const files = Object.keys(LANGUAGES).map((language) => `${language}.json`);
    assert.deepEqual(readdirSync(new URL(folder, CLIENT)).sort(), files.sort());
  });

  for (const language of Object.keys(LANGUAGES)) {
    test(`${folder}/${language}.json has each key, placeholder and plural form`, () => {
      const [model, own] = [sentencesIn(folder, "en"), sentencesIn(folder, language)];
      assert.deepEqual(
        Object.keys(model).filter((key) => !(key in own)),
        [],
      );
      assert.deepEqual(
        Object.keys(own).filter((key) => !(key in model)),
        [],
      );
      for (const [key, entry] of Object.entries(own)) {
        const wanted = placeholdersOf(formsOf(model[key]).join());
        const hasForms = typeof entry !== "string";
        // A plural form may spell its number out.
        const needed = (names) => names.filter((name) => !(hasForms && name === "count"));
        assert.deepEqual(placeholdersOf(formsOf(entry).join()), wanted, key);
        for (const form of formsOf(entry)) {
          assert.deepEqual(needed(placeholdersOf(form)), needed(wanted), key);
          assert.match(form.replace(/\{\w+\}/g, "…"), /^[^{}]+$/, key);
        }
        if (hasForms) assert.deepEqual(Object.keys(entry).sort(), formsFor(language, wanted), key);
      }
    });
  }
}

/** Those that numbers of a game's size need. */
function formsFor(language, placeholders) {
  assert.ok(placeholders.includes("count") || placeholders.includes("rank"));
  const type = placeholders.includes("rank") ? "ordinal" : "cardinal";
  const rules = new Intl.PluralRules(language, { type });
  return [...new Set(Array.from({ length: 200 }, (_, number) => rules.select(number)))].sort();
}

test("a choice comes first, then the browser's languages in order, then English", () => {
  assert.equal(pickLanguage("fr", ["de"]), "fr");
  assert.equal(pickLanguage(null, ["nl-BE", "pt-BR", "en"]), "pt");
  assert.equal(pickLanguage("constructor", ["ja"]), "en");
});

test("a sentence takes its language's plurals and numbers, and a name stays as it is", () => {
  addSentences({ points: { one: "1 Punkt", other: "{count} Punkte" }, wins: "{name} siegt" }, "de");
  assert.deepEqual(
    [1, 1200].map((count) => say("points", { count })),
    ["1 Punkt", "1.200 Punkte"],
  );
  assert.equal(say("wins", { name: "{count} $&" }), "{count} $& siegt");
  assert.equal(say("wins", { name: "ليلى" }), "\u2068ليلى\u2069 siegt");
  assert.throws(() => say("wins"), /needs \{name\}/);
  addSentences({ points: { two: "نقطتان", other: "{count} نقطة" }, wins: "فاز {name}" }, "ar");
  assert.deepEqual(
    [2, 11].map((count) => say("points", { count })),
    ["نقطتان", "11 نقطة"],
  );
  assert.equal(say("wins", { name: "Sam 2" }), "فاز \u2068Sam 2\u2069");
});
