// The host's list of a party's players: to hand a place over, mend a name, remove, and restore.

import { make } from "./dom.js";
import { say } from "./language.js";
import { ask, closeDialog, showRefusal, toast } from "./notices.js";
import { links } from "./routes.js";
import { secretBox } from "./sharing.js";

/** @import { Feed } from "./feed.js" */
/** @import { PartyPlayer } from "./protocol.js" */

/** @param {Feed} feed */
export async function showRoster(feed) {
  const party = await feed.refresh();
  if (!party) return toast(say("offline.unreachable"));
  const isOver = party.status === "over";
  // Whoever has lost a phone is away, and so comes first.
  const players = [...party.players].sort(
    (a, b) => Number(b.away ?? false) - Number(a.away ?? false) || a.name.localeCompare(b.name),
  );
  const rows = players.map((player) => {
    const facts = [
      say("party.points", { count: player.points }),
      ...(player.away && !isOver ? [say("common.away")] : []),
    ];
    const mend = { [say("roster.rename")]: () => rename(feed, player.name) };
    const all = {
      [say("roster.handOver")]: () => handOver(feed, party.party, player),
      ...mend,
      [say("roster.remove")]: () => remove(feed, player),
    };
    return row(player.name, facts.join(" · "), isOver ? mend : all);
  });
  for (const name of isOver ? [] : (party.removed ?? [])) {
    rows.push(
      row(name, say("roster.removed"), { [say("roster.restore")]: () => restore(feed, name) }),
    );
  }
  const list = make("ul", { class: "rows roster" }, ...rows);
  await ask({
    title: say("host.players"),
    body: rows.length ? [list] : say("roster.nobody"),
    no: say("common.close"),
  });
}

/**
 * @param {string} name
 * @param {string} facts
 * @param {Record<string, () => Promise<void>>} actions By label.
 */
function row(name, facts, actions) {
  const buttons = Object.entries(actions).map(([label, action]) => {
    const button = make("button", { class: "button", type: "button" }, label);
    button.onclick = () => action().catch(showRefusal);
    return button;
  });
  return make(
    "li",
    { "role": "group", "aria-label": name },
    make("p", {}, make("bdi", {}, name), " ", make("small", {}, facts)),
    make("div", { class: "actions" }, ...buttons),
  );
}

/** @param {Feed} feed @param {string} party @param {PartyPlayer} player */
async function handOver(feed, party, { name, away }) {
  const { code } = (await feed.steer({ action: "hand_over", name })).code;
  const body = [
    make("p", {}, say("roster.scan")),
    secretBox(links.party(party), `code=${code}`, code),
    make("p", { class: "note" }, say("roster.once")),
  ];
  const isBack = () => feed.state?.players.some((each) => each.name === name && !each.away);
  const title = say("roster.handOverTitle", { name });
  await ask({ title, body, no: say("common.done"), applies: () => !(away && isBack()) });
}

/** @param {Feed} feed @param {string} name */
async function rename(feed, name) {
  const field = make("input", {
    "type": "text",
    "dir": "auto",
    "value": name,
    "aria-label": say("roster.newName"),
    "autocomplete": "off",
    "required": "",
  });
  const asked = ask({
    title: say("roster.renameTitle", { name }),
    body: [make("form", {}, field)],
    yes: say("roster.rename"),
    no: say("common.cancel"),
    action: () => feed.steer({ action: "rename", name, to: field.value.trim() }),
  });
  field.focus();
  field.select();
  await asked;
}

/** @param {Feed} feed @param {PartyPlayer} player */
async function remove(feed, { name, points }) {
  const effect =
    points > 0
      ? say("roster.losesPoints", { name, count: points })
      : say("roster.leaves", { name });
  const sure = await ask({
    title: say("roster.removeTitle", { name }),
    body: [make("p", {}, effect), make("p", {}, say("roster.undoable"))],
    yes: say("roster.remove"),
    no: say("common.cancel"),
    isGrave: true,
    action: () => feed.steer({ action: "remove", name }),
  });
  if (!sure) return;
  toast(say("roster.undo", { name }), () => restore(feed, name).catch(showRefusal));
}

/** @param {Feed} feed @param {string} name */
async function restore(feed, name) {
  await feed.steer({ action: "restore", name });
  closeDialog();
  toast(say("roster.restored", { name }));
}
