/** How the queue and the console call the server. */

import { api } from "../widget/core/api.js";

/** @typedef {Record<string, string | number | (string | number)[]>} Fields */

/**
 * What came of an act.
 * @typedef {object} Report
 * @property {string} message
 * @property {number[]} entries Those of the log that an undo would name.
 * @property {number} refused
 */

const READ_TIMEOUT_MS = 15_000;
/** A bulk act on hundreds of people takes its time. */
const ACT_TIMEOUT_MS = 120_000;

/** @param {Fields} fields */
const toPairs = (fields) =>
  Object.entries(fields).flatMap(([name, values]) => [values].flat().map((v) => [name, `${v}`]));

/**
 * The page's own query goes along. What goes wrong is thrown in words fit to show.
 * @param {string} method @param {string} path Relative to the page.
 * @param {string[][]} query @param {import("../widget/core/api.js").Call} options
 */
async function call(method, path, query, options) {
  try {
    return await api(method, location.pathname + path, {
      ...options,
      query: [...new URLSearchParams(location.search), ...query],
      credentials: "same-origin",
    });
  } catch (error) {
    const { status, detail } = /** @type {import("../widget/core/api.js").ApiError} */ (error);
    const isUnreachable = !status || status >= 500;
    const advice = isUnreachable
      ? "The server cannot be reached. Try again."
      : "Reload this page, and sign in again if it asks.";
    throw new Error(detail || advice, { cause: error });
  }
}

/** @param {string} path @param {Fields} [fields] */
export function get(path, fields = {}) {
  return call("GET", path, toPairs(fields), { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
}

/** @param {string} path @param {Fields} fields */
export function post(path, fields) {
  const token = /** @type {HTMLInputElement} */ (
    document.querySelector("[name=csrfmiddlewaretoken]")
  );
  return call("POST", path, [], {
    form: new URLSearchParams(toPairs({ ...fields, [token.name]: token.value })),
    signal: AbortSignal.timeout(ACT_TIMEOUT_MS),
  });
}

/**
 * Run a job now and again, while the page is in view. One that is slow, such as a search of a
 * long show, is given a longer rest.
 * @param {() => Promise<void>} job @param {number} restMs
 * @returns {() => Promise<void>} Runs it at once.
 */
export function repeat(job, restMs) {
  let timer = setTimeout(run);
  async function run() {
    clearTimeout(timer);
    const start = performance.now();
    if (!document.hidden) await job();
    const slowRestMs = Math.min(3 * (performance.now() - start), 10 * restMs);
    clearTimeout(timer);
    timer = setTimeout(run, Math.max(restMs, slowRestMs));
  }
  document.addEventListener("visibilitychange", run);
  return run;
}
