/** A list of comments with their buttons. A row that has not changed keeps its node, and its focus. */

import { h } from "../../widget/core/dom.js";
import { clock } from "./desk.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} created
 * @property {string} user
 * @property {string} user_id
 * @property {string} badge
 * @property {string} text
 * @property {string} state
 * @property {string} reason
 *
 * @typedef {(act: string, row: Row) => void} OnAct The act "author" asks for their comments.
 */

/** @type {Record<string, string[]>} */
const ACTS_BY_STATE = {
  visible: ["pin", "remove", "time_out", "ban"],
  held: ["approve", "remove", "time_out", "ban"],
  removed: ["approve", "time_out", "ban"],
  spam: ["approve", "time_out", "ban"],
};
/** @type {Record<string, string>} */
const LABELS = {
  pin: "Pin",
  unpin: "Unpin",
  approve: "Approve",
  remove: "Remove",
  time_out: "Time out",
  ban: "Ban",
};

export class Lines {
  /** @type {Map<string, {row: Row, node: HTMLElement}>} */
  #drawn = new Map();

  /** @param {HTMLElement} list @param {OnAct} onact @param {string[]} [acts] In place of the usual. */
  constructor(list, onact, acts) {
    this.list = list;
    this.onact = onact;
    this.acts = acts;
  }

  get rows() {
    return [...this.#drawn.values()].map(({ row }) => row);
  }

  /** Show exactly these. @param {Row[]} rows */
  set(rows) {
    const old = this.#drawn;
    this.#drawn = new Map();
    for (const row of rows) {
      const same = old.get(row.id)?.row.state == row.state && old.get(row.id);
      this.#drawn.set(row.id, same || { row, node: this.#draw(row) });
    }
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

  /** Bring the rows up to date without moving any. @param {Row[]} rows */
  refresh(rows) {
    const fresh = new Map(rows.map((row) => [row.id, row]));
    this.set(this.rows.map((row) => fresh.get(row.id) ?? row));
  }

  /** @param {Row} row */
  #draw(row) {
    const isStaff = row.badge == "host" || row.badge == "moderator";
    const acts = (this.acts ?? ACTS_BY_STATE[row.state] ?? []).map((act) => {
      const label = act == "approve" && row.state == "removed" ? "Restore" : LABELS[act];
      // The second half of a double click may land on the row that has moved up.
      return h(
        "button",
        { class: act, onclick: ({ detail }) => detail > 1 || this.onact(act, row) },
        label,
      );
    });
    const why = row.state != "visible" && ((row.state == "held" && row.reason) || row.state);
    return h(
      "li",
      { class: row.state },
      h("time", { datetime: row.created }, clock.format(new Date(row.created))),
      h(
        "p",
        {},
        row.user_id &&
          h(
            "button",
            {
              class: "hb-author",
              title: "Show only their comments",
              onclick: () => this.onact("author", row),
            },
            h("bdi", {}, row.user),
          ),
        (isStaff || row.badge == "guest") &&
          h("span", { class: isStaff ? "hb-tag hb-blue" : "hb-tag" }, row.badge),
        h("bdi", { class: "hb-words" }, row.text),
        why && h("span", { class: row.state == "held" ? "hb-tag hb-amber" : "hb-tag hb-red" }, why),
      ),
      h("div", { role: "group", "aria-label": `Act on ${row.user}’s comment` }, ...acts),
    );
  }
}
