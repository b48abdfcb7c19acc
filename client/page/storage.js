// What the browser remembers. Where storage is blocked or full, what matters goes in a pocket: the
// state of the tab's history entry, which outlasts a reload.

/** @type {Record<string, unknown>} */
const pocket = { ...history.state?.pocket };

/** Each new entry of the tab's history needs the pocket, and each old one has a stale copy. */
export function pinPocket() {
  if (JSON.stringify(history.state?.pocket ?? {}) === JSON.stringify(pocket)) return;
  attempt(() => history.replaceState({ ...history.state, pocket }, ""));
}

class Shelf {
  #storage;

  /** @param {() => Storage} storage A function, since even naming a blocked storage throws. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} key @returns {any} What `set` was given, or null. */
  get(key) {
    return pocket[key] ?? attempt(() => JSON.parse(this.#storage().getItem(key) ?? "null"));
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      this.#storage().setItem(key, JSON.stringify(value));
      delete pocket[key];
    } catch {
      pocket[key] = value;
    }
    pinPocket();
  }

  /** @param {string} key */
  remove(key) {
    attempt(() => this.#storage().removeItem(key));
    delete pocket[key];
    pinPocket();
  }

  keys() {
    const stored = attempt(() => Object.keys(this.#storage())) ?? [];
    return [...new Set([...stored, ...Object.keys(pocket)])];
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
export const inBrowser = new Shelf(() => localStorage);

/** This tab's own, and kept over a reload. */
export const inTab = new Shelf(() => sessionStorage);
