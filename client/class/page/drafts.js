// What a student is writing: a draft for each language and one of their own files, which the
// browser keeps at every key, and the buttons that replace or save a draft.

import { byId, make, setText } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { ask } from "../../page/notices.js";
import { nameKey } from "../../page/protocol.js";
import { inBrowser } from "../../page/storage.js";
import { Editor } from "./editor.js";
import { asOneFile, checkSize, readFiles } from "./files.js";
import { reasonFor } from "./wording.js";

/** @import { About, SourceError, Upload, Verdict } from "./api.js" */
/** @import { BotFile } from "./files.js" */

/**
 * @typedef {object} Draft
 * @property {BotFile[]} files
 * @property {number} [upload] The id that it was last sent as, or opened from.
 * @property {boolean} [isEdited] Whether it has changes that exist nowhere else.
 */

/** The kind of draft that is no language's. */
const OWN = "own";

export class Drafts {
  #about;
  #starters;
  #prefix;
  #editor = new Editor(() => this.#save({ isEdited: true }));
  #chooser = byId("language", HTMLSelectElement);
  /** A language's id, or OWN. */
  #kind = OWN;
  /** @type {Draft} */
  #draft = { files: [] };

  /**
   * @param {About} about
   * @param {Map<string, BotFile>} starters By language.
   * @param {string} name
   */
  constructor(about, starters, name) {
    this.#about = about;
    this.#starters = starters;
    this.#prefix = prefixFor(about, name);
    this.#chooser.replaceChildren(
      ...about.languages.map((language) => new Option(language.name, language.id)),
      new Option(say("editor.ownFiles"), OWN));
    this.#chooser.onchange = () => this.#choose(this.#chooser.value);
    const kind = inBrowser.get(`${this.#prefix}kind`);
    this.isNew = kind === null;
    this.#show(kind === OWN || starters.has(kind) ? kind : this.#chooser.options[0].value);

    byId("restart").onclick = () => this.#replace(this.#kind, this.#starterOf(this.#kind));
    byId("download").onclick = () => this.#download();
    const picker = byId("picker", HTMLInputElement);
    byId("open").onclick = () => picker.click();
    picker.onchange = async () => {
      await this.#openFiles([...picker.files ?? []]);
      picker.value = ""; // So that the same files can be chosen again, once they have changed.
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#openFiles([...event.dataTransfer?.files ?? []]);
    });
    // Another tab has edited this draft, and a key typed here must not undo that.
    addEventListener("storage", ({ key }) => {
      if (key === this.#prefix + this.#kind) this.#show(this.#kind);
    });
  }

  /**
   * Sends the draft that is shown.
   * @param {(file: File) => Promise<{id: number}>} upload
   */
  async send(upload) {
    const draft = this.#draft;
    const sent = JSON.stringify(draft.files);
    const file = asOneFile(draft.files);
    checkSize(file.size, this.#about.limits.bytes);
    const { id } = await upload(file);
    this.#editor.markErrors([]);
    if (draft === this.#draft) {
      this.#save({ upload: id, isEdited: sent !== JSON.stringify(draft.files) });
    }
    return id;
  }

  /** @param {Upload} upload @param {File} source */
  async openUpload({ id }, source) {
    const language = this.#about.languages.find(({ file }) => file === source.name);
    return this.#replace(language?.id ?? OWN, { files: await readFiles([source]), upload: id });
  }

  /** Whether the editor has that upload, or what has grown from it. @param {Upload} upload */
  shows({ id }) {
    return this.#draft.upload === id;
  }

  /** @param {Verdict} verdict */
  markErrors(verdict) {
    // After an edit, the lines may have moved.
    if (this.shows(verdict) && !this.#draft.isEdited) this.#editor.markErrors(verdict.errors);
  }

  /** @param {SourceError} error */
  goTo(error) {
    this.#editor.reveal(error);
    this.#editor.focus();
  }

  /** For a student whose name turned out to be taken. @param {string} name */
  moveTo(name) {
    for (const key of inBrowser.keys().filter((each) => each.startsWith(this.#prefix))) {
      const newKey = prefixFor(this.#about, name) + key.slice(this.#prefix.length);
      if (inBrowser.get(newKey) !== null) continue;
      inBrowser.set(newKey, inBrowser.get(key));
      inBrowser.remove(key);
    }
  }

  /** @param {string} kind @returns {Draft} */
  #starterOf(kind) {
    const starter = this.#starters.get(kind);
    return { files: starter ? [{ ...starter }] : [] };
  }

  /** @param {string} kind */
  #choose(kind) {
    inBrowser.set(`${this.#prefix}kind`, kind);
    this.#show(kind);
  }

  /** @param {string} kind */
  #show(kind) {
    this.#kind = this.#chooser.value = kind;
    this.#draft = inBrowser.get(this.#prefix + kind) ?? this.#starterOf(kind);
    this.#editor.open(this.#draft.files);
    byId("restart").hidden = kind === OWN;
    setText(byId("refusal"), "");
  }

  /** @param {Partial<Draft>} changes */
  #save(changes) {
    inBrowser.set(this.#prefix + this.#kind, Object.assign(this.#draft, changes));
    inBrowser.set(`${this.#prefix}kind`, this.#kind);
  }

  /**
   * Asks first, if that would lose work.
   * @param {string} kind
   * @param {Draft} draft
   * @returns {Promise<boolean>} Whether it was done.
   */
  async #replace(kind, draft) {
    if (inBrowser.get(this.#prefix + kind)?.isEdited) {
      if (kind !== this.#kind) this.#choose(kind);
      const isSure = await ask({
        title: say("editor.replaceTitle"),
        body: say("editor.replaceWhy"),
        yes: say("editor.replace"),
        no: say("editor.keep"),
        isGrave: true,
      });
      if (!isSure) return false;
    }
    inBrowser.set(this.#prefix + kind, draft);
    this.#choose(kind);
    return true;
  }

  /** @param {File[]} chosen */
  async #openFiles(chosen) {
    if (chosen.length === 0) return;
    try {
      checkSize(chosen.reduce((bytes, { size }) => bytes + size, 0), this.#about.limits.bytes);
      if (await this.#replace(OWN, { files: await readFiles(chosen) })) byId("run").focus();
    } catch (error) {
      setText(byId("refusal"), reasonFor(error));
    }
  }

  #download() {
    try {
      const file = asOneFile(this.#draft.files);
      const href = URL.createObjectURL(file);
      make("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      setText(byId("refusal"), reasonFor(error));
    }
  }
}

/** What the keys of one student's drafts begin with. @param {About} about @param {string} name */
function prefixFor(about, name) {
  return `draft:${about.link.split("/").pop()}:${JSON.stringify(nameKey(name))}:`;
}
