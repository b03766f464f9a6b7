/** Staying connected: a WebSocket where one gets through, server-sent events where none does. */

import { connect, retryDelay } from "../core/reader.js";
import { listen } from "./events.js";

const CONNECT_TIMEOUT_MS = 8000;
// The server speaks at least every 20 s. Longer silence is a dead line, or a computer that has slept.
const SILENCE_MS = 35000;
const WATCH_EVERY_MS = 2000;

/** @typedef {"connected" | "reconnecting" | "refused"} Connection */

export class Stream {
  #transport = "socket";
  #hasWorked = false;
  #failures = 0;
  #deadline = Infinity;
  #retry = 0;
  /** @type {{close(): void, send?(message: object): void} | undefined} */
  #link;

  /**
   * @param {import("./types").Context} context
   * @param {{onframe(frame: import("./types").Frame): void, onstatus(status: Connection): void}} listeners
   */
  constructor(context, listeners) {
    this.context = context;
    this.listeners = listeners;
    this.watchdog = setInterval(() => Date.now() > this.#deadline && this.#lose(), WATCH_EVERY_MS);
    this.resume = () => this.#failures && this.#open();
    addEventListener("online", this.resume);
    context.signal.addEventListener("abort", () => this.close());
    this.#open();
  }

  /** Tell the server who is watching, so that it puts their friends first. */
  identify() {
    if (this.#link?.send) this.#link.send({ token: this.context.session.token ?? "" });
    else if (this.#link) this.#open();
  }

  close() {
    this.#hangUp();
    clearInterval(this.watchdog);
    removeEventListener("online", this.resume);
  }

  #open() {
    this.#hangUp();
    this.#deadline = Date.now() + CONNECT_TIMEOUT_MS;
    // A transport that has worked is given up slowly: most likely the server is restarting.
    const triesOther = (this.#failures + 1) % (this.#hasWorked ? 4 : 2) == 0;
    const transport = (this.#transport == "socket") != triesOther ? "socket" : "events";

    /** @param {import("./types").Frame} frame */
    const onframe = (frame) => {
      if (this.#failures) this.listeners.onstatus("connected");
      this.#transport = transport;
      this.#hasWorked = true;
      this.#failures = 0;
      this.#deadline = Date.now() + SILENCE_MS;
      this.listeners.onframe(frame);
    };
    const { video, session } = this.context;
    this.#link =
      transport == "socket"
        ? connect(`videos/${video.id}/ws`, {
            onframe,
            onopen: () => session.token && this.identify(),
            onclose: (_, final) => this.#lose(final),
          })
        : listen(`videos/${video.id}/comments/stream`, session.token, {
            onframe,
            onclose: (final) => this.#lose(final),
          });
  }

  /** @param {boolean} [final] The server said not to retry. */
  #lose(final) {
    this.#hangUp();
    this.listeners.onstatus(final ? "refused" : "reconnecting");
    if (final) this.close();
    else this.#retry = setTimeout(() => this.#open(), retryDelay(++this.#failures));
  }

  #hangUp() {
    clearTimeout(this.#retry);
    this.#deadline = Infinity;
    this.#link?.close();
    this.#link = undefined;
  }
}
