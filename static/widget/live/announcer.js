/** Speaks the feed to a screen reader at a pace that can be followed. Counters are never spoken. */

import { h } from "../core/core.js";
import { mentions } from "./line.js";

const ANNOUNCE_EVERY_MS = 5000;

export class Announcer {
  /** @type {import("./types").LiveComment | undefined} */
  #next;
  #others = 0;
  #resting = false;
  node = h("div", { class: "unseen announcer", "aria-live": "polite", "aria-atomic": "true" });

  /** @param {import("./types").Context} context */
  constructor(context) {
    this.context = context;
  }

  /** Of the comments since it last spoke, it reads the one that matters most. @param {import("./types").LiveComment} comment */
  offer(comment) {
    if (this.#next) this.#others++;
    if (!this.#next || this.#weigh(comment) >= this.#weigh(this.#next)) this.#next = comment;
    if (!this.#resting) this.#speak();
  }

  /** @param {Set<string>} ids */
  remove(ids) {
    if (this.#next && ids.has(this.#next.id)) this.#next = undefined;
    if (ids.has(this.node.dataset.id ?? "")) this.node.textContent = "";
  }

  /** @param {import("./types").LiveComment} comment */
  #weigh({ text, role, friend }) {
    const { user } = this.context.session;
    return user && mentions(text, user.name) ? 3 : role ? 2 : friend ? 1 : 0;
  }

  #speak() {
    const [comment, count] = [this.#next, this.#others];
    this.#next = undefined;
    this.#others = 0;
    this.#resting = !!comment;
    if (!comment) return;
    const more = count ? ` ${this.context.t("others", { count })}` : "";
    this.node.dataset.id = comment.id;
    this.node.textContent = `${comment.user}: ${comment.text}${more}`;
    setTimeout(() => this.#speak(), ANNOUNCE_EVERY_MS);
  }
}
