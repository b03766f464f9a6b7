/** What stands above the feed: the title, the state, the viewer count, notices and the pin. */

import { fill, h, icon } from "../core/core.js";
import { PAUSE_ICON, PIN_ICON, PLAY_ICON, VIEWERS_ICON } from "./icons.js";
import { drawComment } from "./line.js";
import { compact } from "./numbers.js";

// Long enough to bridge a lull, so that the notice does not flicker.
const SAMPLE_NOTICE_MS = 3000;

export class Heading {
  /** @type {import("./types").LiveComment?} */
  pinned = null;
  #replaying = false;
  #sampleTimer = 0;

  /**
   * @param {import("./types").Context} context
   * @param {import("./feed.js").Feed} feed
   * @param {(pinned: import("./types").LiveComment) => void} onchoose
   */
  constructor(context, feed, onchoose) {
    const { t } = context;
    this.context = context;
    this.title = h("bdi", { class: "title", part: "title" });
    this.state = h("span");
    this.viewers = h("span", { class: "viewers muted" });
    this.node = h(
      "div",
      { class: "heading", part: "heading" },
      this.state,
      this.title,
      this.viewers,
    );

    this.label = h("strong", {}, t("chat"));
    this.sample = h("span", { class: "sample muted" });
    this.connection = h("div", { class: "connection", role: "status" });
    const toggle = h("button", {
      onclick: () => (feed.paused ? feed.resume() : feed.hold("button", true)),
    });
    const drawToggle = () => {
      toggle.title = toggle.ariaLabel = t(feed.paused ? "resume" : "pause");
      fill(toggle, icon(feed.paused ? PLAY_ICON : PAUSE_ICON));
    };
    feed.addEventListener("pause", drawToggle);
    drawToggle();
    this.pin = h("button", { class: "pinned", part: "pinned", hidden: true });
    this.pin.onclick = () => this.pinned && onchoose(this.pinned);
    const bar = h("div", { class: "bar" }, this.label, this.sample, toggle);
    this.notices = h("div", { class: "notices" }, bar, this.connection, this.pin);
  }

  update() {
    const { t, video, language } = this.context;
    const start = video.state == "scheduled" && video.starts_at && new Date(video.starts_at);
    const state = this.#replaying ? "replay" : video.state;
    this.title.textContent = video.title;
    this.state.className = `state ${state}`;
    this.state.textContent = start
      ? t("starts", {
          time: start.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }),
        })
      : t(state);
    this.viewers.hidden = video.state == "ended";
  }

  setReplaying() {
    this.#replaying = true;
    this.label.textContent = this.context.t("chatReplay");
    this.setPinned(null);
    this.update();
  }

  /** @param {number} count */
  setViewers(count) {
    const { t, language } = this.context;
    const unit = h("span", { class: "unseen" }, t("watching"));
    fill(this.viewers, icon(VIEWERS_ICON), compact(count, language), " ", unit);
  }

  /** @param {{shown: number, of: number}} sample */
  setSample(sample) {
    this.sample.textContent = this.context.t("sample", sample);
    clearTimeout(this.#sampleTimer);
    this.#sampleTimer = setTimeout(() => fill(this.sample), SAMPLE_NOTICE_MS);
  }

  /** @param {import("./stream.js").Connection} status */
  setConnection(status) {
    const text = status == "connected" ? "" : this.context.t(status);
    if (text != this.connection.textContent) this.connection.textContent = text;
  }

  /** @param {import("./types").LiveComment?} comment */
  setPinned(comment) {
    this.pinned = comment;
    this.pin.hidden = !comment;
    if (!comment) return fill(this.pin);
    const [, words] = drawComment(comment, this.context);
    fill(this.pin, icon(PIN_ICON), h("span", { class: "unseen" }, this.context.t("pinned")), words);
  }

  /** @param {Set<string>} ids */
  remove(ids) {
    if (this.pinned && ids.has(this.pinned.id)) this.setPinned(null);
  }
}
