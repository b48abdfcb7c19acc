// Small tools for building the page. Text only ever goes in as text, never as markup.

/** @import { Choices } from "./words.js" */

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
 * Shows a sentence on one line, and cuts the names in it only as far as it must.
 * @param {HTMLElement} element Of the class "line", and shown.
 * @param {string} text
 * @param {string[]} names
 */
export function fitLine(element, text, names) {
  const key = `${element.clientWidth} ${text}`;
  if (element.dataset.fitted === key) return;
  element.dataset.fitted = key;
  element.classList.remove("wraps");
  for (let most = 32; most >= 6; most -= 2) {
    const cut = (/** @type {string} */ line, /** @type {string} */ name) =>
      line.split(name).join(shortName(name, most));
    setText(element, names.reduce(cut, text));
    if (element.scrollWidth <= element.clientWidth) return;
  }
  element.classList.add("wraps");
}

/** @param {string} name @param {number} most Characters. */
function shortName(name, most) {
  const characters = [...name];
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trim()}…`
    : name;
}

/**
 * Makes `list` hold a row for each item. Rows of unchanged items stay, and so keep the focus.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} makeRow
 */
export function showRows(list, items, makeRow) {
  const keys = items.map((item) => JSON.stringify(item));
  for (const row of [...list.children]) {
    if (!keys.includes(row.getAttribute("data-key") ?? "")) row.remove();
  }
  const rows = new Map([...list.children].map((row) => [row.getAttribute("data-key"), row]));
  items.forEach((item, at) => {
    const row = rows.get(keys[at]) ?? makeRow(item);
    row.setAttribute("data-key", keys[at]);
    if (list.children.item(at) !== row) list.insertBefore(row, list.children.item(at));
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
    return make("label", {}, radio, make("span", {}, choice.label));
  });
  return make(
    "fieldset",
    {},
    make("legend", {}, legend),
    make("div", { class: "segments" }, ...labels),
    note,
  );
}
