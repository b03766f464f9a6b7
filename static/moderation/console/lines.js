/** A list of comments with their buttons. A row that has not changed keeps its node, and its focus. */

import { h } from "../../widget/core/dom.js";
import { isRepeatClick, markShifted } from "../clicks.js";
import { clock, part } from "./desk.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} key
 * @property {number} revision
 * @property {string} created
 * @property {string} user
 * @property {string} user_id
 * @property {string} badge
 * @property {string} text
 * @property {string} state
 * @property {string} reason
 * @property {string} changed_by
 * @property {string} change Who last changed it and how, in a sentence.
 * @property {string} ban Its author's ban, in words.
 * @property {number[]} buttons Places in BUTTONS.
 *
 * @typedef {{label: string, act: string, minutes: number | ""}} Button
 *
 * @typedef {object} Handlers
 * @property {(button: Button, row: Row) => Promise<void>} act Settles once the row is up to date.
 * @property {(row: Row) => void} showAuthor
 */

/** A row whose buttons have changed takes no click that was aimed at the old ones. */
const LOCK_MS = 800;
/** @type {Button[]} */
const BUTTONS = JSON.parse(part("buttons").textContent);

export class Lines {
  /** @type {Map<string, {row: Row, node: HTMLElement}>} */
  #drawn = new Map();

  /**
   * @param {HTMLElement} list @param {Handlers} handlers
   * @param {object} [options]
   * @param {string} [options.only] The one act to offer.
   * @param {(row: Row) => boolean} [options.isDecided] Such a row says why in place of its buttons.
   */
  constructor(list, handlers, { only, isDecided } = {}) {
    this.list = list;
    this.handlers = handlers;
    this.only = only;
    this.isDecided = isDecided;
  }

  get rows() {
    return [...this.#drawn.values()].map(({ row }) => row);
  }

  /** Show exactly these. @param {Row[]} rows */
  set(rows) {
    const old = this.#drawn;
    this.#drawn = new Map(rows.map((row) => [row.id, this.#redraw(row, old.get(row.id))]));
    for (const [id, { node }] of old) {
      if (this.#drawn.get(id)?.node == node) continue;
      if (node.querySelector(":focus-visible")) this.list.parentElement?.focus();
      node.remove();
    }
    let next = this.list.firstChild;
    for (const { node } of this.#drawn.values()) {
      if (node == next) next = node.nextSibling;
      else this.list.insertBefore(node, next);
    }
  }

  /** Bring the rows up to date, adding none. @param {Row[]} rows @param {string[]} [dropped] Ids. */
  refresh(rows, dropped = []) {
    const fresh = new Map(rows.map((row) => [row.id, row]));
    const kept = this.rows.filter(({ id }) => !dropped.includes(id));
    const height = this.list.offsetHeight;
    this.set(kept.map((row) => fresh.get(row.id) ?? row));
    if (Math.abs(this.list.offsetHeight - height) > 1) markShifted(this.list);
  }

  /** @param {Row} row @param {{row: Row, node: HTMLElement}} [old] */
  #redraw(row, old) {
    if (!old) return { row, node: this.#draw(row) };
    // An answer that was overtaken tells of the past.
    if (row.revision < old.row.revision || JSON.stringify(row) == JSON.stringify(old.row)) return old;
    const node = this.#draw(row);
    node.style.minHeight = `${old.node.getBoundingClientRect().height}px`;
    disableUntil(node, new Promise((resolve) => setTimeout(resolve, LOCK_MS)));
    return { row, node };
  }

  /** @param {Row} row */
  #draw(row) {
    const buttons = row.buttons
      .map((place) => BUTTONS[place])
      .filter(({ act }) => act == (this.only ?? act))
      .map((button) => {
        const onclick = (/** @type {any} */ event) => {
          if (isRepeatClick(event) || event.currentTarget.ariaDisabled) return;
          disableUntil(node, this.handlers.act(button, row));
        };
        return h("button", { class: button.minutes ? false : button.act, onclick }, button.label);
      });
    const onclick = () => this.handlers.showAuthor(row);
    const author = h(
      "button",
      { class: "hb-author", title: "Show only their comments", onclick },
      h("bdi", {}, row.user || "Deleted account"),
    );
    const isStaff = row.badge == "host" || row.badge == "moderator";
    const isDecided = this.isDecided?.(row);
    /** @type {HTMLElement} */
    const node = h(
      "li",
      { class: row.state },
      h("time", { datetime: row.created }, clock.format(new Date(row.created))),
      h(
        "p",
        {},
        row.user_id && author,
        (isStaff || row.badge == "guest") && tag(row.badge, isStaff ? "hb-blue" : ""),
        row.ban && h("span", { class: "hb-tag hb-red", title: row.ban }, "Banned"),
        h("bdi", { class: "hb-words" }, row.text),
        !isDecided && drawStatus(row),
      ),
      isDecided
        ? h("bdi", { class: "hb-change" }, row.change)
        : h("div", { role: "group", "aria-label": `Act on ${row.user}’s comment` }, ...buttons),
    );
    return node;
  }
}

/** @param {string} text @param {string} colour */
const tag = (text, colour) => h("span", { class: `hb-tag ${colour}` }, text);

/** @param {Row} row */
function drawStatus({ state, reason, changed_by: by }) {
  if (state == "held") return tag(reason || state, "hb-amber");
  return state != "visible" && tag(by ? `${state} by ${by}` : state, "hb-red");
}

/** A disabled button would lose the focus. @param {HTMLElement} node @param {Promise<unknown>} end */
async function disableUntil(node, end) {
  const buttons = [...node.querySelectorAll("[role=group] button")];
  for (const button of buttons) button.ariaDisabled = "true";
  await end;
  for (const button of buttons) button.ariaDisabled = null;
}
