import { ApiError, translator } from "./core.js";
import refusals from "./strings/en.json" with { type: "json" };

/**
 * Make the function that puts a failure into words: the catalogue's for its code, else the server's.
 * @param {Element} host
 * @returns {Promise<(error: unknown) => string>}
 */
export async function explainer(host) {
  const t = await translator(host, "core", refusals);
  return (error) => {
    if (!(error instanceof ApiError)) return t("failed");
    const quoted = /“.*”/.exec(error.detail)?.[0] ?? "";
    return t(error.code, { quoted, seconds: error.retryAfter }) || error.detail;
  };
}
