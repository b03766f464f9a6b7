/** The text box. A comment shows the moment it is sent, and once, whichever answer comes first. */

import { ApiError, fill, h, icon } from "../core/core.js";
import { randomKey } from "../core/reader.js";
import { SEND_ICON } from "./icons.js";

const COUNT_FROM = 20;

export class Composer {
  /** The sends under way. @type {Set<Promise<void>>} */
  #sending = new Set();
  /** A send that failed: the same text again takes the same key, so it cannot be saved twice. */
  #failed = { text: "", key: "" };
  #waitUntil = 0;
  #countdown = 0;
  /** Whether the message is about the wait, and so ends with it. */
  #explainsWait = false;
  /** @type {Promise<HTMLElement & {ensureSignedIn(): Promise<boolean>}> | undefined} */
  #bar;

  /**
   * @param {import("./types").Context} context
   * @param {import("./feed.js").Feed} feed
   * @param {HTMLElement} hearts
   */
  constructor(context, feed, hearts) {
    const { t, session, signal } = context;
    this.context = context;
    this.feed = feed;
    this.input = h("input", {
      part: "input",
      dir: "auto",
      autocomplete: "off",
      enterkeyhint: "send",
      "aria-label": t("yours"),
      onfocus: () => this.#account(),
      oninput: () => {
        fill(this.message);
        this.update();
      },
    });
    this.button = h(
      "button",
      { class: "primary send", part: "send", "aria-label": t("send") },
      icon(SEND_ICON),
    );
    this.message = h("p", { class: "message error", role: "alert" });
    this.rules = h("p", { class: "rules muted" });
    this.accountSlot = h("div", { class: "who" });
    const form = h(
      "form",
      { onsubmit: (event) => this.#submit(event) },
      this.input,
      this.button,
      hearts,
    );
    this.node = h(
      "div",
      { class: "foot composer", part: "composer" },
      this.message,
      this.rules,
      form,
      this.accountSlot,
    );
    const onchange = () => {
      this.#waitUntil = 0; // It was another person's wait, or that of the network's guests.
      if (session.user && this.input.value && this.accountSlot.matches(":focus-within"))
        this.input.focus();
      this.update();
    };
    session.addEventListener("change", onchange, { signal });
  }

  update() {
    const { t, video, session } = this.context;
    const left = video.max_length - [...this.input.value.trim()].length;
    const wait = Math.ceil((this.#waitUntil - Date.now()) / 1000);
    const slow = video.slow_seconds && t("slow", { seconds: video.slow_seconds });
    const rules = [
      wait > 0 ? t("wait", { seconds: wait }) : slow,
      video.members_only && t("members"),
      left <= COUNT_FROM && t(left < 0 ? "excess" : "left", { count: Math.abs(left) }),
    ];
    this.node.hidden = video.state == "ended";
    this.input.disabled = video.state != "live";
    this.input.placeholder = t(this.input.disabled ? "notYet" : "say");
    this.rules.textContent = rules.filter(Boolean).join(" · ");
    this.button.ariaDisabled = `${wait > 0 || left < 0 || left == video.max_length}`;
    if (wait <= 0 && this.#explainsWait) {
      this.#explainsWait = false;
      fill(this.message);
    }
    clearTimeout(this.#countdown);
    if (wait > 0) this.#countdown = setTimeout(() => this.update(), 250);
    if (session.user || session.ssoError) this.#account();
  }

  /** @param {string} name */
  mention(name) {
    this.input.value = `@${name} ${this.input.value}`;
    this.input.focus();
    this.update();
  }

  /** Sign the viewer in, or show them what that still needs. */
  async ensureSignedIn() {
    const { session } = this.context;
    if (session.user) await session.ready; // The host may be about to sign them out.
    return !!session.user || (await this.#account()).ensureSignedIn();
  }

  /**
   * The stream can outrun the answer that gives a sent comment its id. The viewer's own comments
   * are held back until it is in, and the feed then knows them.
   * @param {import("./types").LiveComment[]} comments
   */
  withoutEchoes(comments) {
    const own = comments.filter(({ user_id }) => user_id == this.context.session.user?.id);
    if (!this.#sending.size || !own.length) return comments;
    Promise.all(this.#sending).then(() => this.feed.push(own));
    return comments.filter((comment) => !own.includes(comment));
  }

  #account() {
    return (this.#bar ??= import("../account/account.js").then((module) => {
      const { session, root, signal } = this.context;
      const bar = module.default(session, root, signal);
      fill(this.accountSlot, bar);
      return bar;
    }));
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    if (this.button.ariaDisabled == "true") return;
    const typed = this.input.value;
    const signedIn = await this.ensureSignedIn();
    const { user } = this.context.session;
    // Meanwhile the viewer may have typed on or changed the text, or a second click has sent it.
    if (!signedIn || !user || !this.input.value.startsWith(typed)) return;
    const text = typed.trim();
    this.input.value = this.input.value.slice(typed.length).trimStart();
    this.input.focus();
    fill(this.message);
    const sending = this.#send(text, user).finally(() => {
      this.#sending.delete(sending);
      this.update();
    });
    this.#sending.add(sending);
    this.update();
  }

  /** @param {string} text @param {import("../core/session.js").User} user */
  async #send(text, user) {
    const { session, video, explain } = this.context;
    const key = text == this.#failed.text ? this.#failed.key : randomKey();
    const role = session.moderates ? user.badge : undefined;
    const draft = { id: key, user: user.name, user_id: user.id, badge: user.badge, role, text };
    this.#failed = { text: "", key: "" };
    this.feed.addOwn({ ...draft, status: "sending" });
    try {
      const { id, state, revision } = await session.call("POST", `videos/${video.id}/comments`, {
        body: { text },
        headers: { "Idempotency-Key": key },
      });
      const status = state == "visible" ? undefined : "held";
      this.feed.replace(key, { ...draft, id, revision, status });
      if (!role) this.#waitUntil = Date.now() + video.slow_seconds * 1000;
    } catch (error) {
      this.feed.remove(new Set([key]));
      this.#failed = { text, key };
      this.input.value = `${text} ${this.input.value}`.trim();
      const seconds = (error instanceof ApiError && error.values.retry_after) || 0;
      if (seconds) this.#waitUntil = Date.now() + seconds * 1000;
      this.update();
      this.message.textContent = await explain(error);
      this.#explainsWait = seconds > 0;
    }
  }
}
