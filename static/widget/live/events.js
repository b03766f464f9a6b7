/** Hubbub's server-sent events, read with `fetch`: an EventSource cannot send a token. */

import { apiUrl } from "../core/core.js";

/**
 * Gather whole events into the frame that a WebSocket would have carried.
 * @param {string[]} events
 * @returns {import("./types").Frame}
 */
function toFrame(events) {
  /** @type {Record<string, any>} */
  const frame = {};
  for (const event of events) {
    const [, name, data] = /^(?:event: (\w+)\n)?data: (.*)$/s.exec(event) ?? [];
    if (!data) continue;
    const value = JSON.parse(data);
    if (!name) (frame.comments ??= []).push(value);
    else if (name == "removed") (frame.removed ??= []).push(...value);
    else frame[name] = name == "video" ? { ...frame.video, ...value } : value;
  }
  return frame;
}

/**
 * Read a stream until it ends, or is closed.
 * @param {string} path
 * @param {string | undefined} token
 * @param {{onframe(frame: import("./types").Frame): void, onclose(final: boolean): void}} listeners
 */
export function listen(path, token, { onframe, onclose }) {
  const line = new AbortController();

  /** @param {string} [bearer] @returns {Promise<boolean>} Whether to stay away. */
  async function read(bearer) {
    const response = await fetch(apiUrl(path), {
      signal: line.signal,
      credentials: "omit",
      cache: "no-store",
      headers: bearer ? { Authorization: `Bearer ${bearer}` } : {},
    });
    if (response.status == 401 && bearer) return read(); // Watching needs no token.
    if (!response.ok || !response.body) return response.status == 404;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop() ?? "";
      onframe(toFrame(events));
    }
    return false;
  }

  read(token)
    .catch(() => false)
    .then((final) => line.signal.aborted || onclose(final));
  return { close: () => line.abort() };
}
