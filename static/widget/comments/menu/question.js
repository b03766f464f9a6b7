import accountBar from "../../account/account.js";
import { adopt, fill, h } from "../../core/core.js";
import questionSheet from "./question.css" with { type: "css" };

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
      fill(refusal, actions.explain(error));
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

  const yes = h("button", { class: "primary", onclick }, t(verb));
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
