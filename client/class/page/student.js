// The student's page: it finds out who is there, runs their draft, and follows the class.

import { isRefusal } from "../../page/connection.js";
import { byId, make, setText, showRows } from "../../page/dom.js";
import { dateText, say } from "../../page/language.js";
import { toast } from "../../page/notices.js";
import { levelName } from "../../page/words.js";
import { Poll, Student, getAbout, getLadder, request, untilAnswered } from "./api.js";
import { Drafts } from "./drafts.js";
import { LadderList } from "./ladder.js";
import { Names } from "./names.js";
import { Result } from "./result.js";
import { conditionsOf, loadWords, reasonFor, sizeText } from "./wording.js";

/** @import { Refusal } from "../../page/connection.js" */
/** @import { About, Ladder, SourceError, Upload, Uploads } from "./api.js" */
/** @import { BotFile } from "./files.js" */

const WAITING_PAUSE_MS = 400;
const TABS = ["help", "result", "ladder", "versions"];

/** @param {Refusal | null} trouble */
function showTrouble(trouble) {
  const words = trouble?.code === "offline"
    ? say("desk.offline")
    : trouble && reasonFor(trouble);
  setText(byId("offline"), words ?? "");
  document.body.classList.toggle("offline", trouble !== null);
}

/** @param {string} tab */
function showTab(tab) {
  byId(`to-${tab}`, HTMLInputElement).checked = true;
  for (const each of TABS) byId(each).hidden = each !== tab;
  if (tab === "ladder") document.querySelector(".me")?.scrollIntoView({ block: "nearest" });
}

class Desk {
  #student;
  #names;
  #drafts;
  #result;
  #poll = new Poll();
  #ladder = new LadderList(byId("places"));
  /** @type {Uploads | null} */
  #mine = null;
  /** @type {number | undefined} The upload whose result is wanted; at first, the newest. */
  #wanted;
  /** Changes whenever the ladder's games of that upload have. */
  #gamesStamp = "";
  /** @type {Map<number, string>} When each upload arrived. Its age changes, and this does not. */
  #times = new Map();
  #isSending = false;
  #hasLostName = false;

  /**
   * @param {About} about
   * @param {Map<string, BotFile>} starters
   * @param {Names} names
   * @param {string} name
   */
  constructor(about, starters, names, name) {
    byId("welcome").hidden = true;
    byId("desk").hidden = byId("standing").hidden = byId("me").hidden = false;
    setText(byId("my-name"), name);
    this.#names = names;
    this.#student = new Student(about, name);
    this.#drafts = new Drafts(about, starters, name);
    this.#result = new Result(about, (verdict, error) => this.#goTo(verdict, error));

    byId("me").onclick = () => names.showMenu(name);
    byId("standing").onclick = () => showTab("ladder");
    byId("run").onclick = () => this.#run();
    for (const tab of TABS) byId(`to-${tab}`).onchange = () => showTab(tab);
    addEventListener("keydown", (event) => {
      const isAtDesk = !byId("desk").hidden && byId("dialog").hidden;
      if (!isAtDesk || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      if (event.key !== "Enter" && event.key !== "s") return;
      event.preventDefault();
      if (event.key === "s") toast(say("desk.saved"));
      else if (!event.repeat) this.#run();
    });
    document.addEventListener("visibilitychange", () => this.#poll.now());
    this.#poll.run(() => this.#refresh(), (trouble) => {
      if (trouble?.code === "name_taken") this.#loseName();
      else showTrouble(trouble);
    });
  }

  async #run() {
    if (this.#isSending) return;
    this.#isSending = true;
    byId("run").classList.add("busy");
    setText(byId("refusal"), "");
    try {
      const id = await this.#drafts.send((file) => this.#student.upload(file));
      this.#want(id, say("verdict.sent"));
    } catch (error) {
      if (isRefusal(error, "name_taken")) this.#loseName();
      else setText(byId("refusal"), reasonFor(error));
    }
    this.#isSending = false;
    byId("run").classList.remove("busy");
  }

