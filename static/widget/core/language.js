/** Translation. Each area keeps its catalogues in strings/LANGUAGE.json. */

import { api } from "./api.js";

/**
 * A text with {placeholders}, or one for each plural category of `count`.
 * @typedef {Record<string, string | Record<string, string>>} Catalogue
 * @typedef {(key: string, values?: Record<string, string | number>) => string} Translate
 */

/**
 * The language to speak in an element: its own, its page's or the browser's.
 * @param {Element} host
 */
export function languageOf(host) {
  const tag = host.closest("[lang]")?.getAttribute("lang") || navigator.language;
  return /^(de|fr|es|ja|ar)(?![a-z])/.exec(tag.toLowerCase())?.[0] ?? "en";
}

/** @type {Record<string, Promise<Catalogue>>} */
const catalogues = {};

/**
 * Make the `t` of an area. English ships with the code, and stands in if a catalogue cannot be had.
 * @param {Element} host
 * @param {string} area Its folder, such as "live".
 * @param {Catalogue} english
 * @returns {Promise<Translate>}
 */
export async function translator(host, area, english) {
  const language = languageOf(host);
  const url = new URL(`../${area}/strings/${language}.json`, import.meta.url).href;
  const catalogue =
    language == "en" ? english : await (catalogues[url] ??= api("GET", url).catch(() => english));
  const plurals = new Intl.PluralRules(language);
  return (key, values = {}) => {
    const entry = catalogue[key] ?? english[key] ?? "";
    const text =
      typeof entry == "string" ? entry : (entry[plurals.select(+values.count)] ?? entry.other);
    return text.replace(/{(\w+)}/g, (_, name) => values[name].toLocaleString(language));
  };
}
