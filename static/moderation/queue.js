/** The queue without page loads: acts by click or key, undo, older and newer comments. */

import { CardList, checkboxOf, parseCard } from "./list.js";

/**
 * @typedef {object} Answer
 * @property {string[]} cards
 * @property {Record<string, string>} counts
 * @property {string} older
 * @property {string} message
 * @property {number[]} entries
 */

const POLL_MS = 15_000;
const TOAST_MS = 10_000;
const FEW_CARDS = 8;
const MAX_CARDS_PER_ACT = 200;
const VERDICTS = ["approve", "restore", "remove", "spam"];

const root = /** @type {HTMLElement} */ (document.querySelector(".hb-queue"));
/** @param {string} selector @returns {any} */
const part = (selector) => root.querySelector(selector);

const list = new CardList(part(".hb-posts"));
const reason = part(".hb-toolbar [name=reason]");
const older = part(".hb-older");
/** @type {{entries: number[], keys: string[], first: string}[]} */
const undoable = [];
let arrivals = 0;
let toastTimer = 0;
let pending = Promise.resolve();

/** Requests go one at a time, so that answers apply in the order of the keys pressed.
 * @param {() => Promise<void>} job */
function enqueue(job) {
  pending = pending
    .then(job)
    .catch((error) => say(error.message))
    .finally(refresh);
}

/** @param {string} url @param {RequestInit} [options] @returns {Promise<Answer>} */
async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server cannot be reached. Try again.");
  });
  const answer = await response.json().catch(() => {
    throw new Error("Reload this page, and sign in again if it asks.");
  });
  if (!response.ok) throw new Error(answer.detail);
  for (const [tab, count] of Object.entries(answer.counts)) {
    part(`[data-count=${tab}]`).textContent = count;
  }
  const badge = document.querySelector(`#nav-sidebar a[href="${location.pathname}"] > :last-child`);
  if (badge && !location.search) badge.textContent = answer.counts.review;
  return answer;
}

/** @param {string} before */
function fetchCards(before) {
  const query = new URLSearchParams(location.search);
  query.set("before", before);
  return request(`${root.dataset.cards}?${query}`);
}

/** @param {Record<string, string | (string | number)[]>} fields */
async function send(fields) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", part("[name=csrfmiddlewaretoken]").value);
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) body.append(name, String(value));
  }
  const answer = await request(root.dataset.act + location.search, { method: "POST", body });
  for (const html of answer.cards) list.replace(parseCard(html));
  return answer;
}

/** @param {string} message */
function say(message) {
  part(".hb-toast").hidden = false;
  part(".hb-toast [role=status]").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (part(".hb-toast").hidden = true), TOAST_MS);
}

function refresh() {
  const [shown, selected] = [list.shown.length, list.selected.length];
  part("[data-selected]").textContent = selected ? `${selected} selected` : "Select all";
  part("[data-bulk]").hidden = !selected;
  part("[name=all]").checked = selected > 0 && selected === shown;
  part("[name=all]").indeterminate = selected > 0 && selected < shown;
  part(".hb-empty").hidden = shown > 0 || !older.hidden;
  part("[value=undo]").hidden = !undoable.length;
  part(".hb-new").hidden = !arrivals;
  part(".hb-new").textContent = `Show ${arrivals} new`;
  if (!list.current) list.mark(list.shown[0]);
}

/** @param {HTMLElement[]} cards */
const keysOf = (cards) => cards.slice(0, MAX_CARDS_PER_ACT).map((card) => card.dataset.key ?? "");

/** @param {string} name @param {HTMLElement[]} cards @param {Record<string, string>} [more] */
function act(name, cards, more = {}) {
  const posts = keysOf(cards);
  if (!posts.length) return;
  // An act changes the history, and maybe the state, of the author's other cards too.
  const authors = new Set(cards.map((card) => card.dataset.author));
  const others = list.all.filter((card) => authors.has(card.dataset.author));
  const keys = keysOf([...new Set([...cards, ...others])]);
  const fields = { act: name, posts, shown: keys, reason: reason.value, ...more };
  reason.value = "";
  for (const card of cards.slice(0, MAX_CARDS_PER_ACT)) {
    card.ariaBusy = "true";
    checkboxOf(card).checked = false;
  }
  if (VERDICTS.includes(name) && list.current?.ariaBusy) {
    list.focus(list.neighbour(1) ?? list.neighbour(-1));
  }
  enqueue(async () => {
    const { entries, message } = await send(fields).finally(() => {
      for (const card of cards) card.ariaBusy = null;
    });
    if (entries.length) undoable.push({ entries, keys, first: posts[0] });
    say(message);
    topUp();
  });
}

