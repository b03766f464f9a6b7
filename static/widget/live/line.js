/** How one comment is drawn. */

import { avatar, h } from "../core/core.js";

/**
 * The avatar and the words, for a row, the pinned banner or the card.
 * @param {import("./types").LiveComment} comment
 * @param {import("./types").Context} context
 */
export function drawComment(comment, { t }) {
  const kind = comment.role ?? comment.badge ?? "member";
  const face = avatar(comment.user, comment.user_id);
  const words = h(
    "span",
    { class: `words ${kind}` },
    h("bdi", { class: "name", part: "author" }, comment.user),
    " ",
    kind != "member" && h("span", { class: "badge", part: "badge" }, t(kind)),
    comment.friend && h("span", { class: "star", role: "img", "aria-label": t("friend") }, "★"),
    " ",
    h("bdi", { class: "text", part: "text" }, comment.text),
    comment.status == "held" && h("em", { class: "waiting" }, t("held")),
  );
  words.style.setProperty("--hue", face.style.getPropertyValue("--hue"));
  return [face, words];
}

/** Whether a text has "@name" as a whole word. @param {string} text @param {string} name */
export function mentions(text, name) {
  const [, ...afters] = text.toLowerCase().split(`@${name.toLowerCase()}`);
  return afters.some((after) => !/^[\p{L}\p{N}_]/u.test(after));
}
