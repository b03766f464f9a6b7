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
  const gauge = h("i");
  const match = () => matchPage(root.host, frame, gauge);
  // The probe's transitions tell when the page's colours change, and its animation when it comes
  // out of hiding. The second look is for a page that fades from one theme to the other.
  const onchange = () => (match(), setTimeout(match, 1000));
  const probe = h("i", { class: "probe", ontransitionend: onchange, onanimationend: match }, gauge);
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

/**
 * Go dark on a dark page, and stand apart from one on which the widget could not be read.
 * @param {Element} host @param {Element} frame @param {HTMLElement} gauge
 */
function matchPage(host, frame, gauge) {
  /** From 0 to 1; undefined if mostly transparent. @param {string} colour */
  function lightness(colour) {
    gauge.style.color = `color-mix(in oklab,${colour} 100%,red)`;
    const [, light, , , alpha] = getComputedStyle(gauge).color.split(/[ (/)]+/);
    return +(alpha || 1) < 0.5 ? undefined : +light;
  }
  const ink = lightness("currentColor") ?? 0;
  /** @param {any} node @returns {number} */
  function behind(node) {
    if (!node) return lightness("Canvas") ?? 1;
    const { backgroundColor, backgroundImage } = getComputedStyle(node);
    // A picture cannot be measured, but the page's text was chosen to be read on it.
    if (backgroundImage != "none") return +(ink < 0.62);
    return lightness(backgroundColor) ?? behind(node.parentElement ?? node.parentNode?.host);
  }
  const paper = behind(host);
  frame.classList.toggle("on-dark", paper < 0.6);
  frame.classList.toggle("apart", Math.abs(ink - paper) < 0.4 || (paper > 0.4 && paper < 0.85));
}
