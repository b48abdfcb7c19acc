// Who is at this page: a name that is asked once, and the codes that take it to another device.

import { Connection, isRefusal } from "../../page/connection.js";
import { byId, make, setText } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { ask, toast } from "../../page/notices.js";
import { nameKey } from "../../page/protocol.js";
import { secretBox } from "../../page/sharing.js";
import { inBrowser, inTab } from "../../page/storage.js";
import { Student, classPath } from "./api.js";
import { reasonFor, refusal } from "./wording.js";

/** @import { About } from "./api.js" */

const CODE_IN_LINK = /^#code=([\w-]+)/;

/**
 * Makes one request over a WebSocket of its own.
 * @param {string} name
 * @param {{type: string} & Record<string, unknown>} request
 */
async function askAs(name, request) {
  /** @type {Connection | undefined} */
  let connection;
  try {
    const online = await new Promise((resolve, reject) => {
      connection = new Connection({
        onOnline: () => resolve(connection),
        onOffline: () => reject(refusal("offline")),
        onNameRefused: reject,
      });
      connection.open(name);
    });
    return await /** @type {Connection} */ (online).ask(request);
  } finally {
    connection?.close();
  }
}

/** Takes over a name, and gives it. @param {string} code */
async function redeem(code) {
  return (await askAs("Guest", { type: "redeem", code })).welcome.name;
}

export class Names {
  #about;
  #field = byId("name", HTMLInputElement);
  /** In a tab it is the name in use, and in the browser all that were used. */
  #storageKey;
  /** @type {(name: string) => void} */
  #onName = () => {};

  /** @param {About} about */
  constructor(about) {
    this.#about = about;
    this.#storageKey = `class:${about.link.split("/").pop()}`;
    byId("name-form").onsubmit = (event) => {
      event.preventDefault();
      this.#try(this.#field.value.trim());
    };
    byId("code-form").onsubmit = (event) => {
      event.preventDefault();
      this.#redeem(byId("code", HTMLInputElement).value.replace(/^.*#code=/, ""));
    };
    byId("somebody-else").onclick = () => this.#askName();
    for (const id of ["another-name", "no-code"]) byId(id).onclick = () => this.#askName();
    for (const id of ["that-is-me", "have-code"]) byId(id).onclick = () => this.#step("code-form");
    addEventListener("hashchange", () => CODE_IN_LINK.test(location.hash) && location.reload());
  }

  /**
   * A tab knows its student. A new tab asks for one press first, as the laptop may be shared.
   * @returns {Promise<string>}
   */
  find() {
    const code = CODE_IN_LINK.exec(location.hash)?.[1];
    const name = inTab.get(this.#storageKey);
    if (code) {
      history.replaceState(history.state, "", location.pathname);
      this.#offerLink(code);
    } else if (name) {
      this.#try(name);
    } else if (this.#known().length > 0) {
      this.#offerKnown();
    } else {
      this.#field.value = inBrowser.get("name") ?? "";
      this.#askName();
    }
    return new Promise((resolve) => (this.#onName = resolve));
  }

  /**
   * Offers the two ways on from a name that has become another key's.
   * @param {string} name
   * @returns {Promise<string>}
   */
  replaceTaken(name) {
    this.#showTaken(name);
    return new Promise((resolve) => (this.#onName = resolve));
  }

  /** @param {string} name */
  async showMenu(name) {
    const handOver = make("button", { class: "button", type: "button" }, say("name.otherDevice"));
    handOver.onclick = () => this.#showCode(name);
    const isLeaving = await ask({
      title: say("name.youAre", { name }),
      body: [
        make("p", {}, say("name.leaveWhy")),
        handOver,
      ],
      yes: say("name.leave"),
      no: say("name.stay"),
    });
    if (!isLeaving) return;
    inTab.remove(this.#storageKey);
    location.reload();
  }

  /** @param {string} name */
  async #showCode(name) {
    try {
      const { code } = (await askAs(name, { type: "hand_over" })).code;
      const body = [
        make("p", {}, say("name.scan")),
        secretBox(classPath, `code=${code}`, code),
        make("p", { class: "note" }, say("code.once")),
      ];
      ask({ title: say("name.otherTitle"), body, no: say("common.done") });
    } catch (error) {
      toast(reasonFor(error));
    }
  }

  /** @returns {string[]} The latest first. */
  #known() {
    return inBrowser.get(this.#storageKey) ?? [];
  }

  /** @param {string} name */
  #othersThan(name) {
    return this.#known().filter((other) => nameKey(other) !== nameKey(name));
  }

  #offerKnown() {
    byId("known-names").replaceChildren(...this.#known().map((name) => {
      const button = make("button", { class: "button", type: "button" }, say("name.iAm", { name }));
      button.onclick = () => this.#try(name);
      return button;
    }));
    this.#step("known");
  }

  /** A link may be a classmate's, who would then see all that is run here. @param {string} code */
  #offerLink(code) {
    byId("take-name").onclick = () => this.#redeem(code);
    byId("ignore-link").onclick = () => location.reload();
    this.#step("link");
  }

  #askName(complaint = "") {
    this.#step("name-form", complaint);
    this.#field.select();
  }

  /** @param {string} name */
  #showTaken(name) {
    this.#field.value = name;
    setText(byId("taken-title"), say("name.taken", { name }));
    this.#step("taken");
  }

  /** @param {string} typed */
  async #try(typed) {
    try {
      const { name } = await new Student(this.#about, typed).uploads();
      inTab.set(this.#storageKey, name);
      inBrowser.set(this.#storageKey, [name, ...this.#othersThan(name)]);
      this.#onName(name);
    } catch (error) {
      this.#field.value = typed;
      if (isRefusal(error, "name_taken")) this.#showTaken(typed);
      else this.#askName(reasonFor(error));
    }
  }

  /** @param {string} code */
  async #redeem(code) {
    try {
      await this.#try(await redeem(code));
    } catch (error) {
      this.#step("code-form", reasonFor(error));
    }
  }

  /** Shows one part of the welcome. @param {string} id @param {string} [complaint] */
  #step(id, complaint = "") {
    byId("desk").hidden = byId("standing").hidden = byId("me").hidden = true;
    byId("welcome").hidden = false;
    for (const step of byId("welcome").querySelectorAll(".step")) {
      step.toggleAttribute("hidden", step.id !== id);
    }
    setText(byId("complaint"), complaint);
    /** @type {HTMLElement | null} */ (byId(id).querySelector("input, button"))?.focus();
  }
}
