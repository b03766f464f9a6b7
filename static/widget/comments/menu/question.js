import accountBar from "../../account/account.js";
import { adopt, fill, h } from "../../core/core.js";
import questionSheet from "./question.css" with { type: "css" };

/** @param {string} label */
export function reasonField(label) {
  return h("input", { maxlength: 500, dir: "auto", placeholder: label, "aria-label": label });
}

/**
 * Ask before acting, under the comment concerned. A reader who is not signed in can do so there.
 * @param {import("../actions/actions.js").Actions} actions
 * @param {import("../entry.js").Entry} entry
 * @param {string} verb The key of the button's text; with "Ask" after it, of the question's.
 * @param {HTMLElement[]} fields
 * @param {() => Promise<unknown>} act
 */
export function ask(actions, entry, verb, fields, act) {
  const { t, session, root, thread } = actions;
  const life = new AbortController();
  const signal = AbortSignal.any([life.signal, thread.life.signal]);
  const account = !session.user && accountBar(session, root, signal);
  const question = t(`${verb}Ask`, { name: entry.comment.author?.name ?? "" });
  const refusal = h("p", { class: "error", role: "alert", part: "refusal" });

  function close() {
    life.abort();
    if (panel.matches(":focus-within")) entry.article.focus({ preventScroll: true });
    panel.remove();
  }

  async function onclick() {
    if (yes.ariaDisabled) return;
    yes.ariaDisabled = "true";
    try {
      if (account && !(await account.ensureSignedIn())) return;
      await act();
      close();
    } catch (error) {
      fill(refusal, await actions.explain(error));
    } finally {
      yes.ariaDisabled = null;
    }
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key, target, isComposing }) {
    if (isComposing) return;
    if (key == "Escape") close();
    if (key == "Enter" && target instanceof HTMLInputElement) onclick();
  }

  // The second click of a double click could confirm what the first was refused for.
  const onconfirm = (/** @type {MouseEvent} */ { detail }) => detail < 2 && onclick();
  const yes = h("button", { class: "primary", onclick: onconfirm }, t(verb));
  const buttons = h("span", {}, h("button", { onclick: close }, t("cancel")), yes);
  const panel = h(
    "div",
    {
      class: "question",
      part: "question",
      role: "group",
      "aria-label": question,
      onkeydown,
      onclose: close,
    },
    h("strong", {}, question),
    ...fields,
    refusal,
    h("div", { class: "foot" }, account, buttons),
  );
  adopt(root, questionSheet);
  actions.note(entry, "");
  entry.slot.querySelector(".question")?.dispatchEvent(new Event("close"));
  entry.slot.prepend(panel);
  (fields[0] ?? yes).focus();
}
