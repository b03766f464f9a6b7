/** One comment in the queue. It outlives the elements that the server renders for it. */

/** How long a card that someone else has changed is on screen before it takes an act. */
const READING_MS = 1500;
const TICK_MS = 100;

/** @param {string} html @returns {HTMLElement} */
export function parseCard(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return /** @type {HTMLElement} */ (template.content.firstElementChild);
}

export class Card {
  /** Whether a verdict on it is on its way, with no undo after it. */
  isLeaving = false;
  #requests = 0;
  /** Whether this moderator's own act took it off the tab. */
  #hasLeft = false;
  /** The revisions that this moderator's own acts made. @type {Set<number>} */
  #own = new Set();
  #lockTimer = 0;
  #lockSpares = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** Changes since this revision are news to the moderator. */
    this.known = this.revision;
  }

  get key() {
    return this.element.dataset.key ?? "";
  }

  get revision() {
    return Number(this.element.dataset.revision);
  }

  get author() {
    return this.element.dataset.author;
  }

  get checkbox() {
    return /** @type {HTMLInputElement} */ (this.element.firstElementChild);
  }

  get buttons() {
    return [...this.element.querySelectorAll("button")];
  }

  get isDecided() {
    return "decided" in this.element.dataset;
  }

  get isMissing() {
    return "missing" in this.element.dataset;
  }

  /** Who changed it and how, if someone else has. */
  get change() {
    return this.#part(".hb-change").textContent ?? "";
  }

  /** Whether a key or a bulk act may land on it. @param {string} [act] */
  takes(act) {
    return !this.isDecided && (!this.#lockTimer || act === this.#lockSpares);
  }

  /**
   * The revision to act on: the one that was on screen, moved on only by the moderator's own acts.
   * @param {number} seen
   */
  advance(seen) {
    while (this.#own.has(seen + 1)) seen++;
    return seen;
  }

  /** A card stays on screen while any request about it is under way. @param {1 | -1} step */
  countRequest(step) {
    this.#requests += step;
    if (!this.#requests) this.isLeaving = false;
    this.#draw();
  }

  /** @param {HTMLElement} fresh */
  update(fresh) {
    const [old, revision, text] = [this.element, this.revision, this.#text];
    const [wasDecided, wasChecked] = [this.isDecided, this.checkbox.checked];
    const height = old.getBoundingClientRect().height;
    const isOwn = "own" in fresh.dataset;
    old.replaceWith((this.element = fresh));
    fresh.ariaCurrent = old.ariaCurrent;
    this.checkbox.checked = wasChecked;

    if (isOwn) this.#own.add((this.known = this.revision));
    else if (this.change) fresh.style.minHeight = `${height}px`;
    this.#hasLeft = "offTab" in fresh.dataset && (isOwn || (this.#hasLeft && !this.#requests));
    const isEdited = this.#text !== text;
    fresh.toggleAttribute("data-edited", isEdited || "edited" in old.dataset);
    const isNews = !isOwn && (this.revision !== revision || this.isDecided !== wasDecided);
    if (isEdited || isNews) this.lock();
    this.#draw();
  }

  /** Its page or video has been deleted. */
  markMissing() {
    Object.assign(this.element.dataset, { decided: "", missing: "" });
    this.#part(".hb-change").textContent = "This comment no longer exists.";
    this.#draw();
  }

  dismiss() {
    this.#hasLeft = true;
    this.#draw();
  }

  /** Take no act until it has been in view long enough to be read. @param {string} [spares] */
  lock(spares = "") {
    let leftMs = READING_MS;
    // A lock that spares an act must not weaken one that does not.
    this.#lockSpares = this.#lockTimer && !this.#lockSpares ? "" : spares;
    clearInterval(this.#lockTimer);
    this.#lockTimer = setInterval(() => {
      if (this.#isInView) leftMs -= TICK_MS;
      if (leftMs > 0) return;
      clearInterval(this.#lockTimer);
      this.#lockTimer = 0;
      this.#draw();
    }, TICK_MS);
    this.#draw();
  }

  get #text() {
    return this.#part(".hb-text").textContent;
  }

  get #isInView() {
    const { top, bottom } = this.#part(".hb-text:not(:empty), .hb-acts").getBoundingClientRect();
    const isCovered = document.hidden || document.querySelector(".hb-dialog[open]");
    return !isCovered && bottom > 0 && top < innerHeight;
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.element.querySelector(selector));
  }

  #draw() {
    this.element.hidden = this.#hasLeft && !this.#requests;
    this.element.ariaBusy = this.#requests ? "true" : null;
    const isLocked = this.#lockTimer > 0 && !this.#lockSpares;
    for (const button of this.buttons) button.disabled = isLocked || this.isMissing;
  }
}
