/** The rarer things to do to a comment: link to it, change it, report it, and moderate it. */

import { adopt, h } from "../../core/core.js";
import menuSheet from "./menu.css" with { type: "css" };
import { ask, reasonField } from "./question.js";

/** @import { Entry } from "../entry.js" */
/** @import { Actions } from "../actions/actions.js" */
/** @typedef {(actions: Actions, entry: Entry) => unknown} Act */

/** @param {Actions} actions @param {Entry} entry @param {HTMLElement} button */
export function toggleMenu(actions, entry, button) {
  const open = entry.footer.querySelector(".menu");
  if (open) return open.dispatchEvent(new Event("close"));
  const life = new AbortController();
  const close = () => {
    life.abort();
    if (menu.matches(":focus-within")) button.focus();
    button.ariaExpanded = "false";
    menu.remove();
  };
  const items = Object.entries(choices(actions, entry)).flatMap(([name, act]) => {
    if (!act) return [];
    const onclick = async () => {
      close();
      await act(actions, entry);
    };
    const danger = ["delete", "remove", "spam", "ban"].includes(name);
    return h("button", { class: danger && "danger", onclick }, actions.t(name));
  });
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const at = items.findIndex((item) => item == event.target);
    if (event.key == "Escape") close();
    if (!step) return;
    event.preventDefault();
    items.at((at + step) % items.length)?.focus();
  };
  const menu = h("div", { class: "menu", part: "menu", onclose: close, onkeydown }, ...items);
  /** @param {Event} event */
  const onelsewhere = (event) => {
    if (!event.composedPath().some((node) => node == menu || node == button)) close();
  };
  addEventListener("pointerdown", onelsewhere, { signal: life.signal });
  for (const scope of [window, actions.root]) {
    scope.addEventListener("focusin", onelsewhere, { signal: life.signal });
  }
  adopt(actions.root, menuSheet);
  button.ariaExpanded = "true";
  button.after(menu);
  // Under its button, as far as the comment's width allows.
  const room = entry.article.offsetWidth - menu.offsetWidth;
  const left = button.offsetLeft + (button.offsetWidth - menu.offsetWidth) / 2;
  menu.style.left = `${Math.max(0, Math.min(left, room))}px`;
  menu.style.top = `${button.offsetTop + button.offsetHeight}px`;
  items[0].focus();
}

/** What this reader may do to this comment. @param {Actions} actions @param {Entry} entry */
function choices(actions, entry) {
  const { state, created, pinned, author } = entry.comment;
  const { moderates } = actions.session;
  const own = actions.wrote(entry);
  const visible = state == "visible";
  const recent = Date.now() - Date.parse(created) < actions.editWindowSeconds * 1000;
  const bannable = !!author?.id && !["moderator", "host"].includes(author.badge);
  return /** @type {Record<string, Act | false>} */ ({
    copy: visible && copyLink,
    edit: own && recent && (() => actions.edit(entry)),
    delete: own && confirmDelete,
    report: !own && !moderates && visible && report,
    [pinned ? "unpin" : "pin"]: moderates && visible && moderate("togglePin"),
    remove: moderates && !own && moderate("remove"),
    spam: moderates && !own && moderate("markSpam"),
    ban: moderates && bannable && moderate("ban"),
  });
}

/** @param {Actions} actions @param {Entry} entry */
async function copyLink(actions, entry) {
  const link = entry.permalink;
  try {
    await navigator.clipboard.writeText(link);
    actions.note(entry, actions.t("copied"));
  } catch {
    actions.note(entry, link, "muted link"); // Plain HTTP pages have no clipboard.
  }
}

/** @type {Act} */
function confirmDelete(actions, entry) {
  return ask(actions, entry, "delete", [], async () => {
    await actions.session.call("DELETE", `comments/${entry.comment.id}`);
    actions.changes.hide(entry, "deleted");
    actions.announce(actions.t("deleted"));
  });
}

/** @type {Act} */
function report(actions, entry) {
  const reason = reasonField(actions.t("reason"));
  return ask(actions, entry, "report", [reason], async () => {
    const body = { reason: reason.value };
    await actions.session.call("POST", `comments/${entry.comment.id}/report`, { body });
    actions.note(entry, actions.t("reported"));
  });
}

/** @param {Actions} actions @param {Entry} entry @param {number} direction */
export function signInToVote(actions, entry, direction) {
  return ask(actions, entry, "vote", [], async () => {
    await actions.ready;
    if (actions.votes[entry.comment.id] != direction) await actions.vote(entry, direction);
  });
}

/**
 * One of a moderator's acts, whose code no other reader loads.
 * @param {"approve" | "togglePin" | "remove" | "markSpam" | "ban"} name
 * @returns {Act}
 */
export function moderate(name) {
  return (actions, entry) => {
    const seen = { ...entry.comment };
    const loading = import("./moderation.js");
    return actions.thread.act(async () => (await loading)[name](actions, entry, seen));
  };
}
