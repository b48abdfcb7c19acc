// One's name, and the screen that asks for it.

import { Refusal } from "./connection.js";
import { byId, setText } from "./dom.js";
import { ask } from "./notices.js";
import { inBrowser, inTab } from "./storage.js";
import { refusalText } from "./words.js";

/** @import { Seat } from "./seat.js" */

/** A tab keeps its own name, so that two tabs can be two people. @returns {string | null} */
export function savedName() {
  return inTab.get("name") ?? inBrowser.get("name");
}

export class Welcome {
  hasName = savedName() !== null;
  isRenaming = false;
  #seat;
  #field = byId("name", HTMLInputElement);
  #onRenamed = () => {};

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    if (this.hasName) inTab.set("name", savedName());
    byId("rename").onclick = () => this.#beginRenaming();
    byId("name-cancel").onclick = () => this.#finish();
    byId("name-form").onsubmit = (event) => {
      event.preventDefault();
      this.#rename(this.#field.value.trim());
    };
  }

  /** @param {{who: string, rules: string} | null} invitation */
  draw(invitation) {
    byId("name-cancel").hidden = !this.isRenaming;
    byId("invitation").hidden = !invitation || this.isRenaming;
    setText(byId("invitation-who"), invitation?.who ?? "");
    setText(byId("invitation-rules"), invitation?.rules ?? "");
  }

  /** @param {string} complaint Why the present name will not do. @param {() => void} [onRenamed] */
  askAgain(complaint, onRenamed = () => {}) {
    this.isRenaming = true;
    this.#onRenamed = onRenamed;
    this.#field.value = savedName() ?? "";
    setText(byId("name-complaint"), complaint);
    this.#seat.onChange();
    this.#field.select();
  }

  #beginRenaming() {
    const { ticket, state, entrant } = this.#seat;
    const isInParty = entrant.party !== null && entrant.rest !== "over" && !entrant.refusal;
    if (!isInParty && !(ticket && state?.players.O)) return this.askAgain("");
    const [what, when] = isInParty ? ["party", "it is over"] : ["match", "you have left the table"];
    const body =
      `A ${what}'s games and score are kept under the name that it began with. You can change ` +
      `yours when ${when}.`;
    ask({ title: `Not during a ${what}`, body, no: "OK" });
  }

  /** @param {string} name */
  async #rename(name) {
    const { connection } = this.#seat;
    try {
      await connection.ask({ type: "rename", name });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setText(byId("name-complaint"), refusalText(error));
      return;
    }
    for (const storage of [inBrowser, inTab]) storage.set("name", connection.name);
    this.hasName = true;
    if (this.isRenaming) this.#onRenamed();
    this.#finish();
  }

  #finish() {
    this.isRenaming = false;
    setText(byId("name-complaint"), "");
    this.#seat.onChange();
  }
}
