import { adopt, fill, h, icon } from "../../core/core.js";
import modalSheet from "./modal.css" with { type: "css" };

/** A dialog that shows one step at a time, and says what went wrong. */
export class Modal {
  #problem = h("p", { class: "error", role: "alert" });
  #node = h("dialog", { class: "account-dialog", part: "dialog", closedby: "any" });
  #step = new AbortController();
  #busy = false;

  /** @param {import("../account.js").Bar} bar */
  constructor(bar) {
    this.bar = bar;
    adopt(bar.root, modalSheet);
    bar.root.querySelector(".frame")?.append(this.#node);
    /** @type {Promise<void>} */
    this.closed = new Promise((resolve) => {
      this.#node.onclose = () => {
        this.#step.abort();
        this.#node.remove();
        resolve();
      };
    });
  }

  /**
   * Replace the step on show, and return a signal that aborts when this one goes in its turn.
   * @param {string} title @param {import("../../core/dom.js").Child[]} children
   */
  show(title, ...children) {
    this.#step.abort();
    this.#step = new AbortController();
    const cross = h(
      "button",
      { class: "close", "aria-label": this.bar.t("close"), onclick: () => this.close() },
      icon("M6 6l12 12M18 6L6 18"),
    );
    const body = h("div", {}, h("h2", {}, h("bdi", {}, title)), ...children, this.#problem, cross);
    this.report("");
    this.#node.ariaLabel = title;
    fill(this.#node, body);
    if (this.#node.isConnected) this.#node.showModal();
    /** @type {HTMLElement?} */ (body.querySelector("input, button"))?.focus();
    return this.#step.signal;
  }

  close() {
    this.#node.close();
  }

  /** @param {string} message */
  report(message) {
    this.#problem.textContent = message;
  }

  /** Do one thing at a time, and report its failure. @param {() => Promise<unknown>} work */
  async attempt(work) {
    if (this.#busy) return;
    this.report("");
    this.#node.ariaBusy = `${(this.#busy = true)}`;
    await work().catch(async (error) =>
      this.report(this.bar.t(error.code) || (await this.bar.explain(error))),
    );
    this.#node.ariaBusy = `${(this.#busy = false)}`;
  }

  /** @param {string} text @param {() => Promise<unknown>} work @param {string} [look] */
  button(text, work, look = "outline") {
    // The second click of a double click would land on the next step, which may be "Delete".
    const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && this.attempt(work);
    return h("button", { type: "button", class: look, onclick }, text);
  }

  /**
   * @param {Record<string, HTMLInputElement>} fields By their labels.
   * @param {string} submit @param {() => Promise<unknown>} work
   */
  form(fields, submit, work) {
    return h(
      "form",
      { onsubmit: (event) => (event.preventDefault(), this.attempt(work)) },
      ...Object.entries(fields).map(([label, field]) => h("label", {}, label, field)),
      h("button", { class: "primary" }, submit),
    );
  }
}
