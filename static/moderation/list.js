/** The queue's cards: which is current, which are selected, and swapping in fresh ones. */

/** @param {string} html A card, as the server rendered it. @returns {HTMLElement} */
export function parseCard(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return /** @type {HTMLElement} */ (template.content.firstElementChild);
}

/** @param {HTMLElement} card @returns {HTMLInputElement} */
export const checkboxOf = (card) => /** @type {HTMLInputElement} */ (card.firstElementChild);

export class CardList {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** Cards that have left the tab stay, hidden, so that undo returns them to their place. */
  get all() {
    return /** @type {HTMLElement[]} */ ([...this.element.children]);
  }

  get shown() {
    return this.all.filter((card) => !card.hidden);
  }

  get selected() {
    return this.shown.filter((card) => checkboxOf(card).checked);
  }

  get current() {
    return this.shown.find((card) => card.ariaCurrent);
  }

  /** @param {string | undefined} key */
  find(key) {
    return this.all.find((card) => card.dataset.key === key);
  }

  /** @param {HTMLElement | undefined} card */
  mark(card) {
    for (const other of this.all) other.ariaCurrent = other === card ? "true" : null;
  }

  /** @param {HTMLElement | undefined} card */
  focus(card) {
    if (!card) return;
    this.mark(card);
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  /** The nearest card on that side that is not being acted on. @param {1 | -1} step */
  neighbour(step) {
    const cards = step > 0 ? this.all : this.all.reverse();
    const from = cards.findIndex((card) => card.ariaCurrent);
    return cards.slice(from + 1).find((card) => !card.hidden && !card.ariaBusy);
  }

  /** @param {HTMLElement} fresh */
  replace(fresh) {
    const old = this.find(fresh.dataset.key);
    if (!old) return;
    const hadFocus = old.contains(document.activeElement);
    fresh.ariaCurrent = old.ariaCurrent;
    checkboxOf(fresh).checked = checkboxOf(old).checked;
    old.replaceWith(fresh);
    if (fresh.ariaCurrent && fresh.hidden) this.focus(this.neighbour(1) ?? this.neighbour(-1));
    else if (hadFocus) this.focus(fresh);
  }

  /** Put cards in their places, newest first. @param {HTMLElement[]} cards */
  add(cards) {
    for (const card of cards) {
      if (this.find(card.dataset.key)) {
        this.replace(card);
        continue;
      }
      const created = Number(card.dataset.created);
      const older = this.all.find((other) => Number(other.dataset.created) < created);
      this.element.insertBefore(card, older ?? null);
    }
  }
}
