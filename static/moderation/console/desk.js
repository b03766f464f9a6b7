/** What the console's scripts share. */

export const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** @param {string} id @returns {any} */
export const part = (id) => document.getElementById(id);
