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

/** @param {import("./actions.js").Actions} actions */
export function watch(actions) {
  const { thread, changes, session, t } = actions;
  const { signal } = thread.life;
  const started = Date.now();
  /** New comments, oldest first. @type {Map<string, Comment>} */
  const waiting = new Map();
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

  /** @param {Frame} frame */
  function onframe({ added = [], changed = [], removed = [], count }) {
    // The public is told that a held comment is gone, but its author still sees it.
    const isPublic = (/** @type {string} */ id) => changes.own.get(id)?.state != "held";
    for (const comment of added) {
      thread.gone.delete(comment.id);
      if (session.user && comment.author?.id == session.user.id) changes.learnOwn([comment]);
      else if (waiting.size < MOST_WAITING) waiting.set(comment.id, comment);
      changes.update(comment);
    }
    for (const comment of changed) {
      if (waiting.has(comment.id)) waiting.set(comment.id, comment);
      if (isPublic(comment.id)) changes.update(comment);
    }
    for (const id of removed) {
      waiting.delete(id);
      if (isPublic(id)) changes.drop(id);
    }
    if (count != null) thread.setCount(count);
    offer();
  }

  /** Learn what happened before the socket opened. */
  async function catchUp() {
    if (interrupted || Date.now() - started > FRESH_MS) {
      const screen = await thread.fetchPage("new");
      const changed = screen.comments.filter(({ id, author }) => !author || !thread.gone.has(id));
      const added = changed
        .filter(({ created }) => Date.parse(created) > started - FRESH_MS)
        .sort((a, b) => (a.id < b.id ? -1 : 1));
      onframe({ added, changed, count: screen.count });
    }
    const known = [waiting, ...thread.trees.map((tree) => tree.entries)];
    const ids = known.flatMap((comments) => [...comments.keys()]);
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
