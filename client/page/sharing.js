// Links that other people can open, even if this page was opened as localhost.

import { drawing } from "./board.js";
import { make, setText } from "./dom.js";
import { say } from "./language.js";
import { toast } from "./notices.js";

const LOCAL = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;
const QR_MARGIN = 4;

/**
 * Asks the server how others reach a path, and for the QR code of that link.
 * @param {string} path
 * @param {string} [fragment] It goes in a header, since a proxy may log each address.
 */
export async function lookUpLink(path, fragment) {
  const address = `/qr${path}${location.protocol === "https:" ? "?https" : ""}`;
  const text = await fetch(address, { headers: fragment ? { "Link-Fragment": fragment } : {} })
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
  const [link, ...rows] = text.trim().split("\n");
  return link ? { link, rows, isLocal: LOCAL.test(link) } : null;
}

/** @param {string[]} rows With "#" for each black square. */
export function qrPicture(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((square, x) => (square === "#" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const picture = drawing("qr", squares.join(""));
  const side = rows.length + 2 * QR_MARGIN;
  picture.setAttribute("viewBox", `${-QR_MARGIN} ${-QR_MARGIN} ${side} ${side}`);
  return picture;
}

/**
 * The QR code of a link that holds a secret, with what can be typed in its place.
 * @param {string} path
 * @param {string} fragment
 * @param {string} [code] Without one, the whole link is shown.
 */
export function secretBox(path, fragment, code) {
  const picture = make("div", {
    "class": "qr-place",
    "role": "img",
    "aria-label": say("share.qr"),
  });
  lookUpLink(path, fragment).then((found) => {
    if (found && !found.isLocal) picture.append(qrPicture(found.rows));
    else picture.hidden = true;
  });
  const typed = code ? make("p", { class: "link code" }, code) : linkBox(`${path}#${fragment}`);
  return make("div", { class: "link-box" }, picture, typed);
}

/** A link to hand out, with a button that copies it. @param {string} path */
export function linkBox(path) {
  const link = make("p", { class: "link" }, location.origin + path);
  const warning = make("p", { class: "note", hidden: "" }, say("share.localOnly"));
  const copy = make("button", { class: "button primary", type: "button" }, say("share.copy"));
  // `navigator.clipboard` does not exist on plain HTTP, but copying a selection works everywhere.
  copy.onclick = () => {
    getSelection()?.selectAllChildren(link);
    toast(document.execCommand("copy") ? say("share.copied") : say("share.selected"));
  };
  if (LOCAL.test(location.href)) {
    lookUpLink("/").then((found) => {
      if (found) setText(link, found.link + path.slice(1));
      warning.hidden = found?.isLocal === false;
    });
  }
  return make("div", { class: "link-box" }, link, warning, copy);
}
