/**
 * Applies a change to every view of a thread, whether the reader made it or the server told of it.
 */

/** @import { Entry } from "../entry.js" */
/** @import { Comment } from "../shapes.js" */

export class Changes {
  /**
   * What a public screen may lack: the reader's recent comments, and the held ones they may see.
   * @type {Map<string, Comment>}
   */
  own = new Map();
  /** The ids of all that have been in `own`, which an undo may put on hold again. */
  everOwn = new Set();
  /** The ids of those that a moderator is acting on. Each leaves a tombstone, to say why it went. */
  kept = new Set();

  /** @param {import("../thread.js").Thread} thread */
  constructor(thread) {
    this.thread = thread;
  }

  /** A comment's entry in each view that has it. @param {string} id */
  find(id) {
    return this.thread.trees.flatMap((tree) => tree.entries.get(id) ?? []);
  }

  /** Show a comment's new text or state, wherever it is. @param {Comment} comment */
  update(comment) {
    const { id, state, author, html, edited, pinned, revision } = comment;
    if (this.find(id)[0]?.comment.revision > revision) return;
    if (!author) this.#forget(id);
    else if (this.own.has(id)) this.own.set(id, comment);
    for (const entry of this.find(id)) {
      const shown = entry.comment;
      shown.revision = revision;
      if (shown.state == state && shown.html == html && shown.pinned == pinned) continue;
      if (shown.state != state) this.thread.actions?.note(entry, "");
      Object.assign(shown, { state, author, html, edited, pinned });
      entry.paint();
    }
  }

  /** Take a comment out, with the tombstones that only it kept in place. @param {string} id */
  drop(id) {
    this.#forget(id);
    for (const entry of this.find(id)) {
      const { parent, tree, comment } = entry;
      if (this.kept.has(id)) return comment.author && this.#bury(comment, "removed");
      if (entry.node.matches(":focus-within")) (parent?.article ?? this.thread.heading).focus();
      entry.node.remove();
      for (const [key, each] of tree.entries) {
        if (entry.node.contains(each.node)) tree.entries.delete(key);
      }
      if (parent && !parent.comment.author && !parent.list.firstChild) this.drop(parent.comment.id);
    }
  }

  /** The reader has posted, edited or approved this. @param {Comment} comment */
  accept(comment) {
    this.#count(comment.id, comment.state);
    this.learnOwn([comment]);
  }

  /**
   * The reader has deleted or removed this.
   * @param {Entry} entry @param {Comment["state"]} state
   */
  hide({ comment, list }, state) {
    this.#count(comment.id, state);
    if (list.firstChild || this.kept.has(comment.id)) this.#bury(comment, state);
    else this.drop(comment.id);
  }

  /** @param {Comment[]} comments */
  learnOwn(comments) {
    for (const comment of comments) {
      this.own.set(comment.id, comment);
      this.everOwn.add(comment.id);
      this.thread.gone.delete(comment.id);
    }
    this.placeOwn();
  }

  forgetOwn() {
    this.kept.clear();
    for (const { id, state } of this.own.values()) {
      const [entry] = this.find(id);
      if (entry && state == "held") this.hide(entry, "removed");
      this.thread.gone.delete(id);
    }
    this.own.clear();
  }

  /** Add the reader's own comments to what the views have loaded so far. */
  placeOwn() {
    const { thread } = this;
    for (const comment of this.own.values()) {
      for (const tree of thread.trees) {
        if (!tree.step || tree.entries.has(comment.parent ?? "")) tree.put(comment, true);
      }
      this.update(comment);
    }
    // A cached screen can be a few seconds older than the reader's comment.
    const visible = thread.trees[0].list.querySelectorAll("article.visible").length;
    if (visible > thread.count && !thread.trees[0].moreRow) thread.setCount(visible);
  }

  /**
   * Keep the count right until the server's own arrives.
   * @param {string} id @param {string} state
   */
  #count(id, state) {
    const before = this.find(id)[0]?.comment.state;
    this.thread.setCount(this.thread.count + +(state == "visible") - +(before == "visible"));
  }

  /** @param {Comment} comment @param {Comment["state"]} state */
  #bury(comment, state) {
    this.update({ ...comment, state, author: null, html: "", pinned: false });
  }

  /** @param {string} id */
  #forget(id) {
    this.own.delete(id);
    this.thread.gone.add(id);
  }
}
