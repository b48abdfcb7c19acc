// The screen that asks for a name, and what the page says when that name is somebody else's.

import { Refusal } from "./connection.js";
import { byId, make, setText } from "./dom.js";
import { say } from "./language.js";
import { fetchPart } from "./loading.js";
import { ask, toast } from "./notices.js";
import { chooseName, isNumberNews, noteNumberTold, savedName } from "./own_name.js";
import { isGuest } from "./protocol.js";
import { currentRoute } from "./routes.js";
import { refusalText } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { Bulletin } from "./notices.js" */
/** @import { Seat } from "./seat.js" */

/** Few people need these dialogs. */
export function handOver() {
  return fetchPart("hand-over", import("./hand_over.js"));
}

export class Welcome {
  isRenaming = false;
  #seat;
  #connection;
  #field = byId("name", HTMLInputElement);
  /** @type {string | null} As in `askAgain`. */
  #party = null;
  #isSubmitting = false;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    this.#connection = seat.connection;
    byId("rename").onclick = () => this.#beginRenaming();
    byId("name-cancel").onclick = () => this.close();
    byId("name-claim").onclick = byId("name-code").onclick = () => this.#claim();
    byId("name-offer").onclick = () => this.#offer();
    byId("name-form").onsubmit = this.#field.oninput = seat.onChange;
  }

  /** Whether the person has begun to answer. */
  get hasBegun() {
    return this.#field.value !== "";
  }

  /** @param {{who: string, rules: string} | null} invitation */
  draw(invitation) {
    const { name, wanted } = this.#connection;
    // It may have been submitted before the first connection, and then waits for that.
    if (name !== "" && byId("name-form").classList.contains("submitted")) {
      byId("name-form").classList.remove("submitted");
      this.#rename(this.#field.value.trim());
    }
    byId("name-cancel").hidden = !this.isRenaming;
    const isContested = wanted !== null || (this.isRenaming && this.#party !== null);
    byId("name-claim").hidden = !isContested;
    byId("name-code").hidden = isContested || name === "";
    byId("name-offer").hidden = !this.#hasNameToOffer;
    setText(byId("name-taken"), whyNumbered(this.#connection));
    byId("invitation").hidden = !invitation || this.isRenaming;
    setText(byId("invitation-who"), invitation?.who ?? "");
    setText(byId("invitation-rules"), invitation?.rules ?? "");
  }

  /** Why the name has a number, until the person has seen it. @returns {Bulletin | null} */
  get bulletin() {
    if (!isNumberNews(this.#connection)) return null;
    return {
      text: whyNumbered(this.#connection),
      actions: {
        [say("welcome.another")]: () => this.#beginRenaming(),
        [say("code.claim")]: () => this.#claim(),
      },
      dismiss: () => {
        noteNumberTold(this.#connection);
        this.#seat.onChange();
      },
    };
  }

  /**
   * @param {string} complaint Why the present name will not do.
   * @param {string | null} [party] The one that has such a player, and is to be joined afterwards.
   */
  askAgain(complaint, party = null) {
    this.isRenaming = true;
    this.#party = party;
    this.#field.value = savedName() ?? "";
    setText(byId("name-complaint"), complaint);
    this.#seat.onChange();
    this.#field.select();
  }

  /** Tells of a name that came by a code, or from the host. @param {string} name */
  noteRenamed(name) {
    if (this.#isSubmitting) return;
    toast(say("welcome.renamed", { name }));
    this.close();
  }

  close() {
    this.isRenaming = false;
    setText(byId("name-complaint"), "");
    this.#seat.onChange();
  }

  get #hasNameToOffer() {
    const { name, wanted } = this.#connection;
    return name !== "" && !isGuest(name) && !wanted;
  }

  #beginRenaming() {
    const { ticket, state, entrant } = this.#seat;
    if (entrant.isUnderWay || ticket?.party) {
      this.#explain(say("welcome.inParty"), say("welcome.inPartyWhy"));
    } else if (ticket && state?.players.O) {
      this.#explain(say("welcome.inMatch"), say("welcome.inMatchWhy"));
    } else this.askAgain("");
  }

  /**
   * A name that cannot be changed can still be handed over.
   * @param {string} title
   * @param {string} why
   */
  #explain(title, why) {
    const lines = [whyNumbered(this.#connection), why].filter(Boolean);
    const button = make("button", { class: "button", type: "button" });
    if (this.#hasNameToOffer) {
      button.append(say("code.offer"));
      button.onclick = () => this.#offer();
    } else {
      button.append(this.#connection.wanted ? say("code.claim") : say("code.have"));
      button.onclick = () => this.#claim();
    }
    ask({
      title,
      body: [...lines.map((line) => make("p", {}, line)), button],
      no: say("common.ok"),
    });
  }

  async #offer() {
    await (await handOver()).offerName(this.#connection);
  }

  async #claim() {
    const { claimName, claimPlace } = await handOver();
    const { screen, subject } = currentRoute();
    const isAtParty = screen === "party";
    if (await (isAtParty ? claimPlace(this.#seat, subject) : claimName(this.#connection))) {
      this.close();
    }
  }

  /** @param {string} name */
  async #rename(name) {
    this.#isSubmitting = true;
    try {
      await chooseName(this.#connection, name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setText(byId("name-complaint"), refusalText(error));
      return;
    } finally {
      this.#isSubmitting = false;
    }
    if (isGuest(this.#connection.name)) toast(say("welcome.asGuest"));
    if (this.isRenaming && this.#party !== null) this.#seat.entrant.join(this.#party);
    this.close();
  }
}

/** @param {Connection} connection */
function whyNumbered({ name, wanted }) {
  return wanted ? say("welcome.numbered", { name, wanted }) : "";
}
