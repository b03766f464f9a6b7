/** One video's screen: puts the parts together and routes each frame to them. */

import { h } from "../core/core.js";
import { Announcer } from "./announcer.js";
import { Card } from "./card.js";
import { Composer } from "./composer.js";
import { Feed } from "./feed.js";
import { Heading } from "./heading.js";
import { Hearts } from "./hearts.js";
import { Player } from "./player.js";
import { Stream } from "./stream.js";

export class Show {
  /** Set once the replay starts. @type {Promise<import("./replay.js").Replay> | undefined} */
  #replaying;

  /**
   * @param {import("./types").Context} context
   * @param {() => void} restart Puts a new Show in the place of this one.
   */
  constructor(context, restart) {
    const { root, session, signal, t, video } = context;
    this.context = context;
    this.restart = restart;
    this.overlay = root.host.hasAttribute("overlay");

    this.player = new Player(context, this.overlay || root.host.getAttribute("layout") == "chat");
    this.announcer = new Announcer(context);
    this.feed = new Feed(context, {
      onshow: (comment) => this.announcer.offer(comment),
      onchoose: (comment) => this.card.open(comment),
    });
    this.heading = new Heading(context, this.feed, (pinned) => this.card.open(pinned));
    this.hearts = new Hearts(context);
    this.composer = new Composer(context, this.feed, this.hearts.node);
    this.card = new Card(context, this.feed, this.composer, {
      isPinned: (comment) => comment.id == this.heading.pinned?.id,
      onfollow: () => this.stream.identify(),
      onremove: (ids) => this.#remove(ids),
      onrevise: (comment) => {
        this.feed.replace(comment.id, comment);
        if (comment.id == this.heading.pinned?.id) this.heading.setPinned(comment);
      },
    });
    const watch = h("button", { class: "outline", onclick: () => this.#replay() }, t("watch"));
    this.foot = h("div", { class: "foot ended", hidden: true }, h("span", {}, t("over")), watch);

    const stage = h("div", { class: "stage" }, this.feed.node, this.hearts.sky, this.card.node);
    const chat = h("div", { class: "chat", part: "chat" }, this.heading.notices, stage);
    chat.append(this.composer.node, this.foot, this.announcer.node);
    this.node = h(
      "div",
      { class: "show", part: "show" },
      this.player.node,
      this.heading.node,
      chat,
    );

    this.#update();
    /** @type {Stream} */
    this.stream = new Stream(context, {
      onframe: (frame) => (this.#replaying ? this.#amend(frame) : this.#receive(frame)),
      onstatus: (status) => this.heading.setConnection(status),
    });
    session.addEventListener("change", () => this.stream.identify(), { signal });
    if (video.state == "ended" && !this.overlay) this.#replay();
  }

  /** @param {import("./types").Frame} frame */
  #receive({ video, backlog, comments, removed, pinned, hearts, viewers, sample }) {
    if (video) this.#update(video);
    if (backlog) this.feed.catchUp(backlog);
    if (comments) {
      this.feed.restore(comments.filter(({ restored }) => restored));
      this.feed.push(this.composer.withoutEchoes(comments.filter(({ restored }) => !restored)));
    }
    if (pinned !== undefined) this.heading.setPinned(pinned);
    if (removed) this.#remove(new Set(removed));
    if (hearts) this.hearts.receive(hearts);
    if (viewers !== undefined) this.heading.setViewers(viewers);
    if (sample) this.heading.setSample(sample);
  }

  /**
   * A replay takes from the stream only removals, their undoing, and a return to live.
   * @param {import("./types").Frame} frame
   */
  async #amend({ video, comments = [], removed = [] }) {
    if (video?.state == "live") return this.restart();
    (await this.#replaying)?.amend(comments, removed);
    this.#remove(new Set(removed));
  }

  /** @param {Set<string>} ids */
  #remove(ids) {
    for (const part of [this.feed, this.heading, this.announcer, this.card]) part.remove(ids);
  }

  /** @param {Partial<import("./types").Video>} [changes] */
  #update(changes) {
    const { state } = Object.assign(this.context.video, changes);
    this.hearts.button.disabled = state != "live";
    this.feed.hint.hidden = state != "live";
    this.foot.hidden = state != "ended";
    for (const part of [this.player, this.heading, this.composer]) part.update();
    this.node.part.toggle("chat-only", !!this.player.node.hidden);
  }

  #replay() {
    this.#replaying ??= this.#startReplay();
  }

  async #startReplay() {
    const { startReplay } = await import("./replay.js");
    this.heading.setReplaying();
    const { replay, controls } = startReplay(this.context, this.player.clock, this.feed, this.hearts);
    const hadFocus = this.foot.matches(":focus-within");
    this.foot.replaceChildren(controls, this.hearts.node);
    if (hadFocus) this.feed.focus();
    return replay;
  }
}
