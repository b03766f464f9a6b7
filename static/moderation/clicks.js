/** Keeping a click from landing on something other than what it was aimed at. */

const SHIFT_MS = 400;
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** A list whose rows have just moved takes no clicks for a moment. @param {Element} list */
export function markShifted(list) {
  list.classList.add("hb-shifted");
  clearTimeout(timers.get(list));
  const timer = setTimeout(() => list.classList.remove("hb-shifted"), SHIFT_MS);
  timers.set(list, timer);
}

/** The second half of a double click may find another row in its place. @param {MouseEvent} event */
export const isRepeatClick = (event) => event.detail > 1;
