// The ladder as a list, whose rows slide to their new places.

import { drawing } from "../../page/board.js";
import { make, setText } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { levelName } from "../../page/words.js";

/** @import { Player } from "./api.js" */

const SLIDE = { duration: 700, easing: "ease-in-out" };
const COMPUTER_ICON = "M12 18h76v48h-76zM50 66v18M30 84h40";

export class LadderList {
  #list;
  /** @type {Map<string, HTMLElement>} By name. */
  #rows = new Map();

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /** @param {Player[]} players @param {string} [me] */
  draw(players, me) {
    const before = new Map([...this.#rows.values()].map((row) => [row, cornerOf(row)]));
    this.#rows = new Map(players.map((player) => {
      const row = this.#rows.get(player.name) ?? newRow(player);
      fill(row, player);
      row.classList.toggle("me", player.name === me);
      return [player.name, row];
    }));
    const rows = [...this.#rows.values()];
    const { children } = this.#list;
    if (rows.length === children.length && rows.every((row, at) => row === children[at])) return;
    this.#list.replaceChildren(...rows);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const row of rows) {
      const [from, to] = [before.get(row), cornerOf(row)];
      const start = from
        ? { transform: `translate(${from.x - to.x}px, ${from.y - to.y}px)` }
        : { opacity: 0 };
      row.animate([start, { transform: "none", opacity: 1 }], SLIDE);
    }
  }
}

/** @param {HTMLElement} row */
function cornerOf(row) {
  return { x: row.offsetLeft, y: row.offsetTop };
}

/** @param {Player} player */
function newRow({ name, computer }) {
  const icon = [
    drawing("icon", COMPUTER_ICON),
    make("span", { class: "unseen" }, say("common.computer")),
  ];
  return make("li", computer ? { class: "computer" } : {},
    make("span", { class: "place" }),
    ...(computer ? icon : []),
    make("bdi", {}, levelName(name)),
    make("small", { title: say("ladder.record") }),
    make("strong", { title: say("ladder.rating") }));
}

/** @param {HTMLElement} row @param {Player} player */
function fill(row, { place, rating, wins, draws, losses, provisional = false }) {
  const figures = [place, `${wins}–${draws}–${losses}`, Math.round(rating)];
  row.querySelectorAll(".place, small, strong")
    .forEach((cell, at) => setText(/** @type {HTMLElement} */ (cell), String(figures[at])));
  row.classList.toggle("provisional", provisional);
}
