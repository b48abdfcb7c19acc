// The report's game viewer. The address says which game is open, as in #game-12 or #game-12-5
// (after five moves), so Back closes the viewer.

import { byId } from "../../page/dom.js";
import { gameNumbered, ownTurnsIn, report } from "./data.js";
import { Stepper } from "./stepper.js";

/** The history's state for a game that was opened from the page, which is then one step back. */
const OVER_THE_PAGE = "over the page";

export class Viewer {
  #dialog = byId("viewer");
  #stepper = new Stepper(byId("viewer-board"), byId("viewer-panel"), report);
  #chooser = byId("viewer-games", HTMLSelectElement);
  /** @type {Element | null} What had the focus before the viewer opened. */
  #opener = null;

  constructor() {
    addEventListener("keydown", (event) => {
      if (this.#dialog.hidden) return;
      if (event.key === "Escape") this.#close();
      this.#stepper.followKey(event);
    });
    this.#chooser.addEventListener("change", () => {
      history.replaceState(history.state, "", `#game-${this.#chooser.value}`);
      this.followAddress();
    });
    byId("close", HTMLButtonElement).addEventListener("click", () => this.#close());
    addEventListener("hashchange", () => {
      const wasClosed = this.#dialog.hidden;
      this.followAddress();
      if (wasClosed && !this.#dialog.hidden) history.replaceState(OVER_THE_PAGE, "");
    });
  }

  /** Opens the game that the address names, or else closes. */
  followAddress() {
    const [, id, count = 0] = /^#game-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
    const game = gameNumbered(Number(id));
    if (!game) {
      this.#setOpen(false);
      return;
    }
    const pair = [game.X, game.O];
    const series = report.games.filter(({ X, O }) => pair.includes(X) && pair.includes(O));
    this.#chooser.replaceChildren(...series.map((other) =>
      new Option(`Game ${other.id}: ${report.names[other.X]} opens`, String(other.id))));
    this.#chooser.value = String(game.id);
    this.#stepper.open({
      ...game,
      names: { X: report.names[game.X], O: report.names[game.O] },
      bothLose: game.winner && !report.hasMoved[game[game.winner]],
      turns: ownTurnsIn(game),
    }, Number(count));
    this.#setOpen(true);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    if (isOpen !== this.#dialog.hidden) return;
    if (isOpen) this.#opener = document.activeElement;
    else this.#stepper.pause();
    this.#dialog.hidden = !isOpen;
    document.body.classList.toggle("viewing", isOpen);
    const focused = isOpen ? this.#stepper.playButton : this.#opener;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** Undoes the opening, so that no step of Back is left that does nothing. */
  #close() {
    this.#setOpen(false);
    if (history.state === OVER_THE_PAGE) history.back();
    else history.replaceState(null, "", location.href.split("#")[0]);
  }
}