/** @param {HTMLElement[]} cards */
function ban(cards) {
  if (!cards.length) return;
  const dialog = part("[data-ban]");
  const form = dialog.querySelector("form");
  const authors = new Set(cards.map((card) => card.dataset.author)).size;
  dialog.querySelector("bdi").textContent = authors > 1 ? `${authors} people` : cards[0].dataset.name;
  form.reset();
  form.reason.value = reason.value;
  form.onsubmit = (/** @type {any} */ event) => {
    if (event.submitter.value !== "confirm") return;
    act("ban", cards, /** @type {any} */ (Object.fromEntries(new FormData(form))));
  };
  dialog.showModal();
}

function undo() {
  enqueue(async () => {
    const last = undoable.at(-1);
    if (!last) return;
    const { message } = await send({ act: "undo", entries: last.entries, shown: last.keys });
    undoable.pop();
    list.focus(list.find(last.first));
    say(message);
  });
}

/** A search reads a bounded stretch of comments for each request, so this may take several.
 * @param {number} [wanted] */
function topUp(wanted = FEW_CARDS) {
  enqueue(async () => {
    if (older.hidden || list.shown.length >= wanted) return;
    older.textContent = "Looking further back…";
    const answer = await fetchCards(older.dataset.before).finally(() => {
      older.textContent = "Older comments";
    });
    show(answer);
    topUp(wanted);
  });
}

/** New cards wait behind a button, so that none slips under a moderator's finger. */
function poll() {
  if (document.hidden) return;
  enqueue(async () => {
    const answer = await fetchCards("");
    const shown = new Set(list.shown.map((card) => card.dataset.key));
    arrivals = answer.cards.filter((html) => !shown.has(parseCard(html).dataset.key)).length;
    if (arrivals && !shown.size) show(answer);
  });
}

/** @param {Answer} answer */
function show(answer) {
  list.add(answer.cards.map(parseCard));
  older.dataset.before = answer.older;
  older.hidden = !answer.older;
  arrivals = 0;
}

function selectAll() {
  const checked = list.selected.length < list.shown.length;
  for (const card of list.shown) checkboxOf(card).checked = checked;
}

function next() {
  list.focus(list.neighbour(1));
  if (!list.neighbour(1)) topUp(list.shown.length + 1);
}

const help = () => part("[data-help]").showModal();

const targets = () =>
  list.selected.length ? list.selected : [list.current ?? []].flat().filter((card) => !card.ariaBusy);

/** @type {Record<string, (cards: HTMLElement[]) => void>} */
const BUTTONS = {
  ban,
  undo,
  new: () => enqueue(async () => show(await fetchCards(""))),
  older: () => topUp(list.shown.length + 1),
  help,
};

/** @type {Record<string, () => void>} */
const KEYS = {
  j: next,
  k: () => list.focus(list.neighbour(-1)),
  a: () => act("approve", targets()),
  r: () => act("remove", targets()),
  s: () => act("spam", targets()),
  t: () => act("trust", targets()),
  b: () => ban(targets()),
  h: () => /** @type {any} */ (list.current?.querySelector("[data-history]"))?.click(),
  x: () => list.current && checkboxOf(list.current).click(),
  "*": selectAll,
  w: () => reason.focus(),
  z: undo,
  "/": () => part("[name=q]").focus(),
  "?": help,
};

root.addEventListener("click", (/** @type {any} */ { target }) => {
  const card = target.closest(".hb-post");
  const name = target.closest("button[value]:not(dialog *)")?.value;
  if (card) list.mark(card);
  if (target.name === "all") selectAll();
  const cards = card ? [card] : list.selected;
  if (name in BUTTONS) BUTTONS[name](cards);
  else if (name) act(name, cards);
  refresh();
});

// In the capture phase, ahead of the admin theme's own keys.
addEventListener(
  "keydown",
  (/** @type {any} */ event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === reason && ["Enter", "Escape"].includes(event.key)) list.focus(list.current);
    if (event.target.closest("input:not([type=checkbox]), select, dialog")) return;
    if (!(event.key in KEYS) || (event.repeat && !"jk".includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[event.key]();
    refresh();
  },
  true,
);

document.addEventListener("visibilitychange", poll);
setInterval(poll, POLL_MS);
topUp();
