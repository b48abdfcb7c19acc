// The class's requests, which docs/class-http.md describes, and the loop that repeats them.

import { Refusal } from "../../page/connection.js";
import { keyFor } from "../../page/keys.js";

/** @import { Turn } from "../../arena/report/stepper.js" */
/** @import { Mark } from "../../page/board.js" */

/** @typedef {{id: string, name: string, file: string, starter: string}} Language */

/**
 * @typedef {object} About
 * @property {string} server_id
 * @property {string} title
 * @property {string} variant
 * @property {number} side
 * @property {number} move_ms
 * @property {number} first_move_ms
 * @property {string} link
 * @property {{bytes: number, per_minute: number}} limits
 * @property {Language[]} languages
 */

/**
 * @typedef {object} Upload
 * @property {number} id
 * @property {number} version
 * @property {string} file
 * @property {number} age In seconds.
 * @property {"waiting" | "running" | "done"} status
 * @property {number} [queue]
 * @property {boolean} [ok]
 */

/**
 * @typedef {object} Uploads
 * @property {string} name
 * @property {number} [handed_in]
 * @property {boolean} [removed]
 * @property {Upload[]} uploads The newest first.
 */

/** @typedef {{file: string, line: number, column?: number, message: string}} SourceError */

/** @typedef {Upload & {text: string, errors: SourceError[], report?: Report}} Verdict */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {number} X An index in the report's `names`.
 * @property {number} O
 * @property {string} moves
 * @property {Mark} [winner]
 * @property {string} [line]
 * @property {string} [fault]
 * @property {Record<number, string | undefined>} better
 */

/**
 * @typedef {object} Forfeit
 * @property {string} fault
 * @property {number} [game]
 * @property {boolean} compiled
 * @property {string} cause
 * @property {string} advice
 * @property {string} errors
 */

/**
 * @typedef {object} Report
 * @property {number} moveMs
 * @property {number} firstMoveMs
 * @property {string[]} names
 * @property {Game[]} games
 * @property {{bot: number, warnings: string, forfeits: Forfeit[], turns: Turn[][]}} [own]
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {number} place
 * @property {number} rating
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {boolean} [computer]
 * @property {boolean} [provisional]
 */

/** @typedef {{open: boolean, waiting: number, players: Player[]}} Ladder */

const PAUSE_MS = 2000;
const GET_TIMEOUT_MS = 10_000;
const POST_TIMEOUT_MS = 70_000; // The server gives a body a minute.

/** As it was typed, which the server has accepted. */
export const classPath = location.pathname.split("/", 3).join("/");

/**
 * @param {string} address
 * @param {RequestInit} [options]
 * @returns {Promise<Blob>} Rejected with a `Refusal`, whose code is "offline" if no answer came.
 */
export async function request(address, options = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), options.body ? POST_TIMEOUT_MS : GET_TIMEOUT_MS);
  let refusal;
  try {
    const answer = await fetch(address, { ...options, cache: "no-store", signal: timeout.signal });
    if (answer.ok) return await answer.blob();
    refusal = await answer.json();
  } catch {
    refusal = { error: "offline", message: "" };
  } finally {
    clearTimeout(timer);
  }
  throw new Refusal({ code: refusal.error, text: refusal.message });
}

/** @param {string} path Below the class's own. @param {RequestInit} [options] */
async function json(path, options) {
  return JSON.parse(await (await request(classPath + path, options)).text());
}

/** @returns {Promise<About>} */
export const getAbout = () => json("/about");

/** @returns {Promise<Ladder>} */
export const getLadder = () => json("/ladder");

/** @returns {Promise<Report>} */
export const getRecentGames = () => json("/games");

/** The requests that need a name's key. */
export class Student {
  #headers;

  /** @param {About} about @param {string} name */
  constructor(about, name) {
    this.name = name;
    this.#headers = { Authorization: `Bearer ${keyFor(about.server_id)}` };
  }

  /** @param {File} file @returns {Promise<{id: number}>} */
  upload(file) {
    const query = `name=${encoded(this.name)}&file=${encoded(file.name)}`;
    return json(`/bots?${query}`, { method: "POST", headers: this.#headers, body: file });
  }

  /** @returns {Promise<Uploads>} */
  uploads() {
    return json(`/bots?name=${encoded(this.name)}`, { headers: this.#headers });
  }

  /** @param {Upload} upload @returns {Promise<Verdict>} */
  verdict({ id }) {
    return json(`/bots/${id}`, { headers: this.#headers });
  }

  /** @param {Upload} upload @returns {Promise<Report>} */
  ladderGames({ id }) {
    return json(`/bots/${id}/games`, { headers: this.#headers });
  }

  /** @param {Upload} upload */
  async source({ id, file }) {
    const bytes = await request(`${classPath}/bots/${id}/source`, { headers: this.#headers });
    return new File([bytes], file);
  }
}

/** Unlike encodeURIComponent alone, this takes half of a surrogate pair. @param {string} text */
function encoded(text) {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd"));
}

/** Asks again and again, one request at a time, since the server pushes nothing. */
export class Poll {
  #wake = () => {};
  #isWanted = false;

  /**
   * @param {() => Promise<number | void>} ask May give a shorter pause.
   * @param {(refusal: Refusal | null) => void} onAnswer
   */
  async run(ask, onAnswer) {
    for (;;) {
      let pause = PAUSE_MS;
      this.#isWanted = false;
      try {
        pause = (await ask()) ?? pause;
        onAnswer(null);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onAnswer(error);
      }
      if (this.#isWanted) continue;
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(resolve, pause);
      });
    }
  }

  now() {
    this.#isWanted = true;
    this.#wake();
  }
}

/**
 * What `ask` gives, once the server answers.
 * @template Answer
 * @param {() => Promise<Answer>} ask
 * @param {(refusal: Refusal | null) => void} onAnswer
 * @returns {Promise<Answer>}
 */
export async function untilAnswered(ask, onAnswer) {
  for (;;) {
    try {
      const answer = await ask();
      onAnswer(null);
      return answer;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onAnswer(error);
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}
