import { api, fill, h } from "../core/core.js";

/** The levels of one screen. */
const LEVELS = 5;

/** A list of sibling comments, which ends in a link to those left out. */
export class Branch {
  level = 0;
  list = h("ol", { class: "replies" });
  /** @type {HTMLElement | undefined} */
  moreRow;
  /** @type {import("./tree.js").Tree} */
  tree = /** @type {any} */ (undefined);
  /**
   * Whose replies these are; none at the top level.
   * @type {import("./shapes.js").Comment | undefined}
   */
  above;

  /** @param {import("./thread.js").Thread} thread */
  constructor(thread) {
    this.thread = thread;
  }

  /** @param {HTMLElement} node @param {boolean} [ahead] */
  insert(node, ahead) {
    const next = ahead ? this.list.querySelector(":scope>:not(.pinned)") : this.moreRow;
    if (next != node) this.list.insertBefore(node, next ?? null);
  }

  /** @param {string?} url */
  setMore(url) {
    const { thread, above } = this;
    this.moreRow?.remove();
    this.moreRow = undefined;
    if (!url) return;
    // Past the last level there is no room to indent, so the replies get a view of their own.
    const apart = above && (this.level >= LEVELS || !this.level);
    const count = Math.max(1, (above?.replies ?? 0) - this.list.children.length);
    const label = !above ? "more" : !apart ? "moreReplies" : this.level ? "continue" : "allReplies";
    const failure = h("span", { class: "error", role: "alert" });
    const onclick = async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      fill(failure);
      try {
        await (apart ? thread.open(above.id) : this.#extend(url));
      } catch {
        fill(failure, thread.t("failed"));
      }
      button.ariaDisabled = null;
    };
    const attributes = { class: !above && "outline", part: "more", onclick };
    const button = h("button", attributes, thread.t(label, { count }));
    this.moreRow = this.list.appendChild(h("li", { class: "more" }, button, failure));
  }

  /** @param {string} url */
  async #extend(url) {
    const first = this.tree.add(await api("GET", url), this);
    this.thread.shown();
    // The button that had the focus is gone.
    const next = first?.article ?? this.list.lastElementChild?.querySelector("article,button");
    /** @type {HTMLElement | undefined} */ (next)?.focus({ preventScroll: true });
  }
}
