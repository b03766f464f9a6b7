/** The rarer things to do to a comment: link to it, change it, report it, and moderate it. */

import { adopt, h } from "../../core/core.js";
import menuSheet from "./menu.css" with { type: "css" };
import { ask } from "./question.js";

/** @import { Entry } from "../entry.js" */
/** @import { Actions } from "../actions/actions.js" */
/** @typedef {(actions: Actions, entry: Entry) => unknown} Act */

/** The lengths of ban on offer, in minutes; 0 is for good. */
const BANS = { banHour: 60, banDay: 1440, banWeek: 10080, banForGood: 0 };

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
    [pinned ? "unpin" : "pin"]: moderates && visible && togglePin,
    remove: moderates && !own && remove,
    spam: moderates && !own && markSpam,
    ban: moderates && bannable && ban,
  });
}

/** @param {Actions} actions @param {Entry} entry @param {string} verb @param {object} [body] */
function send(actions, entry, verb, body = {}) {
  return actions.session.call("POST", `comments/${entry.comment.id}/${verb}`, { body });
}

/**
 * An act that needs no question. A refusal shows under the comment.
 * @param {Actions} actions @param {Entry} entry @param {string} verb @param {() => void} then
 */
function sendAtOnce(actions, entry, verb, then) {
  const refuse = (/** @type {unknown} */ error) =>
    actions.note(entry, actions.explain(error), "error");
  return send(actions, entry, verb).then(then, refuse);
}

/** @param {string} label */
function reasonField(label) {
  return h("input", { maxlength: 500, dir: "auto", placeholder: label, "aria-label": label });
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
    await send(actions, entry, "report", { reason: reason.value });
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

/** @type {Act} */
export function approve(actions, entry) {
  return sendAtOnce(actions, entry, "approve", () => {
    actions.changes.accept({ ...entry.comment, state: "visible" });
    actions.announce(actions.t("approved"));
  });
}

/** @type {Act} */
function togglePin(actions, entry) {
  const pinned = !entry.comment.pinned;
  return sendAtOnce(actions, entry, pinned ? "pin" : "unpin", () => {
    actions.changes.update({ ...entry.comment, pinned });
    entry.node.remove();
    (entry.parent ?? entry.tree).insert(entry.node, true);
    entry.reveal();
  });
}

/** @param {Actions} actions @param {Entry} entry */
function showRemoved(actions, entry) {
  actions.changes.hide(entry, "removed");
  actions.announce(actions.t("removed"));
}

/** @type {Act} */
function markSpam(actions, entry) {
  return sendAtOnce(actions, entry, "spam", () => showRemoved(actions, entry));
}

/** @type {Act} */
function remove(actions, entry) {
  const reason = reasonField(actions.t("reason"));
  return ask(actions, entry, "remove", [reason], async () => {
    await send(actions, entry, "remove", { reason: reason.value });
    showRemoved(actions, entry);
  });
}

/** @type {Act} */
function ban(actions, entry) {
  const { t, thread } = actions;
  const { author } = entry.comment;
  const lengths = Object.entries(BANS).map(([key, value]) => h("option", { value }, t(key)));
  const length = h("select", { "aria-label": t("banLength") }, ...lengths);
  const reason = reasonField(t("reason"));
  const all = h("input", { type: "checkbox" });
  const fields = [length, reason, h("label", {}, all, t("removeAll"))];
  return ask(actions, entry, "ban", fields, async () => {
    const body = { minutes: +length.value || null, reason: reason.value, remove_all: all.checked };
    await send(actions, entry, "ban", body);
    const banned = t("banned", { name: author?.name ?? "" });
    if (!all.checked) return actions.note(entry, banned);
    for (const each of thread.trees.flatMap((tree) => [...tree.entries.values()]).reverse()) {
      if (each.comment.author?.id == author?.id) actions.changes.hide(each, "removed");
    }
    actions.announce(banned);
  });
}
