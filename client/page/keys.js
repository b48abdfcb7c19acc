// The secrets that this browser keeps: for its names, and for the parties that it hosts.

import { nameKey, randomDigits } from "./protocol.js";
import { inBrowser } from "./storage.js";

/**
 * The secret by which a server knows that a name is this browser's, made on first use. It serves
 * all the names used here. Each server has its own, since another may later answer at its address.
 * @param {string} serverId As in its `welcome`.
 * @returns {string}
 */
export function keyFor(serverId) {
  const entry = `key:${serverId}`;
  const key = inBrowser.get(entry) ?? randomDigits(32);
  inBrowser.set(entry, key);
  return key;
}

/** The host's secret, if this browser has it. @param {string} party @returns {string | null} */
export function hostKey(party) {
  return inBrowser.get(`host:${nameKey(party)}`);
}

/** @param {string} party @param {string | null} key */
export function saveHostKey(party, key) {
  inBrowser.set(`host:${nameKey(party)}`, key);
}
