/** What surrounds the cards: the toolbar, the counts and the message. */

import { CardList } from "./list.js";

const TOAST_MS = 10_000;

export const root = /** @type {HTMLElement} */ (document.querySelector(".hb-queue"));
/** @param {string} selector @returns {any} */
export const part = (selector) => root.querySelector(selector);
export const list = new CardList(part(".hb-posts"));
/** @type {HTMLInputElement} */
export const reason = part(".hb-toolbar [name=reason]");

let toastTimer = 0;

/** @param {string} message */
export function say(message) {
  part(".hb-toast").hidden = false;
  part(".hb-toast [role=status]").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (part(".hb-toast").hidden = true), TOAST_MS);
}

/** @param {Record<string, string> | undefined} counts */
export function drawCounts(counts) {
  if (!counts) return;
  for (const [tab, count] of Object.entries(counts)) {
    part(`[data-count=${tab}]`).textContent = count;
  }
  const badge = document.querySelector(`#nav-sidebar a[href="${location.pathname}"] > :last-child`);
  if (badge && !location.search) badge.textContent = counts.review;
}

export function drawToolbar() {
  const { selected, open, shown } = list;
  const offered = new Set(selected.flatMap((card) => card.buttons.map(({ value }) => value)));
  for (const button of part("[data-bulk]").children) button.hidden = !offered.has(button.value);
  part("[data-bulk]").hidden = !selected.length;
  part("[data-selected]").textContent = selected.length
    ? `${selected.length} selected`
    : "Select all";
  part("[name=all]").checked = selected.length > 0 && selected.length >= open.length;
  part("[name=all]").indeterminate = selected.length > 0 && selected.length < open.length;
  part(".hb-empty").hidden = shown.length > 0 || !part(".hb-older").hidden;
  if (!list.current) list.mark(open[0] ?? shown[0]);
}
