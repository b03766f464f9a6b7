/** Spreads each batch of comments over the time until the next, so the feed flows. */

const LONGEST_GAP_MS = 100;

/** @template Item */
export class Pacer {
  /** @type {{item: Item, due: number}[]} */
  #queue = [];
  #timer = 0;

  /** @param {(items: Item[]) => void} release */
  constructor(release) {
    this.release = release;
  }

  /**
   * The first item is released at once if none waits, and the last within `spread` milliseconds.
   * @param {Item[]} items @param {number} spread
   */
  push(items, spread) {
    // A background tab's timers hardly run: what is overdue goes now, so nothing piles up.
    this.#releaseDue();
    const waiting = [...this.#queue.map(({ item }) => item), ...items];
    const gap = Math.min(LONGEST_GAP_MS, spread / waiting.length);
    const first = this.#queue[0]?.due ?? performance.now();
    this.#queue = waiting.map((item, place) => ({ item, due: first + place * gap }));
    this.#releaseDue();
  }

  /** Release all that waits. */
  flush() {
    for (const waiting of this.#queue) waiting.due = 0;
    this.#releaseDue();
  }

  /** @param {(item: Item) => boolean} isUnwanted */
  drop(isUnwanted) {
    this.#queue = this.#queue.filter(({ item }) => !isUnwanted(item));
  }

  #releaseDue() {
    clearTimeout(this.#timer);
    const now = performance.now();
    const ready = this.#queue.splice(0, this.#queue.filter(({ due }) => due <= now).length);
    const [next] = this.#queue;
    if (next) this.#timer = setTimeout(() => this.#releaseDue(), next.due - now);
    if (ready.length) this.release(ready.map(({ item }) => item));
  }
}
