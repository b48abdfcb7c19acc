// What the browser remembers. Where storage is blocked or full, the page works and forgets.

class Shelf {
  #storage;

  /** @param {() => Storage} storage A function, since even naming a blocked storage throws. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} key @returns {any} What `set` was given, or null. */
  get(key) {
    return attempt(() => JSON.parse(this.#storage().getItem(key) ?? "null"));
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    attempt(() => this.#storage().setItem(key, JSON.stringify(value)));
  }

  /** @param {string} key */
  remove(key) {
    attempt(() => this.#storage().removeItem(key));
  }

  keys() {
    return attempt(() => Object.keys(this.#storage())) ?? [];
  }
}

/** @template T @param {() => T} action */
function attempt(action) {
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
