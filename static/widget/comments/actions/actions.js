/**
 * Taking part: all that depends on who the reader is, or that changes a thread once it is shown.
 */

import { adopt, fill, h, recall, remember, translator } from "../../core/core.js";
import { explainer, forms, joinSession } from "../../core/reader.js";
import actionsSheet from "./actions.css" with { type: "css" };
import { Changes } from "./changes.js";
import { watch } from "./updates.js";

/** @import { Entry } from "../entry.js" */
/** @import { Mine } from "../shapes.js" */
/** @import { Thread } from "../thread.js" */
/** @typedef {{text: string, key: string}} Draft `key` makes sending it twice harmless. */

/** @param {Thread} thread */
export default async function start(thread) {
  const { host } = thread;
  const speaking = translator(host, "comments/actions");
  return new Actions(thread, ...(await Promise.all([speaking, explainer(host)])));
}

export class Actions {
  /** The reader's votes, by comment. @type {Record<string, number>} */
  votes = {};
  editWindowSeconds = 0;
  /** @type {string | undefined} */
  #token;
  #fetching = Promise.resolve();

  /**
   * @param {Thread} thread
   * @param {Awaited<ReturnType<typeof translator>>} t
   * @param {(error: unknown) => Promise<string>} explain
   */
  constructor(thread, t, explain) {
    const { signal } = thread.life;
    this.thread = thread;
    this.t = t;
    this.explain = explain;
    this.root = /** @type {ShadowRoot} */ (thread.host.shadowRoot);
    this.changes = new Changes(thread);
    this.session = joinSession(thread.site, thread.host, signal);
    this.status = thread.frame.appendChild(h("p", { class: "unseen", role: "status" }));
    adopt(this.root, forms, actionsSheet);
    thread.actions = this;

    this.session.addEventListener("change", () => (this.ready = this.#loadMine()), { signal });
    /** Settles when the reader's own comments are in place. */
    this.ready = this.#loadMine();
    if (this.draft("")) this.compose();
    this.#decorateAll();
    watch(this);
  }

  /** Tell a screen reader. @param {string} text */
  announce(text) {
    fill(this.status, text);
  }

  /** Say something under a comment. @param {Entry} entry @param {string} text */
  note(entry, text, kind = "muted") {
    entry.slot.querySelector(":scope>p")?.remove();
    if (text) entry.slot.prepend(h("p", { class: kind, role: "alert" }, text));
  }

  /** Say under a comment why something failed. @param {Entry} entry @param {unknown} error */
  async refuse(entry, error) {
    this.note(entry, await this.explain(error), "error");
  }

  /**
   * Read a draft or, given one or null, save or forget it.
   * @param {string} name "" for the main box, "ID" for a reply, "edit:ID" for an edit.
   * @param {Draft?} [draft]
   * @returns {Draft?}
   */
  draft(name, draft) {
    const key = `draft:${this.thread.site}:${name || this.thread.page}`;
    if (draft !== undefined) remember(key, draft);
    return recall(key);
  }

  /** @param {Entry} entry */
  wrote({ comment }) {
    return !!this.session.user && comment.author?.id == this.session.user.id;
  }

  /**
   * Add what depends on the reader to a comment that has just been painted.
   * @param {Entry} entry
   */
  decorate(entry) {
    const { id, state } = entry.comment;
    entry.arrows.forEach((arrow, down) => {
      arrow.ariaPressed = `${this.votes[id] == (down ? -1 : 1)}`;
      arrow.disabled = this.wrote(entry);
    });
    entry.footer.querySelector(".approve")?.remove();
    if (state == "held" && this.session.moderates) {
      // The second click of a double click could approve a text that the first brought up.
      const onclick = (/** @type {MouseEvent} */ { detail }) =>
        detail < 2 && this.#withMenu((menu) => menu.moderate("approve")(this, entry));
      const approve = h("button", { class: "approve", onclick }, this.t("approve"));
      entry.footer.lastElementChild?.before(approve);
    }
    if (state == "visible" && this.draft(id) && !entry.slot.firstChild) {
      this.#withEditor((editor) => editor.reply(this, entry));
    }
  }

  compose() {
    return this.#withEditor((editor) => editor.compose(this));
  }

  /** @param {Entry} entry */
  reply(entry) {
    return this.#withEditor((editor) => editor.reply(this, entry).focus());
  }

  /** @param {Entry} entry */
  edit(entry) {
    return this.#withEditor((editor) => editor.edit(this, entry));
  }

  /** @param {Entry} entry @param {HTMLElement} button */
  others(entry, button) {
    return this.#withMenu((menu) => menu.toggleMenu(this, entry, button));
  }

  /** @param {Entry} entry */
  up(entry) {
    return this.vote(entry, 1);
  }

  /** @param {Entry} entry */
  down(entry) {
    return this.vote(entry, -1);
  }

  /** Cast a vote, or take it back. @param {Entry} entry @param {number} direction */
  async vote(entry, direction) {
    const [{ vote }] = await Promise.all([import("./votes.js"), this.session.ready]);
    await this.ready;
    if (this.session.user) vote(this, entry, direction);
    else await this.#withMenu((menu) => menu.signInToVote(this, entry, direction));
  }

  /** @returns {Promise<Mine>} */
  readMine() {
    const { site, page } = this.thread;
    return this.session.call("GET", "comments/mine", { query: { site, page } });
  }

  async #loadMine() {
    await this.session.ready;
    if (this.session.token != this.#token) this.#fetching = this.#fetchMine();
    await this.#fetching;
  }

  async #fetchMine() {
    const token = (this.#token = this.session.token);
    this.votes = {};
    this.changes.forgetOwn();
    /** Without it the thread still reads well. @type {Mine | undefined} */
    const mine = token && (await this.readMine().catch(() => {}));
    if (token != this.#token) return;
    if (mine) {
      this.votes = mine.votes;
      this.editWindowSeconds = mine.edit_window_seconds;
      this.changes.learnOwn(mine.comments);
    }
    this.#decorateAll();
  }

  #decorateAll() {
    for (const tree of this.thread.trees) tree.entries.forEach((entry) => this.decorate(entry));
  }

  /** @param {(editor: typeof import("./writing.js")) => unknown} use */
  #withEditor(use) {
    return this.thread.act(() => import("./writing.js").then(use));
  }

  /** @param {(menu: typeof import("../menu/menu.js")) => unknown} use */
  #withMenu(use) {
    const parts = Promise.all([import("../menu/menu.js"), this.t.learn("comments/menu")]);
    return this.thread.act(() => parts.then(([menu]) => use(menu)));
  }
}
