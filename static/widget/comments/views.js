/**
 * Moving between a page and its deeper threads. Each move is an entry in the browser's history,
 * at the same address, so that Back, Forward and a reload do what they do elsewhere.
 */

import { adopt, api, h, icon } from "../core/core.js";
import viewsSheet from "./views.css" with { type: "css" };

/** @import { Screen } from "./shapes.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Step, Tree } from "./tree.js" */

/** A comment's id starts with its page's. */
const PAGE_ID_LENGTH = 12;

/**
 * What a history entry says of this thread. `pushed` counts the entries before it that are each
 * one step shallower.
 * @param {Thread} thread
 * @returns {{steps: Step[], pushed: number} | undefined}
 */
function recorded({ page }) {
  const entry = history.state?.hubbub;
  return entry?.page == page ? entry : undefined;
}

/**
 * The host's router may keep its own state in the entry, so that stays.
 * @param {Thread} thread @param {"pushState" | "replaceState"} how
 */
function record({ page, trees }, how, pushed = 0) {
  const steps = trees.flatMap((tree) => tree.step ?? []);
  history[how]({ ...history.state, hubbub: { page, steps, pushed } }, "");
}

/** @param {Thread} thread @param {Step} step */
export async function enter(thread, step) {
  const tree = await load(thread, step);
  if (!tree) return;
  const pushed = recorded(thread)?.pushed ?? 0;
  record(thread, "replaceState", pushed);
  // Pushed before the view changes, so that Back also restores the scroll position.
  thread.trees = [...thread.trees, tree];
  record(thread, "pushState", pushed + 1);
  arrive(thread, thread.trees);
}

/** @param {Thread} thread */
export function reset(thread) {
  show(thread, thread.trees.slice(0, 1));
  record(thread, "replaceState");
}

/**
 * Show what the present history entry asks for.
 * @param {Thread} thread @param {boolean} [moved] By Back, Forward or a link, rather than a load.
 */
export async function follow(thread, moved) {
  const steps = recorded(thread)?.steps;
  const id = /^#hubbub-(\w+)$/.exec(location.hash)?.[1];
  if (steps && (moved || steps.length)) {
    await retrace(thread, steps).catch((error) => {
      reset(thread);
      report(thread, error);
    });
  } else if (id) await followLink(thread, id);
  else show(thread, thread.trees.slice(0, 1));
}

/** @param {Thread} thread @param {any} error */
function report(thread, error) {
  thread.fail(error.status == 404 ? "missing" : "failed");
}

/** @param {Thread} thread @param {Step[]} steps */
async function retrace(thread, steps) {
  const trees = thread.trees.slice(0, steps.length + 1);
  const parting = steps.findIndex(({ id }, index) => trees[index + 1]?.step?.id != id);
  if (parting < 0) return retreat(thread, trees.length);
  trees.length = parting + 1;
  for (const step of steps.slice(parting)) {
    const tree = await load(thread, step);
    if (!tree) return;
    trees.push(tree);
  }
  arrive(thread, trees);
}

/** @param {Thread} thread @param {string} id */
async function followLink(thread, id) {
  const reveal = () => thread.tree.entries.get(id)?.reveal(true);
  if (thread.tree.entries.has(id)) return reveal();
  try {
    const tree = await load(thread, { id, inContext: true });
    if (!tree) return;
    arrive(thread, [...thread.trees, tree]);
    record(thread, "replaceState");
  } catch (error) {
    // A held comment is missing to the public, but its author and the moderators have it.
    await thread.act((actions) => actions.ready);
    if (thread.tree.entries.has(id)) reveal();
    else if (holds(thread, id)) report(thread, error);
  }
}

/** A step's view, unless the reader has moved on. @param {Thread} thread @param {Step} step */
async function load(thread, step) {
  const turn = ++thread.turn;
  const { sort, life } = thread;
  /** @type {(id: string) => Promise<Screen>} */
  const read = (id) => api("GET", `comments/${id}/thread`, { query: { sort } });
  const screen = await read(step.id);
  const [{ id, parent }] = screen.comments;
  const above = step.inContext && parent && (await read(parent)).comments[0];
  // Anyone can write a link: it must not bring another page's comments into this one.
  if (turn != thread.turn || life.signal.aborted || !holds(thread, id)) return;
  // The id has changed if the comment's page was merged.
  const tree = thread.newTree({ ...step, id });
  if (above) {
    const entry = tree.put(above);
    entry.level = 0;
    if (above.replies > 1) entry.setMore(above.id);
  }
  tree.add(screen);
  return tree;
}

/** Whether a comment is on this page. @param {Thread} thread @param {string} id */
function holds(thread, id) {
  const [known] = thread.trees[0].entries.keys();
  return known?.startsWith(id.slice(0, PAGE_ID_LENGTH));
}

/** @param {Thread} thread @param {Tree[]} trees */
function arrive(thread, trees) {
  show(thread, trees);
  const { step, entries } = thread.tree;
  if (step) entries.get(step.id)?.reveal(step.inContext);
}

/**
 * Return to an earlier view, at the comment where the reader left it.
 * @param {Thread} thread @param {number} depth
 */
function retreat(thread, depth) {
  const left = thread.trees[depth]?.step;
  if (!left) return;
  show(thread, thread.trees.slice(0, depth));
  const origin = thread.tree.entries.get(left.id);
  if (origin) origin.reveal();
  else thread.heading.focus();
}

/**
 * The widget's own way back, which unwinds the history too.
 * @param {Thread} thread @param {number} depth
 */
function leave(thread, depth) {
  const distance = thread.trees.length - depth;
  retreat(thread, depth);
  if (distance <= (recorded(thread)?.pushed ?? 0)) history.go(-distance);
  else record(thread, "replaceState");
}

/** @param {Thread} thread @param {Tree[]} trees */
function show(thread, trees) {
  const { length } = trees;
  if (length == 1 && !thread.trees[1]) return;
  /** @type {(depth: number, label: string) => HTMLElement} */
  const exit = (depth, label) =>
    h("button", { onclick: () => leave(thread, depth) }, icon("m14 6-6 6 6 6"), thread.t(label));
  adopt(/** @type {ShadowRoot} */ (thread.host.shadowRoot), viewsSheet);
  const exits = h("p", { class: "exits" }, length > 2 && exit(length - 1, "back"), exit(1, "all"));
  thread.show(trees, length > 1 && exits);
}
