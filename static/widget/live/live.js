/** `<hubbub-live>`: finds the video, then hands the element to a Show. */

import { api, ApiError, dress, fill, h, languageOf, translator } from "../core/core.js";
import { explainer, forms, joinSession, retryDelay } from "../core/reader.js";
import chatSheet from "./chat.css" with { type: "css" };
import layoutSheet from "./layout.css" with { type: "css" };
import overlaySheet from "./overlay.css" with { type: "css" };
import { Show } from "./show.js";
import english from "./strings/en.json" with { type: "json" };

/** @param {HTMLElement} host @param {ShadowRoot} root */
export default function mount(host, root) {
  const life = new AbortController();
  const frame = dress(root, forms, layoutSheet, chatSheet, overlaySheet);
  const words = Promise.all([translator(host, "live", english), explainer(host)]);
  const id = host.getAttribute("video")?.trim() || "none";

  async function load(failures = 0) {
    const run = new AbortController();
    const signal = AbortSignal.any([life.signal, run.signal]);
    const restart = () => {
      run.abort();
      setTimeout(load, retryDelay(1));
    };
    try {
      const video = await api("GET", `videos/${encodeURIComponent(id)}`, { signal });
      const [t, explain] = await words;
      if (signal.aborted) return;
      const session = joinSession(video.site, host, signal);
      const context = { video, session, root, signal, t, explain, language: languageOf(host) };
      fill(frame, new Show(context, restart).node);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const [t, explain] = await words;
      const missing = error.status == 404;
      const reason = missing ? t("missing") : await explain(error);
      if (signal.aborted) return;
      fill(frame, h("p", { class: "empty" }, reason));
      if (!missing) setTimeout(load, retryDelay(failures + 1), failures + 1);
    }
  }

  fill(frame, h("div", { class: "show" }));
  load();
  return () => life.abort();
}
