/** What a viewer or a moderator can do about one comment. */

import { fill, h, icon } from "../core/core.js";
import { CLOSE_ICON } from "./icons.js";
import { drawComment } from "./line.js";

/** @typedef {import("./types").LiveComment} LiveComment */

const TIME_OUT_MINUTES = 5;

export class Card {
  /** @type {LiveComment | undefined} */
  #comment;

  /**
   * @param {import("./types").Context} context
   * @param {import("./feed.js").Feed} feed
   * @param {import("./composer.js").Composer} composer
   * @param {{isPinned(comment: LiveComment): boolean, onfollow(): void}} show
   */
  constructor(context, feed, composer, show) {
    this.context = context;
    this.feed = feed;
    this.composer = composer;
    this.show = show;
    this.result = h("p", { class: "message", role: "status" });
    /** @type {HTMLDialogElement} */
    this.node = h("dialog", {
      class: "card",
      part: "card",
      onclose: () => feed.hold("card", this.node.open),
      onkeydown: ({ key }) => key == "Escape" && this.node.close(),
    });
    addEventListener(
      "pointerdown",
      (event) => event.composedPath().includes(this.node) || this.node.close(),
      {
        signal: context.signal,
      },
    );
  }

  /** @param {LiveComment} comment */
  open(comment) {
    const { t, session, video } = this.context;
    const others = comment.user_id != session.user?.id;
    const running = video.state != "ended";
    /** @param {string} label @param {() => unknown} onclick @param {string} [kind] */
    const offer = (label, onclick, kind = "") =>
      h("button", { class: `outline ${kind}`, onclick }, label);
    const pin = this.show.isPinned(comment) ? "unpin" : "pin";
    const bannable = session.moderates && others && !comment.role;
    const minutes = TIME_OUT_MINUTES;
    const acts = h(
      "div",
      { class: "acts" },
      others && running && offer(t("reply"), () => this.#reply(comment)),
      others && running && comment.user_id && this.#followButton(comment),
      others && !session.moderates && offer(t("report"), () => this.#report(comment)),
      session.moderates && running && offer(t(pin), () => this.#moderate(comment, pin)),
      session.moderates && offer(t("remove"), () => this.#moderate(comment, "remove"), "danger"),
      bannable &&
        running &&
        offer(
          t("timeOut", { minutes }),
          () => this.#moderate(comment, "ban", { minutes }),
          "danger",
        ),
      bannable && offer(t("ban"), () => this.#moderate(comment, "ban"), "danger"),
    );
    const close = h(
      "button",
      { "aria-label": t("close"), onclick: () => this.node.close() },
      icon(CLOSE_ICON),
    );
    const quote = h("div", { class: "quote" }, ...drawComment(comment, this.context), close);
    this.#comment = comment;
    this.#say("");
    this.node.ariaLabel = t("options", { name: comment.user });
    fill(this.node, quote, acts, this.result);
    this.feed.hold("card", true);
    this.node.show();
  }

  /** @param {Set<string>} ids */
  remove(ids) {
    if (!this.#comment || !ids.has(this.#comment.id)) return;
    if (this.node.matches(":focus-within")) this.feed.focus();
    this.node.close();
    fill(this.node);
  }

  /** @param {LiveComment} comment */
  #reply({ user }) {
    this.node.close();
    this.composer.mention(user);
  }

  /** @param {LiveComment} comment */
  #followButton({ user, user_id }) {
    const { t, session } = this.context;
    let following = false;
    /** @param {boolean} now */
    const draw = (now) => (button.textContent = t((following = now) ? "unfollow" : "follow"));
    const toggle = async () => {
      if (!(await this.#call(following ? "DELETE" : "PUT", `follows/${user_id}`))) return;
      draw(!following);
      this.#say(following ? t("followed", { name: user }) : "");
      this.show.onfollow();
    };
    const button = h("button", { class: "outline", onclick: toggle }, t("follow"));
    // If the list cannot be had, the button offers Follow, which is harmless to repeat.
    if (session.user)
      session.call("GET", "follows").then(
        ({ users }) => draw(users.includes(user_id)),
        () => {},
      );
    return button;
  }

  /** @param {LiveComment} comment */
  async #report(comment) {
    if (await this.#act(comment, "report")) this.#say(this.context.t("reported"));
  }

  /** @param {LiveComment} comment @param {string} act @param {object} [body] */
  async #moderate(comment, act, body) {
    if (await this.#act(comment, act, body)) this.node.close();
  }

  /** @param {LiveComment} comment @param {string} act @param {object} [body] */
  #act({ id }, act, body = {}) {
    return this.#call("POST", `videos/${this.context.video.id}/comments/${id}/${act}`, body);
  }

  /** @param {string} method @param {string} path @param {object} [body] @returns {Promise<boolean>} Whether it worked. */
  async #call(method, path, body) {
    const { t, session, explain } = this.context;
    try {
      if (!(await this.composer.ensureSignedIn())) return this.#say(t("signIn"));
      await session.call(method, path, { body });
      return true;
    } catch (error) {
      return this.#say(explain(error), true);
    }
  }

  /** @param {string} text @param {boolean} [isError] */
  #say(text, isError) {
    this.result.classList.toggle("error", !!isError);
    this.result.textContent = text;
    return false;
  }
}
