/** What a widget needs once the reader can take part. These too ship as one file. */

import formSheet from "./forms.css" with { type: "css" };

export * from "./refusals.js";
export * from "./session.js";
export * from "./socket.js";

/** Styles for fields and menus, to `adopt`. */
export const forms = formSheet;

/** A value for the Idempotency-Key header. `randomUUID` is missing on plain HTTP pages. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