  /** Turns to an upload's result. @param {number} id @param {string} meanwhile */
  #want(id, meanwhile) {
    this.#wanted = id;
    this.#gamesStamp = "";
    this.#result.showPending(meanwhile);
    showTab("result");
    byId("side").scrollIntoView({ block: "nearest" });
    this.#poll.now();
  }

  /** @returns {Promise<number | void>} A shorter pause, while a verdict is awaited. */
  async #refresh() {
    if (this.#hasLostName || (document.hidden && this.#mine)) return undefined;
    const wanted = this.#wanted;
    const [mine, ladder] = await Promise.all([this.#student.uploads(), getLadder()]);
    const upload = mine.uploads.find(({ id }) => id === wanted) ?? mine.uploads[0];
    if (!this.#mine && upload) await this.#welcomeBack(upload);
    const isNews = upload?.status === "done" && this.#result.verdict?.id !== upload.id;
    const verdict = isNews ? await this.#student.verdict(upload) : null;
    if (wanted !== this.#wanted) return 0;

    this.#mine = mine;
    if (verdict) this.#drafts.markErrors(verdict);
    if (this.#result.verdict?.id !== upload?.id) this.#result.setVerdict(verdict);
    this.#result.draw(upload, mine);
    this.#drawVersions(mine);
    this.#drawLadder(ladder, mine);

    const me = ladder.players.find(({ name }) => name === mine.name);
    const stamp = `${upload?.id} ${upload?.id === mine.handed_in ? me?.games : ""}`;
    if (upload?.ok && stamp !== this.#gamesStamp) {
      const games = await this.#student.ladderGames(upload);
      if (wanted !== this.#wanted) return 0;
      this.#gamesStamp = stamp;
      this.#result.addLadderGames(games);
    }
    return mine.uploads.some(({ status }) => status !== "done") ? WAITING_PAUSE_MS : undefined;
  }

  /** On a new device, the editor starts from the latest upload. @param {Upload} latest */
  async #welcomeBack(latest) {
    showTab("result");
    if (this.#drafts.isNew) await this.#open(latest);
  }

  /** @param {Ladder} ladder @param {Uploads} mine */
  #drawLadder({ open, players }, { name, uploads, handed_in, removed }) {
    byId("closed").hidden = open;
    byId("removed").hidden = !removed;
    this.#ladder.draw(players, name);
    const me = players.find((player) => player.name === name);
    const version = uploads.find(({ id }) => id === handed_in)?.version;
    setText(byId("handed-in"),
      version ? say("desk.handedIn", { version }) : say("desk.noneHandedIn"));
    setText(byId("my-place"),
      me ? say("desk.place", { place: me.place, all: players.length }) : "");

    const next = me && players.filter(({ place }) => place < me.place).pop();
    let words = say("ladder.join");
    if (me?.provisional && version) words = say("ladder.provisional", { version });
    else if (next?.computer) words = say("ladder.nextLevel", { level: levelName(next.name) });
    else if (next) words = say("ladder.next", { name: next.name });
    else if (me) words = say("ladder.top");
    setText(byId("next-rung"), words);
  }

  /** @param {Uploads} mine */
  #drawVersions({ uploads, handed_in }) {
    byId("no-versions").hidden = uploads.length > 0;
    const rows = uploads.map(({ age, ...upload }) => {
      const time = this.#times.get(upload.id) ?? dateText(Date.now() - 1000 * age);
      this.#times.set(upload.id, time);
      return { upload: { ...upload, age: 0 }, time, isHandedIn: upload.id === handed_in };
    });
    showRows(byId("version-list"), rows, ({ upload, time, isHandedIn }) => {
      const [tint, state] = isHandedIn ? ["win", say("version.handedIn")]
        : upload.status !== "done" ? ["warning", say("version.waiting")]
        : upload.ok ? ["draw", say("version.worked")] : ["loss", say("version.failed")];
      const [result, open] = [say("desk.result"), say("version.open")].map((label) =>
        make("button", { class: "button", type: "button" }, label));
      const title = say("version.title", { version: upload.version });
      result.onclick = () => this.#want(upload.id, title);
      open.onclick = () => this.#open(upload);
      return make("li", { class: "card" },
        make("div", {},
          make("strong", {}, title), " ",
          make("span", { class: `badge ${tint}` }, state),
          make("small", {}, make("bdi", {}, upload.file), ` · ${time}`)),
        result, open);
    });
  }

  /** Puts an upload in the editor, and tells whether it is there. @param {Upload} upload */
  async #open(upload) {
    try {
      if (!await this.#drafts.openUpload(upload, await this.#student.source(upload))) return false;
    } catch (error) {
      setText(byId("refusal"), reasonFor(error));
      return false;
    }
    if (this.#result.verdict) this.#drafts.markErrors(this.#result.verdict);
    toast(say("version.opened", { version: upload.version }));
    return true;
  }

  /** @param {Upload} upload @param {SourceError} error */
  async #goTo(upload, error) {
    if (this.#drafts.shows(upload) || await this.#open(upload)) this.#drafts.goTo(error);
  }

  async #loseName() {
    if (this.#hasLostName) return;
    this.#hasLostName = true;
    const name = await this.#names.replaceTaken(this.#student.name);
    // A student who had run nothing was second to a namesake, and takes their own work along.
    if (this.#mine?.uploads.length === 0) this.#drafts.moveTo(name);
    location.reload();
  }
}

/** @param {About} about */
function drawAbout(about) {
  document.title = `${about.title} · ttt`;
  setText(byId("title"), about.title);
  setText(byId("conditions"), conditionsOf(about));
  setText(byId("last-move"), say("help.lastMove", { none: "-1 -1" }));
  setText(byId("answer"), say("help.answer", { example: "0 2" }));
  setText(byId("time-limit"), say("help.time", { ms: about.move_ms, first: about.first_move_ms }));
  setText(byId("size-limit"), say("help.size", { limit: sizeText(about.limits.bytes) }));
  for (const part of byId("help").querySelectorAll("[data-variants]")) {
    const variants = part.getAttribute("data-variants")?.split(" ");
    part.toggleAttribute("hidden", !variants?.includes(about.variant));
  }
  if (/Mac|iP/.test(navigator.platform)) setText(byId("run-key"), say("desk.runKeyOnMac"));
}

/** All at once, so that the language can be changed while the server is down. */
async function loadClass() {
  const about = await getAbout();
  /** @type {Map<string, BotFile>} */
  const starters = new Map();
  await Promise.all(about.languages.map(async ({ id, file, starter }) => {
    starters.set(id, { name: file, text: await (await request(starter)).text() });
  }));
  return { about, starters };
}

async function main() {
  await loadWords();
  const { about, starters } = await untilAnswered(loadClass, showTrouble);
  drawAbout(about);
  const names = new Names(about);
  new Desk(about, starters, names, await names.find());
}

main();
