/** <hubbub-comments>: shows the thread of whichever page the host is on. */

import { dress, pageUrl, translator } from "../core/core.js";
import commentsSheet from "./comments.css" with { type: "css" };
import entrySheet from "./entry.css" with { type: "css" };
import linesSheet from "./lines.css" with { type: "css" };
import english from "./strings/en.json" with { type: "json" };
import textSheet from "./text.css" with { type: "css" };
import { Thread } from "./thread.js";

/** @param {HTMLElement} host @param {ShadowRoot} root */
export default function mount(host, root) {
  const life = new AbortController();
  const { signal } = life;
  /** @type {Thread | undefined} */
  let thread;

  async function follow() {
    const t = await translator(host, "comments", english);
    const page = host.getAttribute("page") || pageUrl();
    if (signal.aborted || page == thread?.page) return;
    thread?.life.abort();
    const frame = dress(root, commentsSheet, entrySheet, linesSheet, textSheet);
    thread = new Thread(host, frame, page, t);
  }

  // A single-page app changes the address and the canonical link, in either order.
  const observer = new MutationObserver(follow);
  observer.observe(document.head, { subtree: true, childList: true, attributeFilter: ["href"] });
  window.navigation?.addEventListener("currententrychange", follow, { signal });
  addEventListener("popstate", follow, { signal });
  follow();

  return () => {
    life.abort();
    observer.disconnect();
    thread?.life.abort();
  };
}
