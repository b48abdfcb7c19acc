// A tab with a seat and no screen, joined up as main.js does it, and messages to send to it.

import { dispatch, server } from "./fake_browser.mjs";

import { Connection, isRefusal } from "../../client/page/connection.js";
import { Seat } from "../../client/page/seat.js";

export class Tab {
  /** What the page would have done for the person: "game" to show one, or the words of a toast. */
  told = [];
  connection = new Connection({
    onOnline: () => this.seat.restore().catch(unlessOffline),
    onOffline: () => {
      this.seat.isLive = false;
      this.seat.onChange();
    },
    onMessage: (message) => this.seat.receive(message),
  });
  seat = new Seat(this.connection, () => this.seat.entrant.update());

  static async open() {
    const tab = new Tab();
    tab.seat.onGame = () => tab.told.push("game");
    tab.seat.onNews = (why) => tab.told.push(why);
    tab.connection.open("Lin");
    await server.settle();
    return tab;
  }

  /** Gives the tab as it is after the reload. */
  reload() {
    dispatch("pagehide");
    this.connection.close();
    return Tab.open();
  }

  async setHidden(hidden) {
    globalThis.document.hidden = hidden;
    if (!hidden) for (const sleeper of [this.connection, this.seat.entrant]) sleeper.wake();
    if (this.connection.online) this.seat.followVisibility().catch(unlessOffline);
    this.seat.onChange();
    await server.settle();
  }
}

export function unlessOffline(failure) {
  if (!isRefusal(failure, "offline")) throw failure;
}

export function player(name, fields = {}) {
  return { name, online: true, ...fields };
}

/** Ada is X and Lin is O, and nobody has moved. */
export function state(fields = {}) {
  return {
    type: "state",
    room: "den",
    variant: "classic",
    first: "x",
    status: "playing",
    game: 1,
    ply: 0,
    players: { X: player("Ada"), O: player("Lin") },
    board: ".........",
    last: null,
    turn: "X",
    legal: [],
    again: [],
    result: null,
    score: { X: 0, O: 0, draws: 0 },
    ...fields,
  };
}

/** The fields of a state in which X has won, after a move each. */
export function wonByX(reason) {
  const result = { winner: "X", reason, line: [], text: "" };
  return { ply: 2, turn: null, opener: "X", moves: ["TL", "CC"], result };
}

export function joined(mark, token, fields = {}) {
  return { type: "joined", room: "den", mark, token, ...fields };
}

export function error(code, fields = {}) {
  return { type: "error", code, text: `The server says ${code}.`, ...fields };
}
