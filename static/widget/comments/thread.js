/** One page's discussion: its heading, and the screens that the reader moves between. */

import { api, fill, h, icon, recall, remember } from "../core/core.js";
import { richText } from "./text.js";
import { showTime } from "./time.js";
import { Tree } from "./tree.js";

/** @import { Actions } from "./actions/actions.js" */
/** @import { Screen } from "./shapes.js" */

const SORTS = ["top", "new", "old"];
/** A comment's id starts with its page's. */
const PAGE_ID_LENGTH = 12;

export class Thread {
  life = new AbortController();
  /** The whole page, then each part of it that the reader went into. @type {Tree[]} */
  trees = [];
  /** Comments known to be gone, which an answer already on its way may still hold. */
  gone = new Set();
  count = 0;
  /** For the editor's preview: an import from there would split this file in two. */
  richText = richText;
  /** Everything beyond reading, which loads after the first paint. @type {Actions | undefined} */
  actions;
  /** @type {Promise<Actions> | undefined} */
  #loading;
  #turn = 0;
  #onpaint = () => {};
  /** @type {Promise<void>} */
  #painted = new Promise((resolve) => (this.#onpaint = resolve));

  /**
   * @param {HTMLElement} host @param {HTMLElement} frame @param {string} page
   * @param {import("../core/language.js").Translate} t
   */
  constructor(host, frame, page, t) {
    this.host = host;
    this.frame = frame;
    this.page = page;
    this.t = t;
    this.site = host.getAttribute("site") ?? "";
    this.sort = [recall("sort"), host.getAttribute("sort"), "top"].find((s) => SORTS.includes(s));
    this.heading = h("h2", { part: "heading", tabindex: -1 }, t("comments"));
    this.sorts = h("div", {
      class: "sorts",
      part: "sorts",
      role: "group",
      "aria-label": t("sort"),
    });
    this.box = h("div", { class: "box", part: "editor" }, this.field(t("write")));
    this.box.addEventListener("focusin", () => this.act((actions) => actions.compose()));
    this.notice = h("p", { class: "error", role: "alert" });
    this.view = h("div", {}, h("slot"));
    const header = h("header", { role: "none", part: "header" }, this.heading, this.sorts);
    fill(frame, header, this.box, this.notice, this.view);

    const { signal } = this.life;
    const clock = setInterval(() => frame.querySelectorAll("time").forEach(showTime), 60000);
    signal.addEventListener("abort", () => clearInterval(clock));
    addEventListener("hashchange", () => this.#followLink(), { signal });
    this.#start();
  }

  get tree() {
    return this.trees[this.trees.length - 1];
  }

  /** @param {string} label */
  field(label) {
    return h("textarea", { dir: "auto", placeholder: label, "aria-label": label, part: "field" });
  }

  /** @param {string} sort @returns {Promise<Screen>} */
  fetchPage(sort) {
    const query = { site: this.site, page: this.page, sort };
    return api("GET", "comments", { query, signal: this.life.signal });
  }

  /** @param {number} count */
  setCount(count) {
    const { site, page } = this;
    this.count = count;
    fill(this.heading, this.t(count ? "count" : "comments", { count }));
    this.frame.classList.toggle("empty", !count);
    const detail = { site, page, count };
    this.host.dispatchEvent(new CustomEvent("hubbub-count", { detail, bubbles: true }));
  }

  /**
   * Do something that needs the actions, once they have loaded.
   * @param {(actions: Actions) => unknown} use
   */
  act(use) {
    this.#loading ??= Promise.all([import("./actions/actions.js"), this.#painted]).then(
      ([module]) => module.default(this),
    );
    return this.#loading.then(use).catch(() => this.fail("reload"));
  }

  /** Say what went wrong, above the comments. @param {string} key */
  fail(key) {
    fill(this.notice, this.t(key));
    this.notice.scrollIntoView({ block: "nearest" });
  }

  /** More of the thread is on screen, which the reader's own or waiting comments may belong in. */
  shown() {
    this.actions?.changes.placeOwn();
    this.view.dispatchEvent(new Event("show"));
  }

