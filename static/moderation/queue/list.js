/** The queue's cards: which is current, which are selected, and swapping in fresh ones. */

import { markShifted } from "../clicks.js";
import { Card, parseCard } from "./card.js";

export class CardList {
  /** Cards that have left the tab stay, hidden, so that undo returns them to their place. */
  all;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.all = [...element.querySelectorAll("article")].map((each) => new Card(each));
  }

  get shown() {
    return this.all.filter((card) => !card.element.hidden);
  }

  /** Those that still wait for this moderator. */
  get open() {
    return this.shown.filter((card) => !card.isDecided);
  }

  get selected() {
    return this.shown.filter((card) => card.checkbox.checked);
  }

  get current() {
    return this.shown.find((card) => card.element.ariaCurrent);
  }

  /** @param {string | undefined} key */
  find(key) {
    return this.all.find((card) => card.key === key);
  }

  /** @param {Card | undefined} card */
  mark(card) {
    for (const other of this.all) other.element.ariaCurrent = other === card ? "true" : null;
  }

  /** @param {Card | undefined} card */
  focus(card) {
    if (!card) return;
    this.mark(card);
    // An answer that arrives while the next reason is being typed must not turn it into acts.
    if (!document.activeElement?.matches("input:not([type=checkbox])")) {
      card.element.focus({ preventScroll: true });
    }
    card.element.scrollIntoView({ block: "nearest" });
  }

  /** The nearest of some cards on that side. @param {1 | -1} step @param {Card[]} [among] */
  neighbour(step, among = this.shown) {
    const cards = step > 0 ? this.all : this.all.toReversed();
    const from = cards.findIndex((card) => card.element.ariaCurrent);
    return cards.slice(from + 1).find((card) => among.includes(card) && !card.isLeaving);
  }

  moveOn() {
    this.focus(this.neighbour(1, this.open) ?? this.neighbour(-1, this.open));
  }

  /** Make a change to the cards, and see to the cursor and the pointer. @param {() => void} make */
  change(make) {
    const [height, current] = [this.element.offsetHeight, this.current];
    const hadFocus = this.element.contains(document.activeElement);
    make();
    if (Math.abs(this.element.offsetHeight - height) > 1) markShifted(this.element);
    if (current && !this.current) this.moveOn();
    else if (hadFocus && !this.element.contains(document.activeElement)) {
      this.current?.element.focus({ preventScroll: true });
    }
  }

  /** @param {{cards: string[], missing?: string[]}} answer */
  update({ cards, missing = [] }) {
    for (const fresh of cards.map(parseCard)) this.find(fresh.dataset.asked)?.update(fresh);
    for (const key of missing) this.find(key)?.markMissing();
  }

  /**
   * Put cards in their places, newest first. Those on screen are left to `update`.
   * @param {string[]} cards @returns {Card[]} Those that are new on screen.
   */
  add(cards) {
    const added = [];
    for (const element of cards.map(parseCard)) {
      const known = this.find(element.dataset.key);
      if (known && !known.element.hidden) continue;
      const card = known ?? this.#insert(element);
      known?.update(element);
      added.push(card);
    }
    return added;
  }

  /** @param {HTMLElement} element */
  #insert(element) {
    const [card, created] = [new Card(element), Number(element.dataset.created)];
    const older = this.all.find((other) => Number(other.element.dataset.created) < created);
    this.element.insertBefore(element, older?.element ?? null);
    this.all.splice(older ? this.all.indexOf(older) : this.all.length, 0, card);
    return card;
  }
}
