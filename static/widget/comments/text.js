import { h } from "../core/core.js";

/** @type {{createHTML(html: string): string} | undefined} */
let policy;

/**
 * The one place where HTML enters the page. It must be what the server has cleaned.
 * @param {string} html
 */
export function richText(html) {
  const rules = { createHTML: (/** @type {string} */ cleaned) => cleaned };
  try {
    policy ??= window.trustedTypes?.createPolicy("hubbub", rules);
  } catch {
    policy = rules; // The host lists its policies, and may not be enforcing them.
  }
  const node = h("div", { class: "text", part: "text", dir: "auto" });
  node.innerHTML = (policy ?? rules).createHTML(html);
  return node;
}
