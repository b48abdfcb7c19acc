// Tells a player whose eyes are elsewhere that a game has begun: a flash, a buzz and a beep.

import { byId } from "./dom.js";
import { say } from "./language.js";

/** @import { Mark } from "./board.js" */

const FLASH_MS = 1000;
const BEEP = { hertz: 880, seconds: 0.2, volume: 0.15 };

/** @type {AudioContext | null} */
let speaker = null;

/** A browser lets a page make sounds only if it has asked during a tap. */
export function prepareSignal() {
  speaker ??= new AudioContext();
  speaker.resume().catch(() => {});
}

/** @param {Mark} mark @param {string} opponentName */
export function signal(mark, opponentName) {
  const flash = byId("signal");
  flash.className = mark;
  flash.textContent = say("party.signal", { mark, name: opponentName });
  setTimeout(() => flash.replaceChildren(), FLASH_MS);
  if (!speaker) return;
  navigator.vibrate?.([200, 100, 200]);
  const tone = new OscillatorNode(speaker, { frequency: BEEP.hertz });
  tone.connect(new GainNode(speaker, { gain: BEEP.volume })).connect(speaker.destination);
  tone.start();
  tone.stop(speaker.currentTime + BEEP.seconds);
}
