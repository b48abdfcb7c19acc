// Small tools for building the page. Text only ever goes in as text, never as markup.

import { Refusal } from "./connection.js";

/** @import { Choices } from "./words.js" */

const TOAST_MS = 4000;
let toastTimer = 0;

/**
 * An element of index.html.
 * @template {HTMLElement} [Type=HTMLElement]
 * @param {string} id
 * @param {new () => Type} [type]
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new TypeError(`The page lacks #${id}.`);
  return /** @type {Type} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, or a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes `list` hold a row for each item. Rows of unchanged items stay, and so keep the focus.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items In an order that does not change between calls.
 * @param {(item: Item) => HTMLElement} makeRow
 */
export function showRows(list, items, makeRow) {
  const keys = items.map((item) => JSON.stringify(item));
  for (const row of [...list.children]) {
    if (!keys.includes(row.getAttribute("data-key") ?? "")) row.remove();
  }
  items.forEach((item, at) => {
    const present = list.children.item(at);
    if (present?.getAttribute("data-key") === keys[at]) return;
    const row = makeRow(item);
    row.dataset.key = keys[at];
    list.insertBefore(row, present);
  });
  while (list.children.length > items.length) list.lastElementChild?.remove();
}

/**
 * A row of radio buttons, with the chosen one's note below.
 * @param {string} legend
 * @param {string} name
 * @param {Choices} choices
 * @param {string} chosen
 */
export function radioGroup(legend, name, choices, chosen) {
  const note = make("p", { class: "note" }, choices[chosen]?.note ?? "");
  const labels = Object.entries(choices).map(([value, choice]) => {
    const radio = make("input", { type: "radio", name, value });
    radio.checked = value === chosen;
    radio.addEventListener("change", () => setText(note, choice.note ?? ""));
    return make("label", {}, radio, choice.label);
  });
  return make(
    "fieldset",
    {},
    make("legend", {}, legend),
    make("div", { class: "segments" }, ...labels),
    note,
  );
}

/** Shows a line for a few seconds. @param {string} text */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

/** Shows the words of a refusal. Any other error is a bug, and goes on. @param {unknown} error */
export function showRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(error.message);
}

/**
 * Opens a dialog, and tells whether it was closed by its button with the value "yes".
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<boolean>}
 */
export function accepted(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} action The label of the button that agrees.
 */
export function confirmed(question, consequence, action) {
  setText(byId("confirm-question"), question);
  setText(byId("confirm-consequence"), consequence);
  setText(byId("confirm-yes"), action);
  return accepted(byId("confirm", HTMLDialogElement));
}
