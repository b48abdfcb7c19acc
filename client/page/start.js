// The first script. It asks a newcomer's name while the rest of the page is on its way.

import { languageChooser, loadSentences } from "./language.js";

// The sentences are asked for first, since they take the longest.
const sentences = loadSentences();
const [{ fetchPart, showSection }, { inBrowser, inTab }] = await Promise.all([
  import("./loading.js"),
  import("./storage.js"),
]);

/** The lobby and a party ask for a name. A table first looks whether it is still there. */
function isNameDue() {
  const { pathname, search, hash } = location;
  const asks = /^\/(p\/[^/]+)?$/.test(pathname) && !search && !hash;
  const hasPlace = inBrowser.keys().some((key) => /^(seat|party):/.test(key));
  return asks && !hasPlace && (inTab.get("name") ?? inBrowser.get("name")) === null;
}

async function start() {
  await fetchPart("sentences", sentences);
  // The board needs this, which came with iOS 15. Without it, the page's first words stay.
  if (!CSS.supports("aspect-ratio", "1")) return;
  const form = document.forms.namedItem("name-form");
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    form.classList.add("submitted"); // welcome.js sends it once there is a connection.
  });
  if (isNameDue()) {
    showSection("welcome");
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))); // Painted.
  }
  for (const place of document.querySelectorAll(".language-place")) place.append(languageChooser());
  (await fetchPart("main", import("./main.js"))).start();
}

start();
