/** A moderator's acts. Each names the revision that they saw, and fails if that has changed. */

import { api, ApiError, h } from "../../core/core.js";
import { ask, reasonField } from "./question.js";

/** @import { Actions } from "../actions/actions.js" */
/** @import { Entry } from "../entry.js" */
/** @import { Comment } from "../shapes.js" */
/**
 * `seen` is a copy of the comment as it was when the moderator chose the act.
 * @typedef {(actions: Actions, entry: Entry, seen: Comment) => unknown} ModeratorAct
 */

/** The lengths of ban on offer, in minutes; 0 is for good. */
const BANS = { banHour: 60, banDay: 1440, banWeek: 10080, banForGood: 0 };

/** A second act on one of these would conflict with the first. @type {WeakSet<Entry>} */
const acting = new WeakSet();

/** @type {ModeratorAct} */
export function approve(actions, entry, seen) {
  return sendAtOnce(actions, entry, seen, "approve", () => {
    actions.changes.accept({ ...seen, state: "visible", revision: seen.revision + 1 });
    actions.announce(actions.t("approved"));
  });
}

/** @type {ModeratorAct} */
export function togglePin(actions, entry, seen) {
  const pinned = !seen.pinned;
  return sendAtOnce(actions, entry, seen, pinned ? "pin" : "unpin", () => {
    actions.changes.update({ ...entry.comment, pinned });
    entry.node.remove();
    (entry.parent ?? entry.tree).insert(entry.node, true);
    entry.reveal();
  });
}

/** @type {ModeratorAct} */
export function markSpam(actions, entry, seen) {
  return sendAtOnce(actions, entry, seen, "spam", () => showRemoved(actions, entry));
}

/** @type {ModeratorAct} */
export function remove(actions, entry, seen) {
  const reason = reasonField(actions.t("reason"));
  actions.changes.kept.add(seen.id);
  return ask(actions, entry, "remove", [reason], async () => {
    try {
      await send(actions, entry, seen, "remove", { reason: reason.value });
      showRemoved(actions, entry);
    } catch (error) {
      if (entry.comment.author || !isConflict(error)) throw error;
      await actions.refuse(entry, error); // Nothing is left to remove, so the question closes.
    }
  });
}

/** @type {ModeratorAct} */
export function ban(actions, entry, seen) {
  const { t, thread, changes } = actions;
  const { author } = seen;
  const lengths = Object.entries(BANS).map(([key, value]) => h("option", { value }, t(key)));
  const length = h("select", { "aria-label": t("banLength") }, ...lengths);
  const reason = reasonField(t("reason"));
  const one = h("input", { type: "checkbox" });
  const all = h("input", { type: "checkbox" });
  all.onchange = () => (one.checked = one.disabled = all.checked);
  const fields = [
    length,
    reason,
    h("label", {}, one, t("removeThis")),
    h("label", {}, all, t("removeAll")),
    h("p", { class: "muted" }, t("banEffect")),
  ];
  changes.kept.add(seen.id);
  return ask(actions, entry, "ban", fields, async () => {
    const body = {
      minutes: +length.value || null,
      reason: reason.value,
      remove_comment: one.checked,
      remove_all: all.checked,
    };
    await send(actions, entry, seen, "ban", body);
    const banned = t("banned", { name: author?.name ?? "" });
    if (!body.remove_comment) return actions.note(entry, banned);
    for (const each of thread.trees.flatMap((tree) => [...tree.entries.values()]).reverse()) {
      const isSwept = body.remove_all && each.comment.author?.id == author?.id;
      if (isSwept || each == entry) changes.hide(each, "removed");
    }
    actions.announce(banned);
  });
}

/** @param {Actions} actions @param {Entry} entry */
function showRemoved(actions, entry) {
  actions.changes.hide(entry, "removed");
  actions.announce(actions.t("removed"));
}

/**
 * An act that needs no question. A refusal shows under the comment.
 * @param {Actions} actions @param {Entry} entry @param {Comment} seen
 * @param {string} verb @param {() => void} then
 */
async function sendAtOnce(actions, entry, seen, verb, then) {
  if (acting.has(entry)) return;
  acting.add(entry);
  actions.note(entry, "");
  await send(actions, entry, seen, verb).then(then, (error) => actions.refuse(entry, error));
  acting.delete(entry);
}

/**
 * On a conflict, this shows the comment as it now is and moves `seen` on to that, before it throws.
 * @param {Actions} actions @param {Entry} entry @param {Comment} seen
 * @param {string} verb @param {object} [terms]
 */
async function send(actions, entry, seen, verb, terms) {
  const { changes, session } = actions;
  const body = { ...terms, seen: seen.revision };
  changes.kept.add(seen.id);
  try {
    await session.call("POST", `comments/${seen.id}/${verb}`, { body });
    changes.kept.delete(seen.id);
  } catch (error) {
    if (!isConflict(error)) throw error;
    const { state, revision } = error.values;
    if (state == "visible" || state == "held") {
      // If it cannot be read, the old revision stays, and with it the refusal.
      const comment = await reread(actions, seen.id, state).catch(() => undefined);
      if (comment?.author) changes.accept(comment);
      seen.revision = entry.comment.revision;
    } else {
      changes.hide(entry, state == "deleted" ? "deleted" : "removed");
      seen.revision = revision;
    }
    throw error;
  }
}

/**
 * @param {Actions} actions @param {string} id @param {"visible" | "held"} state
 * @returns {Promise<Comment | undefined>}
 */
async function reread(actions, id, state) {
  /** @type {{comments: Comment[]}} */
  const { comments } = await (state == "held"
    ? actions.readMine()
    : api("GET", `comments/${id}/thread`));
  return comments.find((comment) => comment.id == id);
}

/** @param {unknown} error @returns {error is ApiError} */
function isConflict(error) {
  return error instanceof ApiError && error.code == "changed";
}
