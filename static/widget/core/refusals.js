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
    const { code, detail, retryAfter: seconds } = error;
    const quoted = /“.*”/.exec(detail)?.[0] ?? "";
    // A refusal for length ends with the limit, unless it is the formatting that is too long.
    const limit = Number(detail.replaceAll(",", "").match(/\d+/g)?.pop());
    const key = code == "too_long" && limit ? "past_limit" : code;
    return t(key, { quoted, seconds, limit }) || detail;
  };
}
