/** What a viewer or a moderator can do about one comment. */

import { ApiError, fill, h, icon } from "../core/core.js";
import { CLOSE_ICON } from "./icons.js";
import { drawComment } from "./line.js";

/** @typedef {import("./types").LiveComment} LiveComment */

const TIME_OUT_MINUTES = 5;

export class Card {
  /** @type {LiveComment | undefined} */
  #comment;
  /** Whether an act is under way. A second would conflict with it. */
  #acting = false;
  /** Whether the card tells of a conflict, and so outlasts its comment. */
  #conflicted = false;

  /**
   * @param {import("./types").Context} context
   * @param {import("./feed.js").Feed} feed
   * @param {import("./composer.js").Composer} composer
   * @param {object} show
   * @param {(comment: LiveComment) => boolean} show.isPinned
   * @param {() => void} show.onfollow
   * @param {(ids: Set<string>) => void} show.onremove
   * @param {(comment: LiveComment) => void} show.onrevise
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

  /** @param {LiveComment} comment @param {boolean} [gone] It is no longer in the chat. */
  open(comment, gone) {
    const { t, session, video } = this.context;
    const others = comment.user_id != session.user?.id;
    const running = video.state != "ended";
    /** @param {string} label @param {() => unknown} act @param {string} [kind] */
    const offer = (label, act, kind = "") => {
      // The second click of a double click may land on a button that the first brought up.
      const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && act();
      return h("button", { class: `outline ${kind}`, onclick }, label);
    };
    const pin = this.show.isPinned(comment) ? "unpin" : "pin";
    const actable = session.moderates && !gone;
    const bannable = session.moderates && others && !comment.role;
    const minutes = TIME_OUT_MINUTES;
    const acts = h(
      "div",
      { class: "acts" },
      !gone && others && running && offer(t("reply"), () => this.#reply(comment)),
      !gone && others && running && comment.user_id && this.#followButton(comment),
      others && !session.moderates && offer(t("report"), () => this.#report(comment)),
      actable && running && offer(t(pin), () => this.#moderate(comment, pin)),
      actable && offer(t("remove"), () => this.#moderate(comment, "remove"), "danger"),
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
    const effect = bannable && h("p", { class: "effect muted" }, t("banEffect"));
    this.#comment = comment;
    this.#conflicted = false;
    this.node.classList.toggle("gone", !!gone);
    this.#say("");
    this.node.ariaLabel = t("options", { name: comment.user });
    fill(this.node, quote, this.result, acts, effect);
    this.feed.hold("card", true);
    this.node.show();
  }

  /** @param {Set<string>} ids */
  remove(ids) {
    if (!this.#comment || !ids.has(this.#comment.id)) return;
    if (this.node.open && (this.#acting || this.#conflicted)) return;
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
    const isSent = await this.#call("POST", this.#path(comment, "report"), {});
    if (isSent) this.#say(this.context.t("reported"));
  }

  /** @param {LiveComment} comment @param {string} act @param {object} [terms] */
  async #moderate(comment, act, terms) {
    if (this.#acting) return;
    const { session, explain } = this.context;
    const body = { ...terms, seen: comment.revision ?? 0 };
    this.#acting = true;
    try {
      await session.call("POST", this.#path(comment, act), { body });
      if (this.#comment == comment) this.node.close();
      if (act == "remove" || act == "ban") this.show.onremove(new Set([comment.id]));
    } catch (error) {
      const refusal = await explain(error);
      if (error instanceof ApiError && error.code == "changed") this.#revise(comment, error.values);
      this.#say(refusal, true);
    } finally {
      this.#acting = false;
    }
  }

  /**
   * Show a comment as a colleague has left it. A live comment's text never changes.
   * @param {LiveComment} seen @param {Record<string, any>} now
   */
  #revise(seen, { state, revision }) {
    const comment = { ...seen, revision };
    const gone = state != "visible";
    if (gone) this.show.onremove(new Set([comment.id]));
    else this.show.onrevise(comment);
    this.open(comment, gone);
    this.#conflicted = true;
    this.node.querySelector("button")?.focus();
  }

  /** @param {LiveComment} comment @param {string} act */
  #path({ id }, act) {
    return `videos/${this.context.video.id}/comments/${id}/${act}`;
  }

  /** @param {string} method @param {string} path @param {object} [body] @returns {Promise<boolean>} Whether it worked. */
  async #call(method, path, body) {
    const { t, session, explain } = this.context;
    try {
      if (!(await this.composer.ensureSignedIn())) return this.#say(t("signIn"));
      await session.call(method, path, { body });
      return true;
    } catch (error) {
      return this.#say(await explain(error), true);
    }
  }

  /** @param {string} text @param {boolean} [isError] */
  #say(text, isError) {
    this.result.classList.toggle("error", !!isError);
    this.result.textContent = text;
    return false;
  }
}
