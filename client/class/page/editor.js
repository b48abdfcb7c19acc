// CodeMirror, with a tab for each of a bot's files and its errors at their lines.

import { byId, make, setText } from "../../page/dom.js";
import { say } from "../../page/language.js";
import { bytesOf } from "./files.js";
import { sizeText } from "./wording.js";

/** @import { SourceError } from "./api.js" */
/** @import { BotFile } from "./files.js" */

/** @type {[RegExp, string, number][]} A file's ending, its mode, and the spaces of an indent. */
const MODES = [
  [/\.py$/i, "python", 4],
  [/\.java$/i, "text/x-java", 4],
  [/\.[cm]?js$/i, "javascript", 2],
  [/\.(c|cc|cpp|cxx|c\+\+|h|hpp)$/i, "text/x-c++src", 2],
];

/** @param {BotFile} file */
function modeOf({ name }) {
  const [, mode = "null", indent = 4] = MODES.find(([ending]) => ending.test(name)) ?? [];
  return { mode, indent };
}

export class Editor {
  #view;
  /** @type {{file: BotFile, doc: CodeMirror.Doc, tab: HTMLElement}[]} */
  #open = [];
  /** @type {Set<() => void>} Each takes one error's marks away. */
  #unmarkers = new Set();
  /** Tab indents only once the student is at work in the text, and not after Escape. */
  #tabLeaves = true;
  #onEdit;

  /** @param {() => void} onEdit Called once the file's `text` has changed. */
  constructor(onEdit) {
    this.#onEdit = onEdit;
    this.#view = CodeMirror(byId("editor"), {
      lineNumbers: true,
      matchBrackets: true,
      autoCloseBrackets: true,
      dragDrop: false, // The page takes dropped files.
      screenReaderLabel: say("editor.label"),
      extraKeys: {
        "Tab": (view) =>
          view.execCommand(view.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        "Ctrl-/": (view) => view.toggleComment({ indent: true }),
        "Cmd-/": (view) => view.toggleComment({ indent: true }),
      },
    });
    this.#view.on("blur", () => (this.#tabLeaves = true));
    this.#view.on("mousedown", () => (this.#tabLeaves = false));
    this.#view.on("keydown", (_, event) => {
      if (event.key === "Tab") Object.assign(event, { codemirrorIgnore: this.#tabLeaves });
      else if (event.key !== "Shift") this.#tabLeaves = event.key === "Escape";
    });
  }

  /** @param {BotFile[]} files Edits change them in place. */
  open(files) {
    this.markErrors([]);
    this.#open = files.map((file, at) => {
      const doc = new CodeMirror.Doc(file.text ?? "", modeOf(file).mode);
      CodeMirror.on(doc, "change", () => {
        file.text = doc.getValue();
        this.#onEdit();
      });
      const tab = make("button", { type: "button" }, make("bdi", {}, file.name));
      tab.onclick = () => this.#show(at);
      return { file, doc, tab };
    });
    byId("files").replaceChildren(...this.#open.map(({ tab }) => tab));
    this.#show(0);
    // A starter opens at the function that is the student's to write.
    const lines = files[0]?.text?.split("\n") ?? [];
    const line = lines.findIndex((text) => /choose_?move\(/i.test(text));
    if (line < 0) return;
    this.#view.setCursor(line, 0);
    const margin = byId("editor").clientHeight / 4;
    this.#view.scrollTo(0, this.#view.heightAtLine(line, "local") - margin);
  }

  /** Shows each error under its line, until that line is edited. @param {SourceError[]} errors */
  markErrors(errors) {
    for (const unmark of this.#unmarkers) unmark();
    for (const error of errors) {
      const doc = this.#open[this.#indexOf(error)]?.doc;
      if (!doc) continue;
      const line = Math.max(1, Math.min(error.line, doc.lineCount())) - 1;
      const marks = [
        doc.markText({ line, ch: 0 }, { line, ch: Infinity }, { className: "faulty-line" }),
        doc.addLineWidget(line, make("p", { class: "line-error", lang: "en" }, error.message)),
      ];
      const unmark = () => {
        if (this.#unmarkers.delete(unmark)) marks.forEach((mark) => mark.clear());
      };
      this.#unmarkers.add(unmark);
      // CodeMirror tells of the change while it is still drawing it.
      CodeMirror.on(doc.getLineHandle(line), "change", () => setTimeout(unmark));
    }
    if (errors.length > 0) this.reveal(errors[0]);
  }

  /** Puts the cursor at an error, and scrolls there. @param {SourceError} error */
  reveal(error) {
    const at = this.#indexOf(error);
    if (at < 0) return;
    this.#show(at);
    this.#view.setCursor(error.line - 1, (error.column ?? 1) - 1);
    this.#view.scrollIntoView(null, byId("editor").clientHeight / 3);
  }

  focus() {
    this.#view.focus();
  }

  /** @param {SourceError} error */
  #indexOf(error) {
    return this.#open.findIndex(({ file }) => file.text !== undefined && file.name === error.file);
  }

  /** @param {number} at */
  #show(at) {
    this.#open.forEach(({ tab }, each) => tab.setAttribute("aria-current", String(each === at)));
    const { file, doc } = this.#open[at] ?? {};
    const isText = file?.text !== undefined;
    byId("editor").hidden = !isText;
    byId("not-text").hidden = isText;
    if (!file || !doc) {
      setText(byId("not-text"), say("editor.noFiles"));
    } else if (!isText) {
      const size = sizeText(bytesOf(file).length);
      setText(byId("not-text"), say("editor.notText", { file: file.name, size }));
    } else if (this.#view.getDoc() !== doc) {
      this.#view.swapDoc(doc);
      this.#view.setOption("indentUnit", modeOf(file).indent);
      this.#view.setOption("tabSize", modeOf(file).indent);
    }
    this.#view.refresh();
  }
}
