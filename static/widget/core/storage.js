/**
 * Local storage that carries on in memory, for the page's lifetime, when the browser refuses it.
 */

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return unsaved.has(key) ? unsaved.get(key) : JSON.parse(localStorage[`hubbub:${key}`]);
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value Any JSON; null forgets the key. */
export function remember(key, value) {
  try {
    if (value == null) localStorage.removeItem(`hubbub:${key}`);
    else localStorage.setItem(`hubbub:${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
