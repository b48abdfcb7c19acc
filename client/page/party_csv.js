// A party's result as a file for a spreadsheet, the same as `ttt standings --csv` writes.

import { make } from "./dom.js";

/** @import { Party } from "./protocol.js" */

const FIGURES = /** @type {const} */ (["points", "games", "wins", "draws", "losses", "place"]);
const READS_AS_FORMULA = /^[=+\-@]/;
const READS_AS_NUMBER = /^(?=.*\d)(?!e)[\d.,\-/:%e ]+$/i;

/** @param {Party} party */
export function partyCsv({ players, format }) {
  const figures = format === "rounds" ? /** @type {const} */ ([...FIGURES, "byes"]) : FIGURES;
  const rows = players.map((player) => [
    textField(player.name),
    ...figures.map((figure) => player[figure] ?? ""),
  ]);
  const text = [["name", ...figures], ...rows].map((row) => `${row.join(",")}\n`).join("");
  // Without a byte-order mark, Excel reads anything but ASCII in the wrong encoding.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}

/** @param {Party} party */
export function saveCsv(party) {
  // The address is never revoked, since Safari reads it only when the person has said yes.
  const href = URL.createObjectURL(new Blob([partyCsv(party)], { type: "text/csv" }));
  make("a", { href, download: `${party.party}.csv` }).click();
}

/** An apostrophe makes a spreadsheet take the rest as text. @param {string} name */
function textField(name) {
  const text = READS_AS_FORMULA.test(name) || READS_AS_NUMBER.test(name) ? `'${name}` : name;
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
