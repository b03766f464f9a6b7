/** The held comments. One that a colleague decides says so, and keeps its place for a while. */

import { part } from "./desk.js";
import { isAimedAt } from "./feed.js";
import { Lines } from "./lines.js";

/** @typedef {import("./lines.js").Row} Row */

const LINGER_MS = 5000;
const MAX_ROWS = 100;

export class Held {
  /** When each decided row was first seen so. @type {Map<string, number>} */
  #decided = new Map();

  /** @param {import("./lines.js").Handlers} handlers */
  constructor(handlers) {
    this.lines = new Lines(part("held"), handlers, { isDecided: (row) => row.state != "held" });
  }

  get ids() {
    return this.lines.rows.map(({ id }) => id);
  }

  /** New ones join at the end. Under the mouse, only the producer's own acts take any away.
   * @param {Row[]} held @param {Row[]} decided */
  update(held, decided) {
    const now = performance.now();
    this.#decided = new Map(decided.map(({ id }) => [id, this.#decided.get(id) ?? now]));
    const old = [...this.#decided].filter(([, since]) => now - since > LINGER_MS);
    const dropped = isAimedAt(part("held-scroller")) ? [] : old.map(([id]) => id);
    this.lines.refresh([...held, ...decided], dropped);
    const shown = new Set(this.ids);
    const added = held.filter(({ id }) => !shown.has(id));
    this.lines.set([...this.lines.rows, ...added].slice(0, MAX_ROWS));
  }

  /** @param {Row} row */
  drop({ id }) {
    this.lines.refresh([], [id]);
  }
}
