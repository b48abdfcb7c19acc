// Fetches the page's parts as they are needed, and shows one section of index.html.

import { inTab } from "./storage.js";

const RETRY_MS = 2000;

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/**
 * Waits for a part. If it does not come, the network broke, or the server has been upgraded and has
 * only newer files. A browser never tries a module twice, so either way the page reloads, once.
 * @template Part
 * @param {string} name
 * @param {Promise<Part>} coming
 * @returns {Promise<Part>}
 */
export async function fetchPart(name, coming) {
  const entry = `reloaded:${name}`;
  try {
    const part = await coming;
    inTab.remove(entry);
    return part;
  } catch (error) {
    if (inTab.get(entry)) {
      document.getElementById("not-loaded")?.removeAttribute("hidden");
      showSection("loading");
      throw error;
    }
    while (!(await fetch("/", { method: "HEAD", cache: "no-store" }).catch(() => null))?.ok) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    inTab.set(entry, true);
    location.reload();
    return new Promise(() => {});
  }
}

/** Each sheet goes after those that were asked for before it. @param {...string} files */
export function fetchStyles(...files) {
  for (const file of files.filter((each) => !sheets.has(each))) {
    const link = document.createElement("link");
    link.rel = "stylesheet";
    link.href = new URL(file, import.meta.url).href;
    sheets.set(file, new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
    document.head.append(link);
  }
  return Promise.all(files.map((file) => sheets.get(file)));
}

/** @param {string} id */
export function showSection(id) {
  const section = document.getElementById(id);
  if (!section?.hidden) return;
  for (const each of document.querySelectorAll("#screens > *")) {
    each.toggleAttribute("hidden", each !== section);
  }
  document.body.dataset.section = id;
  document.body.classList.toggle("staged", section.classList.contains("stage"));
  const first = id === "welcome" ? document.getElementById("name") : section;
  if (document.getElementById("dialog")?.hidden) first?.focus({ preventScroll: true });
  scrollTo(0, 0);
}
