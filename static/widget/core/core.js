/** What every widget needs before it can paint. Import these from here: they ship as one file. */

export * from "./api.js";
export * from "./avatar.js";
export * from "./dom.js";
export * from "./language.js";
export * from "./page.js";
export * from "./storage.js";
export * from "./theme.js";
