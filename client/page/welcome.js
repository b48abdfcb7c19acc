// The screen that asks for a name.

import { Connection } from "./connection.js";
import { byId, setText } from "./dom.js";
import { inBrowser, inTab } from "./storage.js";
import { rulesText } from "./words.js";

const field = byId("name", HTMLInputElement);

/** A tab keeps its own name, so that two tabs can be two people. @returns {string | null} */
export function savedName() {
  return inTab.get("name") ?? inBrowser.get("name");
}

/** @param {string} name */
export function saveName(name) {
  if (name !== savedName()) inBrowser.set("name", name);
  inTab.set("name", name);
}

/**
 * @param {string} suggestion
 * @param {string} complaint Why the last name was refused.
 * @returns {Promise<string>}
 */
export function askName(suggestion, complaint) {
  setText(byId("name-complaint"), complaint);
  byId("invitation").hidden = true;
  field.value = suggestion;
  field.focus();
  return new Promise((resolve) => {
    byId("name-form").onsubmit = (event) => {
      event.preventDefault();
      resolve(field.value.trim() || "Guest");
    };
  });
}

/** Shows who waits in a room, and its rules, before the visitor sits down. @param {string} room */
export function previewRoom(room) {
  const connection = new Connection({
    async onOnline() {
      const answer = await connection.ask({ type: "watch", room }).catch(() => null);
      connection.close();
      if (!answer) return; // The table's own screen will say why.
      const { X, O } = answer.state.players;
      setText(
        byId("invitation-who"),
        O ? `Watch ${X.name} play ${O.name}` : `${X.name} invites you to play`,
      );
      setText(byId("invitation-rules"), rulesText(answer.state));
      byId("invitation").hidden = false;
    },
  });
  connection.open("Guest");
}
