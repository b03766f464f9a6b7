/** The list of comments: paced, bounded, and still while the viewer is reading or aiming. */

import { fill, h, icon } from "../core/core.js";
import { DOWN_ICON, MORE_ICON } from "./icons.js";
import { drawComment, mentions } from "./line.js";
import { Pacer } from "./pacer.js";

/** @typedef {import("./types").LiveComment} LiveComment */

const MAX_ROWS = 150;
// A comment may have waited a second for its batch, and must be on screen within two.
const BATCH_SPREAD_MS = 800;
const SLIDE_MS = 240;
const SCROLL_SLACK_PX = 20;

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Feed extends EventTarget {
  /** What is drawn, by id. @type {Map<string, HTMLElement>} */
  #rows = new Map();
  /** What came during a pause. @type {Map<string, LiveComment>} */
  #waiting = new Map();
  #missed = 0;
  /** Each reason to stand still. @type {Set<string>} */
  #holds = new Set();
  /** @type {Pacer<LiveComment>} */
  #pacer = new Pacer((comments) => this.#arrive(comments));

  /**
   * Fires "pause" whenever `paused` may have changed.
   * @param {import("./types").Context} context
   * @param {{onshow(comment: LiveComment): void, onchoose(comment: LiveComment): void}} listeners
   */
  constructor(context, listeners) {
    super();
    this.context = context;
    this.listeners = listeners;
    const { t, session, signal } = context;
    this.list = h("ol", { class: "lines", part: "comments" });
    this.hint = h("p", { class: "empty" }, t("empty"));
    // The scroller is laid out in reverse, so it rests at its end and scrollTop is 0 there.
    /** @type {HTMLElement} */
    this.scroller = h(
      "div",
      {
        class: "scroller",
        role: "group",
        tabindex: 0,
        "aria-label": t("comments"),
        onscroll: () => this.hold("scroll", this.scroller.scrollTop < -SCROLL_SLACK_PX),
        onkeydown: (event) => this.#step(event),
        onfocusout: ({ relatedTarget }) =>
          this.list.contains(relatedTarget) || this.hold("keys", false),
        // A moderator has to hit one row among ten a second.
        onpointermove: ({ pointerType }) =>
          pointerType == "mouse" && this.hold("aim", session.moderates),
        onpointerleave: () => this.hold("aim", false),
      },
      h("div", { class: "window" }, this.list, this.hint),
    );
    this.pill = h("button", { class: "primary pill", hidden: true, onclick: () => this.resume() });
    this.node = h("div", { class: "feed", part: "feed" }, this.scroller, this.pill);
    signal.addEventListener("abort", () => this.clear());
  }

  get paused() {
    return this.#holds.has("button") || this.#holds.has("scroll");
  }

  /** Let new comments flow in. @param {LiveComment[]} comments @param {number} [spread] */
  push(comments, spread = BATCH_SPREAD_MS) {
    this.#pacer.push(comments, spread);
  }

  /**
   * Show past comments at once, and unannounced. If they do not join on to the list, it starts
   * afresh: after so long away, some of its rows may have been removed without its hearing.
   * @param {LiveComment[]} comments
   */
  catchUp(comments) {
    this.#pacer.flush();
    const join = comments.findLastIndex(({ id }) => this.#rows.has(id) || this.#waiting.has(id));
    if (comments.length && join < 0) this.clear();
    this.restore(comments.slice(0, join + 1));
    this.#arrive(comments.slice(join + 1), true);
  }

  /**
   * Put comments back in their places, at once and not as new. Ids sort by time.
   * @param {LiveComment[]} comments
   */
  restore(comments) {
    if (!comments.length) return;
    this.#pacer.flush();
    for (const comment of comments) {
      const { id } = comment;
      const [firstWaiting] = this.#waiting.keys();
      const next = this.list.children[this.#placeOf(id)];
      if (this.#rows.has(id)) this.#refresh(comment);
      else if (this.#waiting.has(id)) this.#waiting.set(id, comment);
      else if (!next && firstWaiting < id) this.#waitInPlace(comment);
      else this.#rows.set(id, this.list.insertBefore(this.#row(comment), next ?? null));
    }
    this.#trim();
  }

  /** Show the viewer's own comment ahead of all that waits. @param {LiveComment} comment */
  addOwn(comment) {
    this.resume();
    this.#draw([comment]);
  }

  /** Redraw a row in its place, under what may be a new id. @param {string} id @param {LiveComment} comment */
  replace(id, comment) {
    const old = this.#rows.get(id);
    if (!old) return;
    if (id != comment.id && this.#rows.has(comment.id)) return this.remove(new Set([id]));
    const row = this.#row(comment);
    old.replaceWith(row);
    if (id != comment.id) this.#rows.delete(id);
    this.#rows.set(comment.id, row);
  }

  /** @param {Set<string>} ids */
  remove(ids) {
    this.#pacer.drop(({ id }) => ids.has(id));
    for (const id of ids) {
      if (this.#rows.get(id)?.matches(":focus-within")) this.focus();
      this.#rows.get(id)?.remove();
      this.#rows.delete(id);
      const wasCounted = !this.#waiting.get(id)?.restored;
      if (this.#waiting.delete(id) && wasCounted) this.#missed--;
    }
    this.#offer();
  }

  clear() {
    this.#pacer.drop(() => true);
    this.remove(new Set([...this.#rows.keys(), ...this.#waiting.keys()]));
    this.resume();
  }

  /** Give or withdraw a reason to stand still. @param {string} reason @param {boolean} applies */
  hold(reason, applies) {
    if (applies == this.#holds.has(reason)) return;
    if (applies) this.#holds.add(reason);
    else this.#holds.delete(reason);
    this.#flow();
  }

  resume() {
    if (this.pill.matches(":focus")) this.focus();
    this.#holds.clear();
    this.scroller.scrollTop = 0;
    this.#flow();
  }

  focus() {
    this.scroller.focus({ preventScroll: true });
  }

  #flow() {
    if (!this.#holds.size) {
      this.#draw([...this.#waiting.values()]);
      this.#waiting.clear();
      this.#missed = 0;
    }
    this.#offer();
    this.dispatchEvent(new Event("pause"));
  }

  /** @param {LiveComment[]} comments @param {boolean} [old] */
  #arrive(comments, old) {
    const fresh = [];
    for (const comment of comments) {
      const row = this.#rows.get(comment.id);
      if (row?.matches(".held")) this.replace(comment.id, comment);
      else if (!row && !this.#waiting.has(comment.id)) fresh.push(comment);
    }
    if (this.#holds.size) return this.#keep(fresh);
    this.#draw(fresh, !old);
    if (!old) for (const comment of fresh) this.listeners.onshow(comment);
  }

  /** The index of the first row that is later than an id, or -1. @param {string} id */
  #placeOf(id) {
    return [...this.list.children].findIndex(
      (row) => row.dataset.id > id && !row.matches(".sending"),
    );
  }

  /** Redraw a row only if it has changed, since it may have the focus. @param {LiveComment} comment */
  #refresh(comment) {
    const row = this.#rows.get(comment.id);
    if (row?.dataset.revision != (comment.revision ?? 0)) this.replace(comment.id, comment);
  }

  /** Its place is among those that came during the pause, but it is not counted. @param {LiveComment} comment */
  #waitInPlace(comment) {
    const waiting = [...this.#waiting, [comment.id, { ...comment, restored: true }]];
    this.#waiting = new Map(waiting.sort(([one], [other]) => (one < other ? -1 : 1)));
  }

  #trim() {
    for (const row of [...this.list.children].slice(0, -MAX_ROWS)) {
      row.remove();
      this.#rows.delete(row.dataset.id);
    }
  }

  /** @param {LiveComment[]} comments */
  #keep(comments) {
    for (const comment of comments) this.#waiting.set(comment.id, comment);
    for (const id of [...this.#waiting.keys()].slice(0, -MAX_ROWS)) this.#waiting.delete(id);
    this.#missed += comments.length;
    this.#offer();
  }

  #offer() {
    const { t } = this.context;
    const count = this.#missed;
    this.pill.hidden = !count && !this.paused;
    if (!this.pill.hidden)
      fill(this.pill, icon(DOWN_ICON), count ? t("new", { count }) : t("resume"));
  }

  /** @param {LiveComment[]} comments @param {boolean} [slide] */
  #draw(comments, slide) {
    const rows = comments.map((comment) => {
      const row = this.#row(comment);
      this.#rows.set(comment.id, row);
      return row;
    });
    this.list.append(...rows);
    this.#trim();
    if (!slide || !rows.length || calm.matches || document.hidden) return;
    // Slides that overlap add up, so a steady stream moves at a steady speed.
    const height = rows.reduce((sum, row) => sum + row.offsetHeight, 0);
    this.list.animate(
      { transform: [`translateY(${height}px)`, "translateY(0)"] },
      { duration: SLIDE_MS, easing: "ease-out", composite: "add" },
    );
  }

  /** @param {LiveComment} comment */
  #row(comment) {
    const { t, session } = this.context;
    const named = session.user && mentions(comment.text, session.user.name);
    const marked = comment.role || comment.user_id == session.user?.id;
    const kinds = ["line", comment.status, marked && "marked", named && "named"];
    const label = t("options", { name: comment.user });
    const choose = () => {
      if (comment.status || getSelection()?.toString()) return;
      this.listeners.onchoose(comment);
    };
    return h(
      "li",
      {
        class: kinds.filter(Boolean).join(" "),
        part: "comment",
        "data-id": comment.id,
        "data-revision": comment.revision ?? 0,
        onclick: choose,
      },
      ...drawComment(comment, this.context),
      h("button", { class: "more", tabindex: -1, "aria-label": label }, icon(MORE_ICON)),
    );
  }

  /** The feed is one stop for Tab, and the arrow keys walk its rows. @param {KeyboardEvent} event */
  #step(event) {
    const buttons = [...this.list.querySelectorAll("button")];
    const place = buttons.findIndex((button) => button == event.target);
    const move = { ArrowUp: -1, ArrowDown: 1, Escape: Infinity }[event.key];
    if (!move) return;
    event.preventDefault();
    const next = buttons[Math.max(0, (place < 0 ? buttons.length : place) + move)];
    if (next) {
      this.hold("keys", true);
      next.focus();
    } else {
      this.focus();
      this.resume();
    }
  }
}
