/** <hubbub-comments>: shows the thread of whichever page the host is on. */

import { api, dress, pageUrl, recall, translator } from "../core/core.js";
import commentsSheet from "./comments.css" with { type: "css" };
import entrySheet from "./entry.css" with { type: "css" };
import linesSheet from "./lines.css" with { type: "css" };
import textSheet from "./text.css" with { type: "css" };
import { SORTS, Thread } from "./thread.js";

/** @param {HTMLElement} host @param {ShadowRoot} root */
export default function mount(host, root) {
  const life = new AbortController();
  const { signal } = life;
  /** @type {Thread | undefined} */
  let thread;
  let shown = "";

  async function follow() {
    const page = host.getAttribute("page") || pageUrl();
    if (page == shown) return;
    shown = page;
    // The first screen and the catalogue travel side by side.
    const site = host.getAttribute("site") ?? "";
    const sort = [recall("sort"), host.getAttribute("sort"), "top"].find((s) => SORTS.includes(s));
    const first = api("GET", "comments", { query: { site, page, sort }, signal });
    first.catch(() => {}); // The thread reports it.
    const t = await translator(host, "comments");
    if (signal.aborted || page != shown) return;
    thread?.life.abort();
    const frame = dress(root, commentsSheet, entrySheet, linesSheet, textSheet);
    thread = new Thread(host, frame, { site, page, sort }, t, first);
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
