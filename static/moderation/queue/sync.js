/** Keeping the list in step with the server: older and newer comments, and others' changes. */

import { get, repeat } from "../client.js";
import { parseCard } from "./card.js";
import { drawCounts, drawToolbar, list, part, say } from "./page.js";

/** @typedef {{cards: string[], counts: Record<string, string>, older: string}} Screen */

const CHANGES_MS = 1200;
const ARRIVALS_MS = 15_000;
const FEW_CARDS = 8;
/** As many as fit in a URL. The window follows the scroll, and an act is checked in any case. */
const MAX_WATCHED = 80;

const older = part(".hb-older");
let pending = Promise.resolve();
let waiting = 0;
let started = 0;
let isOutOfDate = false;

/**
 * Requests go one at a time, so that answers apply in the order of the keys pressed.
 * @param {() => Promise<void>} job
 */
export function enqueue(job) {
  waiting++;
  started++;
  pending = pending
    .then(job)
    .catch((error) => say(error.message))
    .finally(() => {
      waiting--;
      drawToolbar();
    });
}

/**
 * A search reads a bounded stretch of comments for each request, so this may take several.
 * @param {number} [wanted]
 */
export function topUp(wanted = FEW_CARDS) {
  if (older.hidden) return;
  enqueue(async () => {
    if (older.hidden || list.open.length >= wanted) return;
    older.textContent = "Looking further back…";
    const screen = await get("cards/", { before: older.dataset.before }).finally(() => {
      older.textContent = "Older comments";
    });
    show(screen);
    topUp(wanted);
  });
}

/** This also clears away what colleagues have decided. */
export function showArrivals() {
  enqueue(async () => {
    const screen = await get("cards/");
    list.change(() => {
      for (const card of list.shown) if (card.isDecided) card.dismiss();
      show(screen);
    });
    part(".hb-new").hidden = true;
  });
}

export function startWatching() {
  repeat(watchChanges, CHANGES_MS);
  setInterval(() => document.hidden || watchArrivals(), ARRIVALS_MS);
  document.addEventListener("visibilitychange", () => document.hidden || watchArrivals());
}

/** @param {Screen} screen */
function show({ cards, counts, older: before }) {
  drawCounts(counts);
  older.dataset.before = before;
  older.hidden = !before;
  return list.add(cards);
}

/**
 * A poll holds up no act. It gives no answer if one overlapped it, since it may tell of the past.
 * @param {string} path @param {import("../client.js").Fields} [fields]
 */
async function poll(path, fields) {
  if (waiting) return;
  const before = started;
  try {
    const answer = await get(path, fields);
    isOutOfDate = false;
    if (started === before) return answer;
  } catch (error) {
    if (!isOutOfDate) say(/** @type {Error} */ (error).message);
    isOutOfDate = true;
  }
}

async function watchChanges() {
  const cards = list.shown.filter((card) => !card.isMissing);
  const top = cards.findIndex((card) => card.element.getBoundingClientRect().bottom > 0);
  const from = Math.max(0, Math.min(top - FEW_CARDS, cards.length - MAX_WATCHED));
  const shown = cards
    .slice(from, from + MAX_WATCHED)
    .map((card) => `${card.key}@${card.known}@${card.element.dataset.stamp}`);
  const answer = shown.length > 0 && (await poll("changes/", { shown }));
  if (!answer?.counts) return;
  list.change(() => list.update(answer));
  drawCounts(answer.counts);
  drawToolbar();
  topUp();
}

/** New cards wait behind a button, so that none slips under a moderator's finger. */
async function watchArrivals() {
  /** @type {Screen | undefined} */
  const screen = await poll("cards/");
  if (!screen) return;
  const shown = new Set(list.shown.map((card) => card.key));
  const count = screen.cards.filter((html) => !shown.has(parseCard(html).dataset.key ?? "")).length;
  if (!shown.size && count) for (const card of show(screen)) card.lock();
  part(".hb-new").hidden = !(shown.size && count);
  part(".hb-new").textContent = `Show ${count} new`;
  drawCounts(screen.counts);
  drawToolbar();
}
