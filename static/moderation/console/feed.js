/**
 * The unsampled feed is a window on the database. It follows the newest comments until it is
 * paused, scrolled or pointed at; then it stands still, and earlier pages can be added below.
 */

import { get } from "../client.js";
import { part } from "./desk.js";
import { Lines } from "./lines.js";

/** @typedef {{rows: import("./lines.js").Row[], earlier: string}} Page */

const MAX_ROWS = 1200;
const TYPING_MS = 250;

/** Whether the mouse or the keyboard is on a list, so that it must not move. @param {HTMLElement} node */
export function isAimedAt(node) {
  const pointed = matchMedia("(hover: hover)").matches && node.matches(":hover");
  return pointed || node.matches(":focus-visible, :has(:focus-visible)");
}

export class Feed {
  #filter = { words: "", author: "" };
  #paused = false;
  /** Whether the rows are of another filter, and must give way even to a pause. */
  #outdated = true;
  #earlier = "";

  /** @param {import("./lines.js").Handlers} handlers @param {() => void} poll */
  constructor(handlers, poll) {
    this.poll = poll;
    this.lines = new Lines(part("feed"), handlers);
    this.scroller = part("scroller");
    let typing = 0;
    part("words").oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.#narrow({ words: part("words").value.trim() }), TYPING_MS);
    };
    part("author").onclick = () => this.showAuthor("", "");
    part("earlier").onclick = () => this.#extend();
    part("pause").onclick = () => this.#setPaused(!this.#isPaused);
    for (const type of ["scroll", "pointerenter", "pointerleave", "focusin", "focusout"]) {
      this.scroller.addEventListener(type, () => this.#drawStanding());
    }
  }

  get #isPaused() {
    return this.#paused || this.scroller.scrollTop > 0;
  }

  get #isStill() {
    const isAimed = this.lines.rows.length > 0 && isAimedAt(this.scroller);
    return !this.#outdated && (this.#isPaused || isAimed);
  }

  /**
   * Fetch the newest comments or, while still, the state of those in view.
   * @param {string[]} held The ids of the held comments on screen.
   * @returns {Promise<any>} The standing of the show, which comes with them.
   */
  async update(held) {
    const filter = this.#filter;
    const wasStill = this.#isStill;
    const { page, standing } = await this.#load(wasStill ? this.#justAboveView() : "", held);
    if (filter != this.#filter) return standing;
    if (wasStill || this.#isStill) this.lines.refresh(page.rows);
    else this.#show(page.rows, page);
    return standing;
  }

  /** @param {string} id @param {string} name */
  showAuthor(id, name) {
    part("author").hidden = !id;
    part("author").textContent = `Only ${name} ×`;
    this.#narrow({ author: id });
  }

  /** @param {{words?: string, author?: string}} change */
  #narrow(change) {
    this.#filter = { ...this.#filter, ...change };
    this.#outdated = true;
    this.scroller.scrollTop = 0;
    this.poll();
  }

  /** @param {boolean} paused */
  #setPaused(paused) {
    this.#paused = paused;
    if (!paused) this.scroller.scrollTop = 0;
    this.#drawStanding();
    this.poll();
  }

  async #extend() {
    const [filter, earlier] = [this.#filter, this.#earlier];
    this.#setPaused(true);
    // If this fails, so does the poll, which says why.
    const { page } = await this.#load(earlier).catch(() => ({}));
    if (!page || filter != this.#filter || earlier != this.#earlier) return;
    this.#show([...this.lines.rows, ...page.rows].slice(-MAX_ROWS), page);
  }

  /** A `before` whose page starts with the first row in view. */
  #justAboveView() {
    const { top } = this.scroller.getBoundingClientRect();
    const place = [...this.lines.list.children].findIndex(
      (node) => node.getBoundingClientRect().bottom > top,
    );
    const first = this.lines.rows.at(place);
    return first ? `${first.id}0` : "";
  }

  /** @param {string} before @param {string[]} [held] */
  #load(before, held = []) {
    return get("feed", { ...this.#filter, before, held });
  }

  /** @param {Page["rows"]} rows @param {Page} last */
  #show(rows, { earlier }) {
    this.lines.set(rows);
    this.#outdated = false;
    this.#earlier = earlier;
    const none = earlier ? "Nothing in this stretch of the show." : "Nothing matches.";
    part("earlier").hidden = !earlier;
    part("nothing").hidden = rows.length > 0;
    part("nothing").textContent = this.#filter.words ? none : "No comments yet.";
    this.#drawStanding();
  }

  #drawStanding() {
    part("pause").textContent = this.#isPaused ? "Resume" : "Pause";
    part("still").hidden = !this.#isStill;
    part("still").textContent = this.#isPaused ? "Paused" : "Still while you choose";
  }
}
