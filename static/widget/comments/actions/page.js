/** What happens to a whole page while it is open: it is closed, opened, or merged into another. */

import { api, fill, h } from "../../core/core.js";

/** @import { Entry } from "../entry.js" */
/** @import { Comment } from "../shapes.js" */
/** @import { Actions } from "./actions.js" */

/** @param {Actions} actions @param {boolean} closed @param {boolean} [merged] */
export async function followPage(actions, closed, merged) {
  showClosed(actions, closed);
  // If this fails, the socket's next opening notices the merge again.
  if (merged) await showMerged(actions).catch(() => {});
}

/** A text that is being typed stays, to be copied or sent later. @param {Actions} actions @param {boolean} closed */
function showClosed(actions, closed) {
  const { thread } = actions;
  const { box, frame, t } = thread;
  const field = box.querySelector("textarea");
  if (closed && !frame.matches(".closed")) actions.announce(t("closed"));
  frame.classList.toggle("closed", closed);
  box.querySelector(":scope>p.muted")?.remove();
  if (closed ? !field?.value : !field) {
    box.classList.remove("open");
    fill(box, !closed && thread.field(t("write")));
    if (!closed && actions.draft("")) actions.compose();
  }
  if (closed) box.prepend(h("p", { class: "muted" }, t("closed")));
}

/** Every id has changed, so the thread is drawn afresh around the open editors. @param {Actions} actions */
async function showMerged(actions) {
  const { thread, changes, session, root } = actions;
  const turn = ++thread.turn;
  const [screen, mine] = await Promise.all([
    thread.fetchPage(thread.sort),
    session.token ? actions.readMine() : undefined,
  ]);
  const own = mine?.comments ?? [];
  const writing = thread.trees
    .flatMap((tree) => [...tree.entries.values()])
    .filter(({ slot }) => slot.querySelector(".box"));
  const moved = await Promise.all(writing.map(({ comment }) => findMoved(comment, own)));
  if (turn != thread.turn) return;
  const focused = root.activeElement;
  await thread.goHome();

  const tree = thread.newTree();
  for (const ids of [changes.own, changes.everOwn, changes.kept]) ids.clear();
  actions.votes = mine?.votes ?? {};
  tree.add(screen);
  writing.forEach((entry, index) => moveEditors(actions, entry, tree.put(moved[index], true)));
  thread.setCount(screen.count);
  thread.show([tree]);
  changes.learnOwn(own);
  if (focused instanceof HTMLElement) focused.focus();
}

/**
 * A comment under its new id. One that has gone meanwhile stays as it was, for its editor's sake.
 * @param {Comment} comment @param {Comment[]} own The only place to find one that is held.
 * @returns {Promise<Comment>}
 */
async function findMoved(comment, own) {
  try {
    return (await api("GET", `comments/${comment.id}/thread`)).comments[0];
  } catch {
    const isSame = (/** @type {Comment} */ { created, html }) =>
      created == comment.created && html == comment.html;
    return own.find(isSame) ?? comment;
  }
}

/** They go on sending to the old id, which still resolves. @param {Actions} actions @param {Entry} from @param {Entry} to */
function moveEditors(actions, from, to) {
  for (const box of from.slot.querySelectorAll("div")) {
    const name = box.dataset.draft;
    if (!name) continue;
    const draft = actions.draft(name);
    box.dataset.draft = name.replace(from.comment.id, to.comment.id);
    actions.draft(name, null);
    actions.draft(box.dataset.draft, draft);
    to.slot.append(box);
  }
}
