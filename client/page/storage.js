// What the browser remembers. Where storage is blocked or full, it falls back on the state of the
// tab's history entry, which outlasts a reload.

/** @type {Record<string, unknown>} */
const fallback = { ...history.state?.pocket };

/** Each new entry of the tab's history needs the fallback, and each old one's is stale. */
export function saveFallback() {
  if (JSON.stringify(history.state?.pocket ?? {}) === JSON.stringify(fallback)) return;
  attempt(() => history.replaceState({ ...history.state, pocket: fallback }, ""));
}

class JsonStorage {
  #storage;

  /** @param {() => Storage} storage A function, since even naming a blocked storage throws. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} key @returns {any} What `set` was given, or null. */
  get(key) {
    return fallback[key] ?? attempt(() => JSON.parse(this.#storage().getItem(key) ?? "null"));
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      this.#storage().setItem(key, JSON.stringify(value));
      delete fallback[key];
    } catch {
      fallback[key] = value;
    }
    saveFallback();
  }

  /** @param {string} key */
  remove(key) {
    attempt(() => this.#storage().removeItem(key));
    delete fallback[key];
    saveFallback();
  }

  keys() {
    const stored = attempt(() => Object.keys(this.#storage())) ?? [];
    return [...new Set([...stored, ...Object.keys(fallback)])];
  }
}

/** @template T @param {() => T} action */
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** Shared by all tabs, and kept when they close. */
export const inBrowser = new JsonStorage(() => localStorage);

/** This tab's own, and kept over a reload. */
export const inTab = new JsonStorage(() => sessionStorage);
