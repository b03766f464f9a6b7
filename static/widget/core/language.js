/** Translation. Each area keeps its catalogues in strings/LANGUAGE.json. */

import { api } from "./api.js";

/**
 * A text with {placeholders}, or one for each plural category of `count`.
 * @typedef {Record<string, string | Record<string, string>>} Catalogue
 * @typedef {(key: string, values?: Record<string, string | number | Date>) => string} Translate
 */

/**
 * The language to speak in an element: its own, its page's or the browser's.
 * @param {Element} host
 */
export function languageOf(host) {
  const tag = host.closest("[lang]")?.getAttribute("lang") || navigator.language;
  return /^(de|fr|es|ja|ar)(?![a-z])/.exec(tag.toLowerCase())?.[0] ?? "en";
}

/**
 * Make the `t` of an area. `t.learn(area)` adds the words of a part that loads later.
 * @param {Element} host
 * @param {string} area Its folder, such as "live".
 * @param {Catalogue} [english] If it ships with the code; it then stands in for a failed download.
 */
export async function translator(host, area, english) {
  const language = languageOf(host);
  const plurals = new Intl.PluralRules(language);
  const catalogue = { ...english };
  /** @param {string} area */
  async function learn(area) {
    const url = new URL(`../${area}/strings/${language}.json`, import.meta.url).href;
    Object.assign(catalogue, await (catalogues[url] ??= download(url)));
  }
  /** @type {Translate} */
  const t = (key, values = {}) => {
    const entry = catalogue[key] ?? "";
    const text =
      typeof entry == "string" ? entry : (entry[plurals.select(+values.count)] ?? entry.other);
    return text.replace(/{(\w+)}/g, (_, name) => values[name].toLocaleString(language));
  };
  if (!english) await learn(area);
  else if (language != "en") await learn(area).catch(() => {});
  return Object.assign(t, { learn });
}

/** @type {Record<string, Promise<Catalogue>>} */
const catalogues = {};

/** A failure is not kept. @param {string} url */
function download(url) {
  const answer = api("GET", url);
  answer.catch(() => delete catalogues[url]);
  return answer;
}
