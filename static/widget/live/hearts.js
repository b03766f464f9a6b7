/** The heart button, its count, and the hearts that float up. */

import { api, h, icon } from "../core/core.js";
import { randomKey } from "../core/reader.js";
import { calm } from "./feed.js";
import { HEART_ICON } from "./icons.js";
import { compact } from "./numbers.js";

const GATHER_MS = 500;
const MAX_TAPS_PER_POST = 10;
const MAX_AFLOAT = 40;
const HEART_HUES = [5, 15, 25, 350, 335, 60];

export class Hearts {
  #total = 0;
  #unsent = 0;
  #client = randomKey();
  /** The viewer's taps that the server's total does not hold yet. */
  #ahead = 0;

  /** @param {import("./types").Context} context */
  constructor(context) {
    const { t, signal, video } = context;
    this.context = context;
    this.count = h("span", { class: "count" });
    // The name is fixed, or a screen reader on the button would read out every tick.
    this.button = h(
      "button",
      {
        class: "heart",
        part: "heart",
        type: "button",
        "aria-label": t("heart"),
        onclick: () => this.#tap(),
      },
      icon(HEART_ICON),
    );
    this.tally = h(
      "span",
      { class: "hearts" },
      this.count,
      h("span", { class: "unseen" }, t("hearts")),
    );
    this.node = h("span", { class: "love" }, this.button, this.tally);
    this.sky = h("div", { class: "sky", "aria-hidden": "true" });
    this.setTotal(video.hearts);
    addEventListener("pagehide", () => this.#send(), { signal });
  }

  /** @param {{delta: number, total: number}} hearts */
  receive({ delta, total }) {
    const own = Math.min(this.#ahead - this.#unsent, Math.max(0, total - this.#total));
    this.#ahead -= own;
    this.setTotal(Math.max(total, this.#total));
    // Ten hearts stand for a thousand, and come spread over the second.
    const others = Math.max(0, delta - own);
    const shown = Math.min(others, Math.ceil(3 * Math.log10(1 + others)));
    for (let place = 0; place < shown; place++) this.#float((place * 1000) / shown);
  }

  /** @param {number} [total] */
  setTotal(total = this.#total) {
    this.#total = total;
    this.count.textContent = compact(total + this.#ahead, this.context.language);
  }

  #tap() {
    this.#float(0);
    if (!calm.matches) this.button.animate({ scale: [1, 1.25, 1] }, 200);
    if (this.#unsent == MAX_TAPS_PER_POST) return;
    if (!this.#unsent++) setTimeout(() => this.#send(), GATHER_MS);
    this.#ahead++;
    this.setTotal();
  }

  async #send() {
    const count = this.#unsent;
    if (!count) return;
    this.#unsent = 0;
    const path = `videos/${this.context.video.id}/hearts`;
    const body = { count, client: this.#client };
    const accepted = await api("POST", path, { body, keepalive: true }).catch(() => ({ count: 0 }));
    this.#ahead = Math.max(this.#unsent, this.#ahead - count + accepted.count);
    this.setTotal();
  }

  /** @param {number} delay Milliseconds. */
  #float(delay) {
    if (calm.matches || document.hidden || this.sky.childElementCount >= MAX_AFLOAT) return;
    const heart = icon(HEART_ICON);
    const sway = () => Math.round((Math.random() - 0.5) * 44);
    const size = 0.9 + Math.random() * 0.6;
    heart.style.setProperty(
      "--hue",
      `${HEART_HUES[Math.floor(Math.random() * HEART_HUES.length)]}`,
    );
    this.sky.append(heart);
    const flight = heart.animate(
      {
        translate: ["0 0", `${sway()}px -90px`, `${sway()}px -180px`, `${sway()}px -260px`],
        rotate: ["0deg", `${sway()}deg`, `${sway()}deg`],
        scale: [0.4, size, size, size],
        opacity: [0.9, 0.9, 0.7, 0],
      },
      { duration: 2000 + Math.random() * 900, delay, easing: "ease-out" },
    );
    flight.onfinish = () => heart.remove();
  }
}
