/** <hubbub-count>: a page's number of comments. All that appear together share a request. */

import { api, fill, h, languageOf, pageUrl, translator } from "../core/core.js";

const MOST_PAGES = 100;
/** Proxies commonly refuse a request line past 8 KB. */
const LONGEST_QUERY = 7500;

/**
 * Each site's request that has not left yet.
 * @type {Map<string, {query: URLSearchParams, answer: Promise<{counts: Record<string, number>}>}>}
 */
const batches = new Map();

/** @param {string} site @param {string} page */
async function fetchCount(site, page) {
  let batch = batches.get(site);
  const length = `${batch?.query}&${new URLSearchParams({ page })}`.length;
  if (!batch || batch.query.size > MOST_PAGES || length > LONGEST_QUERY) {
    const query = new URLSearchParams({ site });
    const answer = new Promise((resolve) => setTimeout(resolve)).then(() => {
      batches.delete(site);
      return api("GET", "comments/counts", { query: [...query] });
    });
    batches.set(site, (batch = { query, answer }));
  }
  batch.query.append("page", page);
  return (await batch.answer).counts[page];
}

/** @param {HTMLElement} host @param {ShadowRoot} root */
export default function mount(host, root) {
  const life = new AbortController();
  const site = host.getAttribute("site") ?? "";
  const page = host.getAttribute("page") || host.closest("a")?.href.split("#")[0] || pageUrl();
  const speaking = translator(host, "comments");

  /** @param {number} count */
  async function show(count) {
    const t = await speaking;
    const bare = host.hasAttribute("bare");
    if (life.signal.aborted) return;
    fill(root, bare ? count.toLocaleString(languageOf(host)) : t("count", { count }));
  }

  // The element's own content stays until there is a count, and if there never is one.
  fill(root, h("slot"));
  fetchCount(site, page).then(show).catch(() => {});
  const agree = (/** @type {any} */ { detail }) => {
    if (detail.site == site && detail.page == page) show(detail.count);
  };
  addEventListener("hubbub-count", agree, { signal: life.signal });
  return () => life.abort();
}
