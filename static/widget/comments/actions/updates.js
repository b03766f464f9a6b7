/**
 * While a thread is in view: edits and removals apply in place, and new comments wait to be asked
 * for.
 */

import { api, fill, h } from "../../core/core.js";
import { connect } from "../../core/reader.js";

/** @import { Comment, Frame } from "../shapes.js" */

/** A socket that opens this soon after the screen was fetched has missed next to nothing. */
const FRESH_MS = 5000;
const MOST_WAITING = 500;
const IDS_PER_CHECK = 300;
/** A comment's id starts with its page's. */
const PAGE_ID_LENGTH = 12;

/** @param {import("./actions.js").Actions} actions */
export function watch(actions) {
  const { thread, changes, session, t } = actions;
  const { signal } = thread.life;
  const started = Date.now();
  /** New comments, oldest first. @type {Map<string, Comment>} */
  const waiting = new Map();
  /**
   * Comments that the public has lost, but that this reader may still see if they are held. Each
   * has its tombstone, if it left one.
   * @type {Map<string, Comment | undefined>}
   */
  const doubts = new Map();
  const button = h("button", { class: "primary", part: "new", hidden: true, onclick: reveal });
  /** @type {ReturnType<typeof connect> | undefined} */
  let socket;
  let inView = false;
  let interrupted = false;

  /** Those that have a place in the present view. Other replies are behind a "more" link. */
  function offered() {
    const { entries, step } = thread.tree;
    const placed = new Set();
    return [...waiting.values()].filter(({ id, parent }) => {
      const fits = parent ? entries.has(parent) || placed.has(parent) : !step;
      return fits && !entries.has(id) && placed.add(id);
    });
  }

  function offer() {
    const count = offered().filter(({ author }) => author).length;
    const label = t("arrived", { count });
    if (count && button.hidden) actions.announce(label);
    button.hidden = !count;
    fill(button, label);
  }

  function reveal() {
    const { tree, sort, frame } = thread;
    for (const stale of frame.querySelectorAll(".fresh")) stale.classList.remove("fresh");
    for (const comment of offered())
      tree.put(comment, sort != "old").article.classList.add("fresh");
    const first = frame.querySelector(".fresh");
    for (const entry of tree.entries.values()) if (entry.article == first) entry.reveal();
    offer();
  }

  /** @param {string} id @param {Comment} [tombstone] */
  function onhidden(id, tombstone) {
    const [entry] = changes.find(id);
    if (session.moderates || changes.everOwn.has(id) || (entry && actions.wrote(entry))) {
      doubts.set(id, tombstone);
    } else if (tombstone) changes.update(tombstone);
    else changes.drop(id);
  }

  /** @param {Comment} comment */
  function onvisible(comment) {
    doubts.delete(comment.id);
    thread.gone.delete(comment.id);
    changes.update(comment);
  }

  /** @param {Frame} frame */
  function onframe({ added = [], changed = [], removed = [], count, closed, merged }) {
    for (const comment of added) {
      if (session.user && comment.author?.id == session.user.id) changes.learnOwn([comment]);
      else if (waiting.size < MOST_WAITING) waiting.set(comment.id, comment);
      onvisible(comment);
    }
    for (const comment of changed) {
      if (waiting.has(comment.id)) waiting.set(comment.id, comment);
      if (comment.author) onvisible(comment);
      else onhidden(comment.id, comment);
    }
    for (const id of removed) {
      waiting.delete(id);
      onhidden(id);
    }
    if (doubts.size) thread.act(async () => (await import("./held.js")).settle(actions, doubts));
    if (closed != null) {
      thread.act(async () => (await import("./page.js")).followPage(actions, closed, merged));
    }
    if (count != null) thread.setCount(count);
    offer();
  }

  /** Learn what happened before the socket opened. */
  async function catchUp() {
    if (interrupted || Date.now() - started > FRESH_MS) {
      const screen = await thread.fetchPage("new");
      const { closed, count } = screen;
      const [shown] = thread.trees[0].entries.keys();
      const merged =
        shown && screen.comments[0]?.id.startsWith(shown.slice(0, PAGE_ID_LENGTH)) == false;
      if (merged || closed != thread.frame.matches(".closed")) onframe({ closed, merged });
      if (merged) return;
      const changed = screen.comments.filter(({ id, author }) => !author || !thread.gone.has(id));
      const added = changed
        .filter(({ created }) => Date.parse(created) > started - FRESH_MS)
        .sort((a, b) => (a.id < b.id ? -1 : 1));
      onframe({ added, changed, count });
    }
    const known = [waiting, changes.everOwn, ...thread.trees.map((tree) => tree.entries)];
    const ids = [...new Set(known.flatMap((comments) => [...comments.keys()]))];
    while (ids.length) {
      const query = { ids: ids.splice(0, IDS_PER_CHECK).join(" ") };
      onframe(await api("GET", "comments/gone", { query, signal }));
    }
  }

  /** Unheard, a waiting comment could be removed. */
  function onclose() {
    interrupted = true;
    waiting.clear();
    offer();
  }

  function listen() {
    if (inView && !document.hidden && !signal.aborted) {
      const query = { site: thread.site, page: thread.page };
      const onopen = () => catchUp().catch(() => {});
      socket ??= connect("comments/ws", { query, onframe, onclose, onopen });
    } else if (socket) {
      socket.close();
      socket = undefined;
      onclose();
    }
  }

  if (signal.aborted) return;
  const observer = new IntersectionObserver((records) => {
    inView = records[records.length - 1].isIntersecting;
    listen();
  });
  observer.observe(thread.host);
  document.addEventListener("visibilitychange", listen, { signal });
  thread.view.addEventListener("show", offer);
  thread.view.before(h("div", { class: "arrivals" }, button));
  signal.addEventListener("abort", () => {
    observer.disconnect();
    listen();
  });
}
