/** The three uses of the editor: a comment, a reply and an edit. */

import { h, pageUrl } from "../../core/core.js";
import { editor } from "./editor.js";

/** @import { Entry } from "../entry.js" */
/** @import { Actions } from "./actions.js" */

/** Grow the thread's own box into an editor. @param {Actions} actions */
export function compose(actions) {
  const { box } = actions.thread;
  const field = box.querySelector("textarea");
  if (!field || box.matches(".open")) return;
  editor(actions, box, field, { name: "", label: "post", send: poster(actions) });
}

/**
 * Open a reply box under a comment, and return its field.
 * @param {Actions} actions @param {Entry} entry
 */
export function reply(actions, entry) {
  const { id, author } = entry.comment;
  /** @type {HTMLTextAreaElement?} */
  const open = entry.slot.querySelector(".replying textarea");
  if (open) return open;
  const field = actions.thread.field(actions.t("replyTo", { name: author?.name ?? "" }));
  const box = h("div", { class: "box replying", part: "editor" }, field);
  const onclose = () => entry.article.focus({ preventScroll: true });
  entry.slot.append(box);
  editor(actions, box, field, { name: id, label: "post", send: poster(actions, id), onclose });
  return field;
}

/**
 * Put an editor in the place of a comment's words.
 * @param {Actions} actions @param {Entry} entry
 */
export async function edit(actions, entry) {
  const { session, thread, changes } = actions;
  const path = `comments/${entry.comment.id}`;
  const source = await session.call("GET", `${path}/source`).catch((error) => {
    actions.refuse(entry, error);
  });
  if (!source || entry.slot.querySelector(".editing")) return;
  const field = thread.field(actions.t("editing"));
  const box = h("div", { class: "box editing", part: "editor" }, field);
  entry.slot.prepend(box);
  editor(actions, box, field, {
    name: `edit:${entry.comment.id}`,
    label: "save",
    original: source.text,
    send: ({ text }) => session.call("PATCH", path, { body: { text } }),
    onclose: () => changes.find(entry.comment.id).pop()?.article.focus({ preventScroll: true }),
  });
  field.focus();
}

/** @param {Actions} actions @param {string} [parent] */
function poster({ session, thread: { site, page } }, parent) {
  return (/** @type {import("./actions.js").Draft} */ { text, key }) =>
    session.call("POST", "comments", {
      body: { site, page, text, parent, url: pageUrl(), title: document.title },
      headers: { "Idempotency-Key": key },
    });
}
