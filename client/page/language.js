// The reader's language. Each sentence is whole, and has a key. languages/de.json has the German:
//
//   "table.toMove": "{name} ist am Zug"                     say("table.toMove", { name })
//   "party.points": {"one": "1 Punkt", "other": "{count} Punkte"}   chosen by `count`
//   "party.place": {"other": "{rank}."}                     or by `rank`, for an ordinal
//
// In HTML, data-say="KEY" gives an element its text. data-say-label, data-say-title and
// data-say-placeholder give it those attributes.
//
// Another page keeps its own sentences in a languages/ folder beside it, under keys of its own, and
// begins with `loadSentences(new URL("languages/", import.meta.url)).then(start)`. No module may
// call `say` as it loads. Write each key out, or as `group.${value}`, so that a test can find it.
//
// The arena's report includes this file whole, and passes the English to `addSentences`.
// It imports nothing at first, since each file that the sentences wait for costs a round trip.

/** @typedef {Record<string, string | Record<string, string>>} Sentences By key. */

/** Each by its own name. @type {Record<string, string>} */
export const LANGUAGES = {
  en: "English",
  es: "Español",
  fr: "Français",
  de: "Deutsch",
  pt: "Português",
  zh: "中文",
  ar: "العربية",
};
const RIGHT_TO_LEFT = ["ar"];
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const SAID_ATTRIBUTES = { label: "aria-label", title: "title", placeholder: "placeholder" };

/** @type {Sentences} */
const sentences = {};
let spoken = "en";
/** The same with its region, for `Intl`. */
let locale = "en";

/**
 * The language that was chosen here, or else the first of the browser's that the page speaks.
 * @param {string | null} chosen
 * @param {readonly string[]} preferred Tags, such as "pt-BR".
 */
export function pickLanguage(chosen, preferred) {
  const wishes = [chosen, ...preferred.map(languageOf)];
  return wishes.find((wish) => wish && Object.keys(LANGUAGES).includes(wish)) ?? "en";
}

/**
 * Fetches this folder's sentences and those of any others, in one language, and fills in the HTML.
 * @param {...URL} folders
 */
export async function loadSentences(...folders) {
  const language = pickLanguage(await chosenLanguage(), navigator.languages);
  const files = [new URL("languages/", import.meta.url), ...folders].map(async (folder) => {
    const answer = await fetch(new URL(`${language}.json`, folder));
    if (!answer.ok) throw new Error(`${answer.url} gave ${answer.status}.`);
    return answer.json();
  });
  for (const file of await Promise.all(files)) addSentences(file, language);
  if (document.readyState === "loading") {
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  }
  document.documentElement.lang = language;
  document.documentElement.dir = RIGHT_TO_LEFT.includes(language) ? "rtl" : "ltr";
  fillIn(document);
}

/** @param {Sentences} more @param {string} [language] */
export function addSentences(more, language = "en") {
  Object.assign(sentences, more);
  // The region says how a date is written.
  const regional = navigator.languages.find((tag) => tag.startsWith(`${language}-`));
  spoken = language;
  // Digits are as on the clocks, and in a code that must be typed.
  locale = `${/^\w+-[A-Z]{2}\b/.exec(regional ?? "")?.[0] ?? language}-u-nu-latn`;
}

/** Whether there is a sentence for a key that the server's words went into. @param {string} key */
export function canSay(key) {
  return key in sentences;
}

/**
 * A sentence, with its placeholders filled.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function say(key, values = {}) {
  const entry = sentences[key];
  if (entry === undefined) throw new RangeError(`There is no sentence ${key}.`);
  const sentence = typeof entry === "string" ? entry : (entry[formOf(values)] ?? entry.other);
  return sentence.replace(/\{(\w+)\}/g, (_, name) => {
    if (!(name in values)) throw new RangeError(`The sentence ${key} needs {${name}}.`);
    const value = values[name];
    return typeof value === "number" ? numberText(value) : isolated(value);
  });
}

/** Keeps a name from reordering the words around it, if either runs right to left. */
export function isolated(/** @type {string} */ text) {
  const isAtRisk = RIGHT_TO_LEFT.includes(spoken) || RIGHT_TO_LEFT_LETTER.test(text);
  return isAtRisk ? `\u2068${text}\u2069` : text;
}

/** @param {number} number @param {Intl.NumberFormatOptions} [options] */
export function numberText(number, options) {
  return number.toLocaleString(locale, options);
}

/**
 * In the reader's own time zone.
 * @param {string | number | Date} time
 * @param {Intl.DateTimeFormatOptions} [options]
 */
export function dateText(time, options = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(time).toLocaleString(locale, options);
}

/** Gives each marked element its words. @param {ParentNode} root */
export function fillIn(root) {
  for (const element of root.querySelectorAll("[data-say]")) {
    element.textContent = say(element.getAttribute("data-say") ?? "");
  }
  for (const [mark, attribute] of Object.entries(SAID_ATTRIBUTES)) {
    for (const element of root.querySelectorAll(`[data-say-${mark}]`)) {
      element.setAttribute(attribute, say(element.getAttribute(`data-say-${mark}`) ?? ""));
    }
  }
}

/** A menu of the languages. A choice is kept, and reloads the page. */
export function languageChooser() {
  const menu = document.createElement("select");
  menu.className = "language";
  menu.setAttribute("aria-label", say("language.label"));
  for (const [language, name] of Object.entries(LANGUAGES)) {
    menu.add(Object.assign(new Option(name, language), { lang: language }));
  }
  menu.value = document.documentElement.lang;
  menu.onchange = async () => {
    (await import("./storage.js")).inBrowser.set("language", menu.value);
    location.reload();
  };
  return menu;
}

/** @returns {Promise<string | null>} */
async function chosenLanguage() {
  try {
    return JSON.parse(localStorage.getItem("language") ?? "null");
  } catch {
    return (await import("./storage.js")).inBrowser.get("language"); // Storage is blocked.
  }
}

/** @param {string} tag */
function languageOf(tag) {
  return tag.split("-")[0].toLowerCase();
}

/** @param {Record<string, string | number>} values */
function formOf({ count, rank }) {
  const type = rank === undefined ? "cardinal" : "ordinal";
  return new Intl.PluralRules(spoken, { type }).select(Number(rank ?? count));
}
