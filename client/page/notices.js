// The ways in which the page interrupts: a toast, a dialog, and a screen with one thing to say.

import { Refusal, isRefusal } from "./connection.js";
import { byId, make, setText, showRows } from "./dom.js";
import { go, links } from "./routes.js";
import { refusalText } from "./words.js";

const TOAST_MS = 4000;
let toastTimer = 0;

/**
 * Shows a line for a few seconds. It lies over the header, and so hides nothing of a game.
 * @param {string} text
 * @param {() => void} [onTap]
 */
export function toast(text, onTap) {
  const element = byId("toast");
  element.replaceChildren(make("span", {}, text));
  element.onclick = () => {
    element.replaceChildren();
    onTap?.();
  };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

/** Shows the words of a refusal. Any other error is a bug, and goes on. @param {unknown} error */
export function showRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(refusalText(error));
}

/**
 * For what the page does by itself: the bar says that the connection is down.
 * @param {unknown} error
 */
export function showUnlessOffline(error) {
  if (!isRefusal(error, "offline")) showRefusal(error);
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string | Node[]} body
 * @property {string} [yes] The label of the button that agrees. Without it, the dialog only tells.
 * @property {string} no
 * @property {boolean} [isGrave] Whether a yes loses something.
 * @property {() => boolean} [applies] The dialog closes by itself once this is false.
 */

/** @type {{question: Question, finish: (yes: boolean) => void} | null} */
let open = null;

/**
 * Opens the dialog, and tells whether the answer was yes. iOS 15 has no <dialog>.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function ask(question) {
  closeDialog();
  const { title, body, yes = "", no, isGrave } = question;
  const [agree, decline, opener] = [byId("dialog-yes"), byId("dialog-no"), document.activeElement];
  setText(byId("dialog-title"), title);
  byId("dialog-body").replaceChildren(...(Array.isArray(body) ? body : [make("p", {}, body)]));
  setText(agree, yes);
  setText(decline, no);
  agree.hidden = !yes;
  agree.className = isGrave ? "button danger" : "button primary";
  showDialog(true);
  (isGrave || !yes ? decline : agree).focus({ preventScroll: true });
  return new Promise((resolve) => {
    const finish = (/** @type {boolean} */ answer) => {
      open = null;
      showDialog(false);
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
      resolve(answer);
    };
    open = { question, finish };
    agree.onclick = () => finish(question.applies?.() ?? true);
    decline.onclick = byId("backdrop").onclick = () => finish(false);
  });
}

export function closeDialog() {
  open?.finish(false);
}

/** Closes a dialog that has outlived what it asks about. */
export function checkDialog() {
  if (open?.question.applies?.() === false) closeDialog();
}

/** @param {boolean} isShown */
function showDialog(isShown) {
  byId("dialog").hidden = byId("backdrop").hidden = !isShown;
  byId("frame").setAttribute("aria-hidden", String(isShown));
}

addEventListener("keydown", ({ key }) => key === "Escape" && closeDialog());
addEventListener("focusin", ({ target }) => {
  const dialog = byId("dialog");
  if (open && target instanceof Node && !dialog.contains(target)) dialog.focus();
});

/**
 * Fills the section "notice".
 * @param {string} title
 * @param {string} text
 * @param {Record<string, () => void>} [actions] By label, the likeliest first.
 * @returns {string} The title.
 */
export function drawNotice(title, text, actions = {}) {
  /** @type {Record<string, () => void>} */
  const all = { ...actions, "Go to the lobby": () => go(links.lobby) };
  const list = byId("notice-actions");
  setText(byId("notice-title"), title);
  setText(byId("notice-text"), text);
  showRows(list, Object.keys(all), (label) => make("button", { type: "button" }, label));
  list.querySelectorAll("button").forEach((button, at) => {
    button.className = at === 0 ? "button primary" : "button";
    button.onclick = Object.values(all)[at];
  });
  return title;
}
