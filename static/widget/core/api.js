/** The HTTP client. No request carries a cookie, unless it asks to. */

/** A refusal from the server or, with status 0 and the code "offline", no answer at all. */
export class ApiError extends Error {
  /** @param {Response} [response] @param {Record<string, any>} [body] */
  constructor(response, { code = "offline", detail = "", ...values } = {}) {
    super(detail);
    this.status = response?.status ?? 0;
    this.code = code;
    this.detail = detail;
    /** The facts in `detail`, such as `limit` or `retry_after`. */
    this.values = values;
  }
}

/**
 * The address of a route, under whatever prefix Hubbub is served at.
 * A path that starts with a slash came from the server, and has the prefix already.
 * @param {string} path Such as "comments/counts".
 * @param {Record<string, string> | string[][]} [query]
 */
export function apiUrl(path, query) {
  // This file is served from PREFIX/widget/VERSION/core/.
  const url = new URL(path, new URL("../../..", import.meta.url));
  if (query) url.search = `${new URLSearchParams(query)}`;
  return url;
}

/**
 * @typedef {object} Call
 * @property {Record<string, string> | string[][]} [query]
 * @property {object} [body] Sent as JSON.
 * @property {URLSearchParams} [form] Sent in place of a body.
 * @property {RequestCredentials} [credentials]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {RequestCache} [cache]
 * @property {boolean} [keepalive]
 */

/**
 * Call a route and return its JSON, if it has any. Throws an ApiError.
 * @param {string} method @param {string} path @param {Call} [call]
 * @returns {Promise<any>}
 */
export async function api(method, path, { query, body, form, headers, ...options } = {}) {
  const response = await fetch(apiUrl(path, query), {
    credentials: "omit",
    ...options,
    method,
    headers: { ...headers, ...(body && { "Content-Type": "application/json" }) },
    body: form ?? JSON.stringify(body),
  }).catch(() => {
    throw new ApiError();
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok || (response.status == 200 && !answer)) throw new ApiError(response, answer);
  return answer;
}
