// What became of one upload: its place in the queue, and then its verdict and its games.

import { forfeitKind } from "../../arena/report/stepper.js";
import { byId, make, setText } from "../../page/dom.js";
import { canSay, say } from "../../page/language.js";
import { Games } from "./games.js";
import { readsEnglish } from "./wording.js";

/** @import { About, Forfeit, Report, SourceError, Upload, Uploads, Verdict } from "./api.js" */

const ERRORS_TO_LIST = 5;

export class Result {
  /** @type {Verdict | null} */
  verdict = null;
  #games;
  #onError;

  /** @param {About} about @param {(verdict: Verdict, error: SourceError) => void} onError */
  constructor(about, onError) {
    this.#games = new Games(about);
    this.#onError = onError;
  }

  /** Until the server has told of the upload that is wanted. @param {string} headline */
  showPending(headline) {
    this.setVerdict(null);
    this.#tell("pending", headline, "");
  }

  /** @param {Upload | undefined} upload @param {Uploads} mine */
  draw(upload, { uploads, handed_in }) {
    if (!upload) {
      this.#tell("draw", say("verdict.none"), say("verdict.noneWhy"));
      return;
    }
    const { version, status, queue = 1, ok } = upload;
    const kept = uploads.find(({ id }) => id === handed_in)?.version;
    const handedIn = kept ? say("verdict.kept", { version: kept }) : say("verdict.noneKept");
    if (status === "waiting") {
      this.#tell("pending", say("verdict.waiting", { version }),
        queue > 1 ? say("verdict.queue", { queue }) : say("verdict.next"));
    } else if (status === "running") {
      this.#tell("pending", say("verdict.running", { version }), say("verdict.runningWhy"));
    } else if (kept === version) {
      this.#tell("win", say("verdict.works", { version }),
        say("verdict.worksWhy"));
    } else if (ok) {
      this.#tell("draw", say("verdict.worked", { version }), handedIn);
    } else if (this.verdict?.report?.own?.forfeits[0]?.compiled === false) {
      this.#tell("loss", say("verdict.notCompiled", { version }), handedIn);
    } else {
      this.#tell("loss", say("verdict.fails", { version }), handedIn);
    }
  }

  /** @param {Verdict | null} verdict */
  setVerdict(verdict) {
    this.verdict = verdict;
    byId("fault").replaceChildren(...(verdict && !verdict.ok ? this.#faultOf(verdict) : []));
    const warnings = verdict?.report?.own?.warnings ?? "";
    byId("warnings").hidden = !warnings;
    setText(byId("warnings-text"), warnings);
    byId("check").hidden = !verdict?.report;
    setText(byId("check-text"), verdict?.text ?? "");
    this.#games.showTrials(verdict?.report);
  }

  /** @param {Report} report */
  addLadderGames(report) {
    this.#games.addLadderGames(report);
  }

  /** @param {string} tint @param {string} headline @param {string} detail */
  #tell(tint, headline, detail) {
    byId("verdict").className = tint;
    setText(byId("headline"), headline);
    setText(byId("detail"), detail);
  }

  /** @param {Verdict} verdict */
  #faultOf(verdict) {
    const { own, names = [] } = verdict.report ?? {};
    const forfeit = own?.forfeits[0];
    if (!forfeit) return [make("pre", { lang: "en" }, verdict.text)];
    const { compiled, errors } = forfeit;
    const places = verdict.errors.slice(0, ERRORS_TO_LIST).map((error) => {
      const place = say("verdict.place", { file: error.file, line: String(error.line) });
      const button = make("button", { type: "button" }, place);
      button.onclick = () => this.#onError(verdict, error);
      return make("p", { class: "place-of-error" }, button, " ",
        make("code", { lang: "en" }, error.message));
    });
    return [
      ...explanationOf(forfeit, names[own.bot]),
      ...places,
      errors && make("h2", {}, compiled ? say("verdict.stderr") : say("verdict.compiler")),
      errors && make("pre", { tabindex: "0", lang: "en" }, errors.replace(/^\n/, "")),
    ];
  }
}

/**
 * Its kind, what `ttt check` says of it, and what to do.
 * @param {Forfeit} forfeit
 * @param {string} name
 */
function explanationOf({ fault, compiled, cause, advice, errors }, name) {
  const kind = forfeitKind(fault);
  const exact = compiled || !errors ? make("p", { lang: "en" }, `Your bot ${cause}.`) : "";
  if (readsEnglish()) return [exact, advice && make("p", { class: "advice" }, advice)];
  return [
    make("p", {}, say(`forfeit.${kind}.plain`, { name })),
    canSay(`advice.${kind}`) ? make("p", { class: "advice" }, say(`advice.${kind}`)) : "",
    exact,
  ];
}
