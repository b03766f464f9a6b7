/** The queue's keys and clicks. */

import { isRepeatClick } from "../clicks.js";
import { act, aimAt, undo } from "./acts.js";
import { drawToolbar, list, part, reason, root, say } from "./page.js";
import { showArrivals, startWatching, topUp } from "./sync.js";

/** @typedef {import("./card.js").Card} Card */

/** @param {HTMLButtonElement} button @param {Card[]} cards */
function press(button, cards) {
  if ("asks" in button.dataset) askForTerms(button, cards);
  else act(button, aimAt(cards));
}

/** Act on the selection, or else the current card, but not on what has just changed.
 * @param {string} name */
function actOnChosen(name) {
  const chosen = list.selected.length ? list.selected : list.current ? [list.current] : [];
  const cards = chosen.filter((card) => !card.isLeaving);
  const ready = cards.filter((card) => card.takes(name));
  const passed = cards.filter((card) => !card.takes(name));
  for (const card of passed) if (card.isDecided) card.checkbox.checked = false;
  if (ready.length) press(part(`[data-bulk] [value=${name}]`), ready);
  else if (passed.length) {
    const [{ change, isDecided }] = passed;
    say(isDecided ? change : `${change} Nothing was done: look at this comment first.`.trim());
  }
}

/** @param {HTMLButtonElement} button @param {Card[]} cards */
function askForTerms(button, cards) {
  const aim = aimAt(cards);
  const dialog = part("[data-ban]");
  const form = dialog.querySelector("form");
  const authors = new Set([...aim.keys()].map((card) => card.author)).size;
  dialog.querySelector("bdi").textContent =
    authors > 1 ? `${authors} people` : cards[0].element.dataset.name;
  form.reset();
  form.reason.value = reason.value;
  form.onsubmit = (/** @type {any} */ event) => {
    if (event.submitter.value !== "confirm") return;
    act(button, aim, /** @type {any} */ (Object.fromEntries(new FormData(form))));
    drawToolbar();
  };
  dialog.showModal();
}

function selectAll() {
  const cards = list.shown.filter((card) => !card.isLeaving && card.takes());
  const isChecking = cards.some((card) => !card.checkbox.checked);
  for (const card of list.shown) card.checkbox.checked = isChecking && cards.includes(card);
}

const showOlder = () => topUp(list.open.length + 1);
const help = () => part("[data-help]").showModal();

function next() {
  list.focus(list.neighbour(1));
  if (!list.neighbour(1)) showOlder();
}

/** @type {Record<string, () => void>} */
const COMMANDS = { undo, new: showArrivals, older: showOlder, help };

/** @type {Record<string, () => void>} */
const KEYS = {
  j: next,
  k: () => list.focus(list.neighbour(-1)),
  a: () => actOnChosen("approve"),
  r: () => actOnChosen("remove"),
  s: () => actOnChosen("spam"),
  t: () => actOnChosen("trust"),
  b: () => actOnChosen("ban"),
  h: () => /** @type {any} */ (list.current?.element.querySelector("[data-history]"))?.click(),
  x: () => list.current?.checkbox.click(),
  "*": selectAll,
  w: () => reason.focus(),
  z: undo,
  "/": () => part("[name=q]").focus(),
  "?": help,
};

root.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const card = list.all.find(({ element }) => element.contains(target));
  /** @type {HTMLButtonElement | null} */
  const button = target.closest("button[value]:not(dialog *)");
  if (button && isRepeatClick(event)) return;
  if (card) list.mark(card);
  if (target.matches("[name=all]")) selectAll();
  if (button && card) {
    if (!card.isLeaving) press(button, [card]);
  } else if (button?.dataset.target) actOnChosen(button.value);
  else if (button) COMMANDS[button.value]();
  drawToolbar();
});

// In the capture phase, ahead of the admin theme's own keys.
addEventListener(
  "keydown",
  (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target === reason && ["Enter", "Escape"].includes(event.key)) {
      reason.blur();
      list.focus(list.current);
    }
    if (target.closest("input:not([type=checkbox]), select, dialog")) return;
    if (!(event.key in KEYS) || (event.repeat && !"jk".includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[event.key]();
    drawToolbar();
  },
  true,
);

drawToolbar();
topUp();
startWatching();
