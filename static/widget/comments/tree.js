/** The comments of one view, each once, under their parents. */

import { Branch } from "./branch.js";
import { Entry } from "./entry.js";

/** @import { Comment, Screen } from "./shapes.js" */

/** @typedef {{id: string, inContext?: boolean}} Step A move into one comment's replies. */

export class Tree extends Branch {
  /** @type {Map<string, Entry>} */
  entries = new Map();

  /**
   * @param {import("./thread.js").Thread} thread
   * @param {Step} [step] What led to this view; none for the whole page.
   */
  constructor(thread, step) {
    super(thread);
    this.step = step;
    this.tree = this;
    this.list.className = "roots";
  }

  /**
   * Show a screen, and return its first entry that is new to the reader.
   * @param {Screen} screen @param {Branch} [branch] The list that the screen continues.
   */
  add(screen, branch = this) {
    let first;
    for (const comment of screen.comments) {
      if (comment.author && this.thread.gone.has(comment.id)) continue;
      const known = this.entries.has(comment.id);
      const entry = this.put(comment);
      if (!known) first ??= entry;
    }
    // Last, because each link counts the replies that are still to come.
    for (const { id, more } of screen.comments) this.entries.get(id)?.setMore(more);
    branch.setMore(screen.more);
    return first;
  }

  /**
   * Show a comment, unless it is shown already. Without its parent it waits at the top level.
   * @param {Comment} comment @param {boolean} [ahead] Before its siblings, but after pinned ones.
   */
  put(comment, ahead) {
    const parent = this.entries.get(comment.parent ?? "");
    let entry = this.entries.get(comment.id);
    if (entry && entry.parent == parent) return entry;
    entry ??= new Entry(this, comment);
    this.entries.set(comment.id, entry);
    entry.parent = parent;
    entry.level = (parent ?? this).level + 1;
    entry.paint();
    (parent ?? this).insert(entry.node, ahead);
    return entry;
  }
}
