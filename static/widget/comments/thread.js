/** One page's discussion: its heading, and the screens that the reader moves between. */

import { api, fill, h, remember } from "../core/core.js";
import { richText } from "./text.js";
import { showTime } from "./time.js";
import { Tree } from "./tree.js";

/** @import { Actions } from "./actions/actions.js" */
/** @import { Screen } from "./shapes.js" */

export const SORTS = ["top", "new", "old"];

export class Thread {
  life = new AbortController();
  /** The whole page, then each part of it that the reader went into. @type {Tree[]} */
  trees = [];
  /** Comments known to be gone, which an answer already on its way may still hold. */
  gone = new Set();
  count = 0;
  /** Rises with each request for a view, so that only the latest is shown. */
  turn = 0;
  /** For the editor's preview: an import from there would split this file in two. */
  richText = richText;
  /** Everything beyond reading, which loads after the first paint. @type {Actions | undefined} */
  actions;
  /** @type {Promise<Actions> | undefined} */
  #loading;
  #onpaint = () => {};
  /** @type {Promise<void>} */
  #painted = new Promise((resolve) => (this.#onpaint = resolve));

  /**
   * @param {HTMLElement} host @param {HTMLElement} frame
   * @param {{site: string, page: string, sort: string}} query
   * @param {import("../core/language.js").Translate} t
   * @param {Promise<Screen>} first
   */
  constructor(host, frame, { site, page, sort }, t, first) {
    this.host = host;
    this.frame = frame;
    this.page = page;
    this.t = t;
    this.site = site;
    this.sort = sort;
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
    addEventListener("popstate", () => this.#followHistory(true), { signal });
    this.#start(first);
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

  /**
   * Go into one comment's replies.
   * @param {string} id
   * @param {boolean} [inContext] Show it highlighted, under the comment that it answers.
   */
  open(id, inContext) {
    return this.#withViews((views) => views.enter(this, { id, inContext }));
  }

  /** Return to the whole page, without moving the focus. */
  async goHome() {
    if (this.trees[1]) await this.#withViews((views) => views.reset(this));
  }

  /** @param {import("./tree.js").Step} [step] */
  newTree(step) {
    return new Tree(this, step);
  }

  /** @param {Tree[]} trees @param {HTMLElement | false} [exits] */
  show(trees, exits) {
    this.trees = trees;
    fill(this.notice);
    fill(this.view, exits, this.tree.list, h("p", { class: "nothing muted" }, this.t("nothing")));
    this.shown();
  }

  /** @param {Promise<Screen>} [first] */
  async #start(first) {
    await this.#load(this.sort, first);
    if (!this.tree) return;
    this.#onpaint();
    await this.#followHistory();
    // Painting comes first.
    requestAnimationFrame(() => setTimeout(() => this.act(() => {})));
  }

  /** @param {string} sort */
  async #load(sort, answer = this.fetchPage(sort)) {
    const turn = ++this.turn;
    const { t } = this;
    try {
      const screen = await answer;
      if (turn != this.turn) return;
      await this.goHome();
      this.sort = sort;
      this.frame.classList.toggle("closed", screen.closed);
      if (screen.closed) fill(this.box, h("p", { class: "muted" }, t("closed")));
      this.setCount(screen.count);
      const tree = this.newTree();
      tree.add(screen);
      this.show([tree]);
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

  /** @param {boolean} [moved] */
  async #followHistory(moved) {
    const elsewhere = history.state?.hubbub || location.hash.startsWith("#hubbub-");
    if (!this.tree || !(elsewhere || this.trees[1])) return;
    await this.#withViews((views) => views.follow(this, moved)).catch(() => this.fail("reload"));
  }

  /** @param {(views: typeof import("./views.js")) => unknown} use */
  #withViews(use) {
    return import("./views.js").then(use);
  }
}
