/** Plays a finished show's comments and hearts in step with a clock. */

import { api, h } from "../core/core.js";
import { scrubber } from "./scrubber.js";

const WINDOW_SECONDS = 10;
// After a seek the feed is filled with this much of what came just before.
const CONTEXT_SECONDS = 30;
const LOOK_AHEAD_SECONDS = 3;
// A longer step forward is a seek. Players report about four times a second.
const LONGEST_STEP_SECONDS = 3;
const JITTER_SECONDS = 0.5;
// A window is not kept for long, in case the stream has missed a removal.
const KEEP_MS = 20000;
const RETRY_MS = 2000;
// By then every window has been fetched afresh, and knows better than an old frame.
const AMENDMENT_MS = 2 * KEEP_MS;
// A comment's id starts with its time, as milliseconds in base 32.
const ID_TIME_LENGTH = 9;

/**
 * @typedef {object} ReplayWindow
 * @property {(import("./types").LiveComment & {at: number})[]} comments
 * @property {{at: number, delta: number, total: number}[]} hearts
 * @property {number} total The hearts before it.
 */

export class Replay {
  /** @type {Map<number, Promise<ReplayWindow>>} */
  #windows = new Map();
  /** How far the feed has got, in seconds of the show. */
  #shown = NaN;
  /** Where the feed began, after the last seek. */
  #began = NaN;
  /**
   * What the stream has said lately, which a window may not know: by id, a comment that is back,
   * or none for one that is removed.
   * @type {Map<string, {comment?: ReplayWindow["comments"][number], until: number}>}
   */
  #amendments = new Map();
  #wanted = 0;
  #busy = false;

  /**
   * @param {import("./types").Context} context
   * @param {import("./feed.js").Feed} feed
   * @param {import("./hearts.js").Hearts} hearts
   */
  constructor(context, feed, hearts) {
    const { started_at, ended_at } = context.video;
    this.context = context;
    this.feed = feed;
    this.hearts = hearts;
    this.duration = (Date.parse(ended_at ?? "") - Date.parse(started_at ?? "")) / 1000 || 0;
    this.trouble = h("span", { class: "error", role: "status" });
  }

  /** @param {import("./types").LiveComment[]} back @param {string[]} removed */
  amend(back, removed) {
    const started = Date.parse(this.context.video.started_at ?? "");
    const until = Date.now() + AMENDMENT_MS;
    const comments = back.map((comment) => {
      const created = parseInt(comment.id.slice(0, ID_TIME_LENGTH), 32);
      return { ...comment, at: Math.max(0, (created - started) / 1000) };
    });
    for (const comment of comments) this.#amendments.set(comment.id, { comment, until });
    for (const id of removed) this.#amendments.set(id, { until });
    this.feed.restore(comments.filter(({ at }) => at >= this.#began && at < this.#shown));
  }

  /** One move at a time, so a dragged slider skips all but its latest position. @param {number} seconds */
  async moveTo(seconds) {
    this.#wanted = Math.min(seconds, this.duration + 1);
    if (this.#busy) return;
    this.#busy = true;
    for (let reached; reached != this.#wanted && !this.context.signal.aborted;) {
      /** @type {number} */
      const target = this.#wanted;
      try {
        await this.#advance(target);
        reached = target;
        this.trouble.textContent = "";
      } catch (error) {
        this.trouble.textContent ||= await this.context.explain(error);
        this.#windows.clear();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#busy = false;
  }

  /** @param {number} now */
  async #advance(now) {
    const step = now - this.#shown;
    if (step <= 0 && step > -JITTER_SECONDS) return;
    const seeking = !(step > 0 && step <= LONGEST_STEP_SECONDS);
    const since = seeking ? now - CONTEXT_SECONDS : this.#shown;
    const windows = await Promise.all(this.#cover(since, now));
    /** @param {{at: number}} item */
    const isDue = ({ at }) => at >= since && at < now;
    const comments = this.#amended(windows.flatMap((each) => each.comments)).filter(isDue);
    comments.sort((one, other) => one.at - other.at);
    const beats = windows.flatMap((each) => each.hearts).filter(isDue);
    this.#shown = now;
    if (seeking) {
      this.#began = since;
      this.feed.clear();
      this.feed.catchUp(comments);
      this.hearts.setTotal(beats.at(-1)?.total ?? windows[0]?.total ?? 0);
    } else {
      this.feed.push(comments, step * 1000);
      for (const beat of beats) this.hearts.receive(beat);
    }
    // If this early fetch fails, the move that needs it says so.
    for (const ahead of this.#cover(now, now + LOOK_AHEAD_SECONDS)) ahead.catch(() => {});
  }

  /** @param {ReplayWindow["comments"]} comments */
  #amended(comments) {
    const amendments = this.#amendments;
    for (const [id, { until }] of amendments) if (until < Date.now()) amendments.delete(id);
    const back = [...amendments.values()].flatMap(({ comment }) => comment ?? []);
    return [...comments.filter(({ id }) => !amendments.has(id)), ...back];
  }

  /** The windows that hold a stretch of the show. @param {number} since @param {number} until */
  #cover(since, until) {
    const windows = [];
    const first = Math.max(0, Math.floor(since / WINDOW_SECONDS) * WINDOW_SECONDS);
    for (let from = first; from <= Math.min(until, this.duration); from += WINDOW_SECONDS) {
      windows.push(this.#windows.get(from) ?? this.#fetch(from));
    }
    return windows;
  }

  /** @param {number} from @returns {Promise<ReplayWindow>} */
  #fetch(from) {
    const { video, signal } = this.context;
    const fetched = api("GET", `videos/${video.id}/replay`, { query: { from: `${from}` }, signal });
    this.#windows.set(from, fetched);
    setTimeout(() => this.#windows.delete(from), KEEP_MS);
    return fetched;
  }
}

/**
 * Start following the player or, if there is none that tells the time, a slider of our own.
 * @param {import("./types").Context} context
 * @param {import("./types").Clock | undefined} clock
 * @param {import("./feed.js").Feed} feed
 * @param {import("./hearts.js").Hearts} hearts
 * @returns {{replay: Replay, controls: HTMLElement}} The controls take the place of the text box.
 */
export function startReplay(context, clock, feed, hearts) {
  const replay = new Replay(context, feed, hearts);
  feed.hint.hidden = false;
  feed.hint.textContent = context.t("emptyReplay");
  clock?.((seconds) => replay.moveTo(seconds - context.video.media_offset));
  const controls = clock
    ? h("span", { class: "muted" }, context.t("inStep"))
    : scrubber(context, replay.duration, (seconds) => replay.moveTo(seconds));
  return { replay, controls: h("div", { class: "replay-controls" }, replay.trouble, controls) };
}
