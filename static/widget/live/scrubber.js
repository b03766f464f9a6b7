/** Play, pause and a slider, for a replay that has no player to follow. */

import { fill, h, icon } from "../core/core.js";
import { PAUSE_ICON, PLAY_ICON } from "./icons.js";

const SCRUB_TICK_MS = 250;

/** As "4:05" or "1:04:05". @param {number} seconds */
function timecode(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), Math.floor(seconds % 60)];
  const parts = minutes < 60 ? [minutes, rest] : [Math.floor(minutes / 60), minutes % 60, rest];
  return parts.map((part, place) => `${part}`.padStart(place ? 2 : 1, "0")).join(":");
}

/**
 * @param {import("./types").Context} context
 * @param {number} duration Seconds.
 * @param {(seconds: number) => void} ontime
 */
export function scrubber({ t, signal }, duration, ontime) {
  const end = Math.ceil(duration);
  let position = 0;
  let ticker = 0;
  const button = h("button", { onclick: () => play(!ticker) });
  const clock = h("span", { class: "muted", "aria-hidden": "true" });
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    max: end,
    "aria-label": t("position"),
    oninput: () => move(slider.valueAsNumber),
  });

  /** @param {number} seconds */
  function move(seconds) {
    position = Math.min(seconds, end);
    clock.textContent = timecode(position);
    // A screen reader would read each second of a focused slider that moves by itself.
    if (seconds == slider.valueAsNumber || !slider.matches(":focus-visible")) {
      slider.valueAsNumber = Math.floor(position);
      slider.ariaValueText = clock.textContent;
    }
    ontime(position);
    if (position == end) play(false);
  }

  /** @param {boolean} playing */
  function play(playing) {
    if (playing && position == end) move(0);
    let last = performance.now();
    const tick = () => {
      const before = last;
      move(position + ((last = performance.now()) - before) / 1000);
    };
    clearInterval(ticker);
    ticker = playing ? setInterval(tick, SCRUB_TICK_MS) : 0;
    button.ariaLabel = t(playing ? "stop" : "play");
    fill(button, icon(playing ? PAUSE_ICON : PLAY_ICON));
  }

  signal.addEventListener("abort", () => clearInterval(ticker));
  move(0);
  play(false);
  return h("div", { class: "scrubber", dir: "ltr" }, button, slider, clock);
}
