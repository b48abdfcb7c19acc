// The name that this tab asks for on each connection. It is the one that the person gave, and never
// the numbered one that the server may give in its place.

import { inBrowser, inTab } from "./storage.js";

/** @import { Connection } from "./connection.js" */

/**
 * A new tab takes the browser's latest name. From then on it keeps its own, so that two tabs can be
 * two people.
 */
export function inheritName() {
  inTab.set("name", savedName() ?? inBrowser.get("name"));
}

/** @returns {string | null} Null until the person has given one. */
export function savedName() {
  return inTab.get("name");
}

/** @param {Connection} connection @param {string} name */
export async function chooseName(connection, name) {
  await connection.ask({ type: "rename", name });
  saveName(connection);
}

/**
 * Takes the name that another device has handed over.
 * @param {Connection} connection
 * @param {string} code
 */
export async function redeemName(connection, code) {
  await connection.ask({ type: "redeem", code });
  saveName(connection);
}

/**
 * Goes by a name in this tab alone, since the browser may be somebody else's.
 * @param {Connection} connection
 * @param {string} name
 */
export function borrowName(connection, name) {
  inTab.set("name", name);
  connection.askedName = name;
  connection.ask({ type: "rename", name }).catch(() => {}); // Each new connection asks again.
}

/**
 * Whether the person has yet to hear why their name has a number.
 * @param {Connection} connection
 */
export function isNumberNews({ name, wanted }) {
  return wanted !== null && inBrowser.get("told-name") !== name;
}

/** @param {Connection} connection */
export function noteNumberTold({ name }) {
  inBrowser.set("told-name", name);
}

/** @param {Connection} connection */
function saveName({ askedName }) {
  for (const storage of [inBrowser, inTab]) storage.set("name", askedName);
}
