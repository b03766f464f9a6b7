/** One comment on screen. */

import { avatar, fill, h, icon } from "../core/core.js";
import { Branch } from "./branch.js";
import { richText } from "./text.js";
import { showTime } from "./time.js";

/** @import { Comment } from "./shapes.js" */

export class Entry extends Branch {
  /** @type {Entry | undefined} */
  parent;
  article = h("article", { part: "comment", tabindex: -1 });
  /** Where a reply box or a question opens. It outlasts repaints. */
  slot = h("div", { class: "slot" });
  node = h("li", {}, this.article, this.list);
  score = h("span", { class: "score" });
  footer = h("div", { class: "tools", part: "actions" });
  /** The up and the down button. @type {HTMLButtonElement[]} */
  arrows = [];
  #body = h("div");
  #fold = h("button", { class: "fold", onclick: () => this.fold(!this.#folded) });
  /** What stands in for the replies while they are folded away. @type {HTMLElement | undefined} */
  #folded;

  /** @param {import("./tree.js").Tree} tree @param {Comment} comment */
  constructor(tree, comment) {
    super(tree.thread);
    this.tree = tree;
    this.comment = this.above = { ...comment };
    fill(this.article, this.#body, this.slot);
    this.fold(false);
  }

  get permalink() {
    return `${location.href.split("#")[0]}#hubbub-${this.comment.id}`;
  }

  paint() {
    const { thread, comment, article } = this;
    const { t } = thread;
    const { id, author, state, pinned } = comment;
    const focused = this.#body.matches(":focus-within");
    const time = h("time", { datetime: comment.created, lang: thread.frame.lang });
    showTime(time);
    const badge = (/** @type {string} */ key, kind = "badge") =>
      t(key) && h("span", { class: kind, part: "badge" }, t(key));
    const byline = author
      ? [
          avatar(author.name, author.id),
          h("bdi", { part: "author" }, author.name),
          badge(author.badge, author.badge == "guest" ? "muted" : "badge"),
          h("a", { class: "muted", href: this.permalink }, time),
          comment.edited && badge("edited", "muted"),
          pinned && badge("pinned"),
          state == "held" && badge("held"),
        ]
      : [h("span", { class: "avatar" }), h("i", { class: "muted" }, t(state))];
    const showParent = () =>
      thread
        .open(state == "held" ? `${comment.parent}` : id, true)
        .catch(() => thread.fail("failed"));

    this.#paintTools();
    fill(
      this.#body,
      h("div", { class: "byline", part: "byline" }, ...byline),
      !!comment.parent &&
        !this.parent &&
        h("button", { class: "context", onclick: showParent }, t("parent")),
      author && richText(comment.html),
      this.footer,
    );
    article.ariaLabel = author?.name ?? t(state);
    article.className = state;
    this.node.classList.toggle("pinned", pinned);
    thread.actions?.decorate(this);
    if (focused) article.focus({ preventScroll: true });
  }

  paintScore() {
    fill(this.score, this.comment.score.toLocaleString(this.thread.frame.lang));
  }

  /** Hide or show the replies. @param {boolean} folded */
  fold(folded) {
    const { t } = this.thread;
    const button = this.#fold;
    this.list.hidden = folded;
    button.ariaExpanded = `${!folded}`;
    button.ariaLabel = button.title = t(folded ? "expand" : "collapse");
    fill(button, icon(folded ? "M7 12h10M12 7v10" : "M7 12h10"));
    this.#folded?.remove();
    this.#folded = undefined;
    if (!folded) return;
    const count = Math.max(this.list.querySelectorAll("article").length, this.comment.replies);
    const onclick = () => {
      this.fold(false);
      button.focus();
    };
    const row = h("li", { class: "more" }, h("button", { onclick }, t("replies", { count })));
    this.#folded = this.node.appendChild(h("ol", { class: "replies" }, row));
  }

  /**
   * Bring the comment into view, and the focus to it.
   * @param {boolean} [highlight] @param {ScrollLogicalPosition} [block]
   */
  reveal(highlight, block = "center") {
    for (let entry = this.parent; entry; entry = entry.parent) entry.fold(false);
    if (highlight) {
      this.thread.frame.querySelector("[aria-current]")?.removeAttribute("aria-current");
      this.article.ariaCurrent = "true";
    }
    this.article.scrollIntoView({ block });
    this.article.focus({ preventScroll: true });
  }

  #paintTools() {
    const { thread } = this;
    const { state, author } = this.comment;
    /** @type {(name: "up" | "down" | "reply" | "others", outline?: string) => HTMLButtonElement} */
    const tool = (name, outline) => {
      const label = thread.t(name);
      const onclick = () => thread.act((actions) => actions[name](this, button));
      const title = outline && label;
      const attributes = { class: name, "aria-label": title, title, onclick };
      /** @type {HTMLButtonElement} */
      const button = h("button", attributes, outline ? icon(outline) : label);
      return button;
    };
    const arrow = "M12 5l-7 8h4v6h6v-6h4z";
    const [up, down] = (this.arrows = [tool("up", arrow), tool("down", arrow)]);
    const others = tool("others", "M5 12h0M12 12h0M19 12h0");
    others.ariaExpanded = "false";
    this.paintScore();
    const open = state == "visible" ? [up, this.score, down, tool("reply")] : [];
    fill(this.footer, this.#fold, ...open, author && others);
  }
}
