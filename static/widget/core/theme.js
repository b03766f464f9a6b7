import { fill, h } from "./dom.js";
import { languageOf } from "./language.js";
import themeSheet from "./theme.css" with { type: "css" };

/**
 * Add style sheets to a shadow root, once.
 * @param {ShadowRoot} root @param {CSSStyleSheet[]} sheets
 */
export function adopt(root, ...sheets) {
  root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, ...sheets])];
}

/**
 * Empty a shadow root and return the themed frame that a widget goes in.
 * @param {ShadowRoot} root @param {CSSStyleSheet[]} sheets
 */
export function dress(root, ...sheets) {
  const lang = languageOf(root.host);
  const frame = h("div", { class: "frame", part: "frame", lang, dir: lang == "ar" && "rtl" });
  // Light text means a dark page, however the page came to be dark. The probe inherits the
  // text colour, as "oklab(LIGHTNESS A B)", and its transition tells when that changes.
  const match = () =>
    frame.classList.toggle("on-dark", parseFloat(getComputedStyle(probe).color.slice(6)) > 0.62);
  /** @type {HTMLElement} */
  const probe = h("i", { class: "probe", ontransitionend: match });
  // From outside a shadow root, typing looks like keys pressed on the page: its shortcuts would fire.
  for (const type of ["keydown", "keypress", "keyup"]) {
    frame.addEventListener(type, (event) => {
      if (/** @type {Element} */ (event.target).matches("input,textarea")) event.stopPropagation();
    });
  }
  adopt(root, themeSheet, ...sheets);
  fill(root, probe, frame);
  match();
  return frame;
}
