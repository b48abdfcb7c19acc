// The ways in which the page interrupts: a toast, a bulletin, a dialog, and a screen with one thing
// to say.

import { Refusal, isRefusal } from "./connection.js";
import { byId, make, setText, showRows } from "./dom.js";
import { say } from "./language.js";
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
 * What must not be missed, and must not stop a game.
 * @typedef {object} Bulletin
 * @property {string} text
 * @property {Record<string, () => void>} [actions] By label.
 * @property {() => void} dismiss
 */

/** Keeps a bulletin at the foot of the screen. @param {Bulletin | null} bulletin */
export function drawBulletin(bulletin) {
  byId("bulletin").hidden = !bulletin;
  setText(byId("bulletin-text"), bulletin?.text ?? "");
  showButtons(byId("bulletin-actions"), bulletin?.actions ?? {});
  byId("bulletin-close").onclick = bulletin?.dismiss ?? null;
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string | Node[]} body
 * @property {string} [yes] The label of the button that agrees. Without it, the dialog only tells.
 * @property {string} no
 * @property {boolean} [isGrave] Whether a yes loses something.
 * @property {() => boolean} [applies] The dialog closes by itself once this is false.
 * @property {() => Promise<unknown>} [action] What a yes does. If it is refused, the dialog stays
 *   open and says why.
 * @property {Record<string, string>} [refusals] Its own words for some of those, by their code.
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
  setText(byId("dialog-complaint"), "");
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
    let isBusy = false;
    agree.onclick = async () => {
      const form = byId("dialog-body").querySelector("form");
      if (isBusy || form?.reportValidity() === false) return;
      if (question.applies?.() === false) return finish(false);
      isBusy = true;
      const complaint = await complaintOf(question);
      isBusy = false;
      if (open?.question !== question) return;
      if (complaint === null) finish(true);
      else setText(byId("dialog-complaint"), complaint);
    };
    decline.onclick = byId("backdrop").onclick = () => finish(false);
  });
}

/** Does the action, and gives why it was refused, if it was. @param {Question} question */
async function complaintOf({ action, refusals }) {
  try {
    await action?.();
    return null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refusals?.[error.code] ?? refusalText(error);
  }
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
addEventListener("submit", (event) => {
  if (!open) return;
  event.preventDefault();
  byId("dialog-yes").click();
});
addEventListener("focusin", ({ target }) => {
  if (open && target instanceof Node && !byId("dialog").contains(target)) byId("dialog").focus();
});

/**
 * Fills the section "notice".
 * @param {string} title
 * @param {string} text
 * @param {Record<string, () => void>} [actions] By label, the likeliest first.
 * @returns {string} The title.
 */
export function drawNotice(title, text, actions = {}) {
  const list = byId("notice-actions");
  setText(byId("notice-title"), title);
  setText(byId("notice-text"), text);
  showButtons(list, { ...actions, [say("notice.toLobby")]: () => go(links.lobby) });
  for (const button of list.children) button.classList.toggle("primary", !button.previousSibling);
  return title;
}

/** @param {HTMLElement} list @param {Record<string, () => void>} actions By label. */
function showButtons(list, actions) {
  showRows(list, Object.keys(actions), (label) =>
    make("button", { class: "button", type: "button" }, label),
  );
  list.querySelectorAll("button").forEach((button, at) => {
    button.onclick = Object.values(actions)[at];
  });
}