  /** Return to an earlier view, at the comment where the reader left it. @param {number} depth */
  leave(depth) {
    const left = this.trees[depth]?.root ?? "";
    this.#show(this.trees.slice(0, depth));
    const origin = this.tree.entries.get(left);
    if (origin) origin.reveal();
    else this.heading.focus();
  }

  /**
   * Go into one comment's replies.
   * @param {string} id
   * @param {boolean} [inContext] Show it highlighted, under the comment that it answers.
   */
  async open(id, inContext) {
    const turn = ++this.#turn;
    /** @type {(id: string) => Promise<Screen>} */
    const load = (id) => api("GET", `comments/${id}/thread`, { query: { sort: this.sort } });
    const screen = await load(id);
    const [first] = screen.comments;
    const above = inContext && first.parent && (await load(first.parent)).comments[0];
    // Anyone can write a link: it must not bring another page's comments into this one.
    if (turn != this.#turn || !this.#holds(first.id)) return;
    const tree = new Tree(this, id);
    if (above) tree.putContext(above);
    tree.add(screen);
    this.#show([...this.trees, tree]);
    tree.entries.get(first.id)?.reveal(inContext);
  }

  async #start() {
    await this.#load(this.sort);
    if (!this.tree) return;
    this.#onpaint();
    await this.#followLink();
    // Painting comes first.
    requestAnimationFrame(() => setTimeout(() => this.act(() => {})));
  }

  /** @param {string} sort */
  async #load(sort) {
    const turn = ++this.#turn;
    const { t } = this;
    try {
      const screen = await this.fetchPage(sort);
      if (turn != this.#turn) return;
      this.sort = sort;
      this.frame.classList.toggle("closed", screen.closed);
      if (screen.closed) fill(this.box, h("p", { class: "muted" }, t("closed")));
      this.setCount(screen.count);
      const tree = new Tree(this);
      tree.add(screen);
      this.#show([tree]);
      this.#showSorts();
    } catch (/** @type {any} */ error) {
      const retry = () => (this.tree ? this.#load(sort) : this.#start());
      const button = h("button", { class: "outline", onclick: retry }, t("retry"));
      fill(this.notice, error.detail || t("failed"), " ", button);
    }
  }

  #showSorts() {
    SORTS.forEach((sort, index) => {
      const onclick = () => {
        remember("sort", sort);
        this.#load(sort);
      };
      const button =
        this.sorts.children[index] ??
        this.sorts.appendChild(h("button", { onclick }, this.t(sort)));
      button.ariaPressed = `${sort == this.sort}`;
    });
  }

  /** @param {Tree[]} trees */
  #show(trees) {
    /** @type {(depth: number, label: string) => HTMLElement} */
    const exit = (depth, label) =>
      h("button", { onclick: () => this.leave(depth) }, icon("m14 6-6 6 6 6"), this.t(label));
    const { length } = (this.trees = trees);
    fill(this.notice);
    fill(
      this.view,
      length > 1 &&
        h("p", { class: "exits" }, length > 2 && exit(length - 1, "back"), exit(1, "all")),
      this.tree.list,
      h("p", { class: "nothing muted" }, this.t("nothing")),
    );
    this.shown();
  }

  /** Whether a comment is on this page. @param {string} id */
  #holds(id) {
    const [known] = this.trees[0]?.entries.keys() ?? [];
    return known?.startsWith(id.slice(0, PAGE_ID_LENGTH));
  }

  async #followLink() {
    const id = /^#hubbub-(\w+)$/.exec(location.hash)?.[1];
    if (!id || !this.tree) return;
    const entry = this.tree.entries.get(id);
    if (entry) return entry.reveal(true);
    await this.open(id, true).catch(async ({ status }) => {
      // A held comment is missing to the public, but its author and the moderators have it.
      await this.act((actions) => actions.ready);
      const held = this.tree.entries.get(id);
      if (held) held.reveal(true);
      else if (this.#holds(id)) this.fail(status == 404 ? "missing" : "failed");
    });
  }
}
