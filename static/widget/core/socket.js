import { apiUrl } from "./core.js";

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 30000;

/**
 * Milliseconds to wait after so many failures: random, so that a crowd does not return at once.
 * @param {number} failures
 */
export function retryDelay(failures) {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS) * (0.5 + Math.random());
}

/**
 * Keep a WebSocket open.
 * @param {string} path
 * @param {object} options
 * @param {Record<string, string>} [options.query]
 * @param {(frame: any) => void} options.onframe
 * @param {() => void} [options.onopen]
 * @param {(failures: number, final: boolean) => void} [options.onclose]
 *   `failures` counts closes since the last frame; `final` means the server said not to retry.
 */
export function connect(path, { query, onframe, onopen, onclose }) {
  const url = apiUrl(path, query).href.replace("http", "ws");
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = 0;
  let failures = 0;

  function close() {
    clearTimeout(timer);
    removeEventListener("online", restart);
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function restart() {
    close();
    addEventListener("online", restart);
    socket = new WebSocket(url);
    socket.onopen = () => onopen?.();
    socket.onmessage = ({ data }) => {
      failures = 0;
      onframe(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      const final = code >= 4400 && code < 4500;
      failures++;
      if (final) close();
      else timer = setTimeout(restart, retryDelay(failures));
      onclose?.(failures, final);
    };
  }

  /** Send a message, if the socket is open. @param {object} message */
  function send(message) {
    if (socket?.readyState == WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  restart();
  return { send, restart, close };
}
