// The sentences that several parts of a class's pages share.

import { Refusal } from "../../page/connection.js";
import { canSay, languageChooser, loadSentences, say } from "../../page/language.js";
import { refusalText, variantName } from "../../page/words.js";

/** @import { About } from "./api.js" */

/** The server's own words tell which cause it was. */
const REFUSALS_WITH_SEVERAL_CAUSES = ["bad_name", "too_many", "full"];

/** Gives the page its words, and the menus that change their language. */
export async function loadWords() {
  const folders = ["languages/", "../../arena/report/languages/"];
  await loadSentences(...folders.map((folder) => new URL(folder, import.meta.url)));
  for (const place of document.querySelectorAll(".language-place")) place.append(languageChooser());
}

/** Such a reader is given the server's words where those are more exact than the page's. */
export function readsEnglish() {
  return document.documentElement.lang === "en";
}

/**
 * A refusal for a student to read.
 * Any other error is a bug, and goes on.
 * @param {unknown} error
 */
export function reasonFor(error) {
  if (!(error instanceof Refusal)) throw error;
  if (REFUSALS_WITH_SEVERAL_CAUSES.includes(error.code) && readsEnglish()) return error.message;
  const key = `class.refusal.${error.code}`;
  return canSay(key) ? say(key) : refusalText(error);
}

/**
 * A refusal by the page itself.
 * @param {string} code
 * @param {string} [text] Its sentence, if the code has none.
 */
export function refusal(code, text = "") {
  return new Refusal({ code, text });
}

/** "Ultimate · 100 ms a move" @param {About} about */
export function conditionsOf({ variant, move_ms }) {
  return say("class.conditions", { variant: variantName(variant), ms: move_ms });
}

/** Rounded up, so that a size over a limit never reads as the limit. @param {number} bytes */
export function sizeText(bytes) {
  return say("class.size", { size: Math.ceil(bytes / 1024) });
}
