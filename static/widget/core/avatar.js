import { h } from "./dom.js";

/**
 * A person's initials, on a colour that their id picks.
 * @param {string} name @param {string?} [id]
 */
export function avatar(name, id) {
  const initials = name.match(/(?<![\p{L}\p{M}\p{N}'’])[\p{L}\p{N}]/gu) ?? [...name].slice(0, 1);
  // The non-joiner keeps two Arabic initials from reading as a word.
  const text = initials.slice(0, 2).join("\u200c").toUpperCase();
  const node = h("span", { class: "avatar", part: "avatar", "aria-hidden": "true" }, text);
  let hue = 0;
  for (const letter of id || name) hue = (hue * 31 + letter.charCodeAt(0) * 47) % 360;
  node.style.setProperty("--hue", `${hue}`);
  return node;
}
