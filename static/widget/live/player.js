/** The video beside the feed, and the clock that a replay follows. No third party's script is loaded. */

import { fill, h } from "../core/core.js";
import { locateMedia } from "./media.js";

const GREET_EVERY_MS = 500;

/**
 * The messages that each embedded player speaks: a greeting, which is repeated until it answers,
 * what to ask for then, and where its reports keep the position.
 * @type {Record<string, {greeting: object, requests: object[], position(message: any): unknown}>}
 */
const PROTOCOLS = {
  youtube: {
    greeting: { event: "listening", id: 1, channel: "widget" },
    requests: [],
    position: (message) => message.info?.currentTime,
  },
  vimeo: {
    greeting: { method: "ping" },
    requests: ["timeupdate", "seeked"].map((value) => ({ method: "addEventListener", value })),
    position: (message) => message.data?.seconds,
  },
};

export class Player {
  #address = "";
  node = h("div", { class: "media", part: "media", hidden: true });

  /** @param {import("./types").Context} context @param {boolean} unwanted */
  constructor(context, unwanted) {
    this.context = context;
    this.unwanted = unwanted || context.root.host.hasAttribute("player");
  }

  update() {
    const { media_url, title } = this.context.video;
    if (this.unwanted || media_url == this.#address) return;
    this.#address = media_url;
    const { kind, src } = locateMedia(media_url) ?? {};
    this.node.hidden = !src;
    if (!src) fill(this.node);
    else if (kind == "file") {
      fill(
        this.node,
        h("video", {
          src,
          controls: true,
          playsinline: true,
          preload: "metadata",
          "aria-label": title,
        }),
      );
    } else {
      const frame = h("iframe", {
        src,
        title,
        allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
        referrerpolicy: "strict-origin-when-cross-origin",
        sandbox: "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox",
      });
      fill(this.node, frame);
    }
  }

  /**
   * The clock of our player or the host's, if it tells the time.
   * @returns {import("./types").Clock | undefined}
   */
  get clock() {
    const { root, signal } = this.context;
    const own = document.getElementById(root.host.getAttribute("player") ?? "");
    const player = own ?? this.node.firstElementChild;
    if (player instanceof HTMLMediaElement) {
      return (ontime) => {
        const report = () => ontime(player.currentTime);
        player.addEventListener("timeupdate", report, { signal });
        report();
      };
    }
    if (!(player instanceof HTMLIFrameElement)) return;
    const protocol = PROTOCOLS[locateMedia(player.src)?.kind ?? ""];
    return protocol && ((ontime) => followFrame(player, protocol, ontime, signal));
  }
}

/**
 * @param {HTMLIFrameElement} frame
 * @param {PROTOCOLS[string]} protocol
 * @param {(seconds: number) => void} ontime
 * @param {AbortSignal} signal
 */
function followFrame(frame, { greeting, requests, position }, ontime, signal) {
  // Nothing sent is private, and until it loads the frame does not have the player's origin.
  const post = (/** @type {object} */ message) =>
    frame.contentWindow?.postMessage(JSON.stringify(message), "*");
  let greeter = setInterval(post, GREET_EVERY_MS, greeting);
  /** @param {MessageEvent} event */
  const hear = ({ source, data }) => {
    if (source != frame.contentWindow) return;
    if (greeter) requests.forEach(post);
    clearInterval(greeter);
    greeter = 0;
    const seconds = position(typeof data == "string" ? JSON.parse(data) : data);
    if (typeof seconds == "number") ontime(seconds);
  };
  addEventListener("message", hear, { signal });
  signal.addEventListener("abort", () => clearInterval(greeter));
  ontime(0);
}
