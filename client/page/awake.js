// Keeps the screen on, since a phone that sleeps is not paired.
//
// Plain HTTP on a LAN has no Wake Lock API, so there a video plays unseen behind the page. Chrome
// stays awake for a video that is large or has sound. Safari wants sound and no `loop`, and allows
// sound only after a tap. awake.mp4 is four seconds of grey and of silence, made by:
//
//   ffmpeg -f lavfi -i color=gray:size=16x16:rate=1 -f lavfi -i anullsrc=r=8000:cl=mono -t 4 \
//     -c:v libx264 -profile:v baseline -pix_fmt yuv420p -bsf:v filter_units=remove_types=6 \
//     -c:a aac -bitexact -movflags +faststart awake.mp4

import { byId } from "./dom.js";

const REWIND_AT_S = 2;
const hasWakeLock = "wakeLock" in navigator;
const video = byId("awake", HTMLVideoElement);
// WebKit on Linux can freeze if it is given a video for which it has no decoder.
const usesVideo = !hasWakeLock && video.canPlayType("video/mp4") !== "";

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

video.ontimeupdate = () => {
  if (video.currentTime > REWIND_AT_S) video.currentTime = 0;
};
video.onended = play;

/** A hidden page loses its lock, so it must ask anew when it is shown. @param {boolean} wanted */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  if (hasWakeLock) {
    lock?.then((sentinel) => sentinel?.release());
    lock = wanted ? navigator.wakeLock.request("screen").catch(() => null) : null;
  } else if (wanted && usesVideo) {
    load().then(play);
  } else {
    video.pause();
  }
}

/** Call it during a tap. Once a tap has played the video, the page may do so by itself. */
export function prepareAwake() {
  if (!usesVideo) return;
  video.muted = false;
  video.play().catch(() => {});
  if (!isWanted) video.pause();
}

/** Whether the screen may still go off, for want of a tap. */
export function awaitsTap() {
  return isWanted && usesVideo && video.muted;
}

/** Safari plays an address only if its server sends ranges, and a blob always. */
async function load() {
  if (video.src) return;
  const file = await fetch(new URL("awake.mp4", import.meta.url))
    .then((answer) => answer.blob())
    .catch(() => null);
  if (file) video.src = URL.createObjectURL(file);
}

/** A browser may refuse, as when it saves power. The next tap tries again. */
function play() {
  if (isWanted) video.play().catch(() => {});
}
