/**
 * Acting and undoing. What a key means is settled when it is pressed: the cards, their revisions
 * and where the cursor goes. The request follows in its turn.
 */

import { post } from "../client.js";
import { drawCounts, list, part, reason, say } from "./page.js";
import { enqueue, topUp } from "./sync.js";

/**
 * @typedef {import("./card.js").Card} Card
 * @typedef {import("../client.js").Fields} Fields
 * @typedef {import("../client.js").Report} Report
 * @typedef {Map<Card, number>} Aim Cards, with the revision that each showed.
 * @typedef {{cards: Card[], entries: number[]}} Step An act. Its entries come with its answer.
 */

const MAX_CARDS_PER_ACT = 200;

/** @type {Step[]} */
const steps = [];
let failures = 0;

/** @param {Card[]} cards @returns {Aim} */
export const aimAt = (cards) =>
  new Map(cards.slice(0, MAX_CARDS_PER_ACT).map((card) => [card, card.revision]));

/** @param {HTMLButtonElement} button @param {Aim} aim @param {Record<string, string>} [terms] */
export function act({ value: name, dataset }, aim, terms = {}) {
  const cards = [...aim.keys()];
  const checked = cards.filter((card) => card.checkbox.checked);
  const why = terms.reason ?? reason.value;
  /** @type {Step} */
  const step = { cards, entries: [] };
  steps.push(step);
  reason.value = "";
  for (const card of cards) {
    card.checkbox.checked = false;
    card.isLeaving = dataset.target === "comment";
  }
  if (list.current?.isLeaving) list.moveOn();

  const getFields = () => {
    const posts = [...aim].map(([card, seen]) => `${card.key}@${card.advance(seen)}`);
    return { ...terms, act: name, posts, reason: why };
  };
  send(cards, getFields, (report, wasSent) => {
    step.entries = report?.entries ?? [];
    if (!step.entries.length && steps.includes(step)) steps.splice(steps.indexOf(step), 1);
    if (!report || (report.refused && !step.entries.length)) reason.value ||= why;
    if (report || !wasSent) return;
    // Back to how things were, so that the same key tries the same thing again. Any other key
    // that is already on its way down was meant for the next card.
    for (const card of checked) card.checkbox.checked = true;
    for (const card of cards) card.lock(name);
    list.focus(cards[0]);
  });
}

export function undo() {
  const step = steps.pop();
  if (!step) return;
  const depth = steps.length;
  for (const card of step.cards) card.isLeaving = false;
  const getFields = () => (step.entries.length ? { act: "undo", entries: step.entries } : null);
  send(step.cards, getFields, (report) => {
    if (report) step.entries = report.entries;
    if (step.entries.length) steps.splice(depth, 0, step);
  });
  list.focus(step.cards[0]);
}

/**
 * A request that fails takes those behind it along: they were asked for on the strength of it.
 * @param {Card[]} cards
 * @param {() => Fields | null} getFields Called in its turn. Null if there is nothing to ask.
 * @param {(report: Report | undefined, wasSent: boolean) => void} finish
 */
function send(cards, getFields, finish) {
  const failuresBefore = failures;
  for (const card of cards) card.countRequest(1);
  enqueue(async () => {
    const fields = failures === failuresBefore && getFields();
    const request = fields && post("act/", { ...fields, shown: nameRelated(cards) });
    const answer = await Promise.resolve(request || undefined).catch((error) => {
      failures++;
      say(error.message);
    });
    list.change(() => {
      if (answer) list.update(answer);
      for (const card of cards) card.countRequest(-1);
    });
    finish(answer, Boolean(fields));
    part("[value=undo]").hidden = !steps.length;
    if (!answer) return;
    drawCounts(answer.counts);
    say(answer.message);
    topUp();
  });
}

/** An act changes the history, and maybe the state, of the author's other cards too.
 * @param {Card[]} cards */
function nameRelated(cards) {
  const authors = new Set(cards.map((card) => card.author));
  const related = new Set([...cards, ...list.all.filter((card) => authors.has(card.author))]);
  return [...related].slice(0, MAX_CARDS_PER_ACT).map((card) => `${card.key}@${card.known}`);
}
