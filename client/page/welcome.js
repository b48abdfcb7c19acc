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

  /** Asks for another name, since this one will not do. @param {string} why */
  reject(why) {
    this.hasName = false;
    this.#field.value = savedName() ?? "";
    setText(byId("name-complaint"), why);
    this.#seat.onChange();
  }

  #beginRenaming() {
    const { ticket, state, connection } = this.#seat;
    if (ticket && state?.players.O) {
      const body =
        "A match's games and score are kept under the name that it began with. You can change " +
        "yours when you have left the table.";
      ask({ title: "Not during a match", body, no: "OK" });
      return;
    }
    this.isRenaming = true;
    this.#field.value = this.hasName ? connection.name : "";
    setText(byId("name-complaint"), "");
    this.#seat.onChange();
    this.#field.select();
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
    for (const shelf of [inBrowser, inTab]) shelf.set("name", connection.name);
    this.hasName = true;
    this.#finish();
  }

  #finish() {
    this.isRenaming = false;
    setText(byId("name-complaint"), "");
    this.#seat.onChange();
  }
}
