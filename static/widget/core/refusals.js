import { ApiError, translator } from "./core.js";
import refusals from "./strings/en.json" with { type: "json" };

/**
 * Make the function that puts a failure into words: the catalogue's for its code, else the server's.
 * Only the words for an unreachable server load beforehand, since most readers are never refused.
 * @param {Element} host
 * @returns {Promise<(error: unknown) => Promise<string>>}
 */
export async function explainer(host) {
  const t = await translator(host, "core", refusals);
  return async (error) => {
    if (!(error instanceof ApiError)) return t("failed");
    const { code, detail, values } = error;
    if (code != "offline") await t.learn("core/refusals").catch(() => {});
    // Such as "changed_spam", "too_long_limit" or "banned_until".
    const variant = `${code}_${values.act ?? (values.until ? "until" : values.limit && "limit")}`;
    const facts = { ...values, until: new Date(values.until) };
    return t(variant, facts) || t(code, facts) || detail;
  };
}
