/** The box that comments are written in: formatting, preview, the draft, and sending. */

import accountBar from "../../account/account.js";
import { adopt, api, fill, h, icon } from "../../core/core.js";
import { randomKey } from "../../core/reader.js";
import editorSheet from "./editor.css" with { type: "css" };

/** @import { Actions, Draft } from "./actions.js" */

/** @type {[string, string, string, string?][]} A name, an icon, and what goes before and after. */
const FORMATS = [
  ["bold", "M7 12h6a3.5 3.5 0 0 0 0-7H7v14h7a3.5 3.5 0 0 0 0-7", "**", "**"],
  ["italic", "M10 5h8M6 19h8M14 5l-4 14", "*", "*"],
  ["link", "M9 16H7a4 4 0 0 1 0-8h2M15 8h2a4 4 0 0 1 0 8h-2M9 12h6", "[", "](https://)"],
  ["quote", "M10 12H5V7h5v6q0 4-4 4M19 12h-5V7h5v6q0 4-4 4", "> "],
  ["list", "M5 7h0M5 12h0M5 17h0M9 7h10M9 12h10M9 17h10", "- "],
  ["code", "m9 7-5 5 5 5M15 7l5 5-5 5", "`", "`"],
];

/**
 * Wrap the selection or, with nothing to go after it, begin each of its lines.
 * @param {HTMLTextAreaElement} field @param {string} before @param {string} [after]
 */
function format(field, before, after) {
  const { value, selectionStart, selectionEnd } = field;
  const start = after ? selectionStart : value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  // A double click can take the space after a word, which would undo the emphasis.
  const chosen = value.slice(start, selectionEnd).trimEnd();
  const text = after ? before + chosen + after : chosen.replace(/^/gm, before);
  field.focus();
  field.setSelectionRange(start, start + chosen.length);
  // Nothing newer keeps the change in the browser's undo history.
  document.execCommand("insertText", false, text);
  if (after) field.setSelectionRange(start + before.length, start + before.length + chosen.length);
}

/**
 * @param {Actions} actions @param {HTMLElement} box @param {HTMLTextAreaElement} field
 * @param {object} use
 * @param {string} use.name What its draft is kept under, until a merge renames `box.dataset.draft`.
 * @param {string} use.label
 * @param {(draft: Draft) => Promise<import("../shapes.js").Comment>} use.send
 * @param {string} [use.original] The text being edited.
 * @param {() => void} [use.onclose] With it, the box can be cancelled, and goes once sent.
 */
export function editor(actions, box, field, { name, label, send, original = "", onclose }) {
  const { t, thread, session, root } = actions;
  const life = new AbortController();
  const account = accountBar(session, root, AbortSignal.any([life.signal, thread.life.signal]));
  const preview = h("div", { class: "preview", hidden: true, "aria-live": "polite" });
  const refusal = h("p", { class: "error", role: "alert", part: "refusal" });
  const toggle = h("button", { onclick: () => showPreview(!field.hidden) }, t("preview"));
  const submit = h("button", { class: "primary", part: "send", onclick: onsubmit }, t(label));
  const formats = FORMATS.map(([key, outline, before, after]) => {
    const onclick = () => format(field, before, after);
    return h("button", { title: t(key), "aria-label": t(key), onclick }, icon(outline));
  });
  let draft = actions.draft(name) ?? { text: original, key: randomKey() };

  function keep() {
    if (field.value != draft.text) draft = { text: field.value, key: randomKey() };
    actions.draft(box.dataset.draft, draft.text == original ? null : draft);
    fill(refusal);
  }

  /** @param {boolean} shown */
  async function showPreview(shown) {
    const text = field.value;
    try {
      const { html } =
        shown && text.trim()
          ? await api("POST", "comments/preview", { body: { text } })
          : { html: "" };
      fill(preview, thread.richText(html));
    } catch (error) {
      return fill(refusal, await actions.explain(error));
    }
    toggle.ariaPressed = `${shown}`;
    preview.hidden = !shown;
    field.hidden = shown;
    for (const button of formats) button.disabled = shown;
  }

  function clear() {
    field.value = original;
    keep();
    showPreview(false);
    if (!onclose) return;
    life.abort();
    box.remove();
    onclose();
  }

  async function onsubmit() {
    if (submit.ariaDisabled) return;
    keep();
    if (!draft.text.trim()) {
      fill(refusal, t("empty"));
      return field.focus();
    }
    submit.ariaDisabled = "true";
    field.readOnly = true;
    try {
      if (!(await account.ensureSignedIn())) return;
      const comment = await send(draft);
      clear();
      actions.changes.accept(comment);
      actions.announce(t(comment.state == "held" ? "sentHeld" : "sent"));
      if (!thread.tree.entries.has(comment.id)) await thread.goHome();
      thread.tree.entries.get(comment.id)?.reveal(!original, "nearest");
    } catch (error) {
      fill(refusal, await actions.explain(error));
    } finally {
      submit.ariaDisabled = null;
      field.readOnly = false;
    }
  }

  box.dataset.draft = name;
  field.value ||= draft.text;
  field.oninput = keep;
  field.onkeydown = (event) => {
    if (event.key == "Enter" && (event.ctrlKey || event.metaKey)) onsubmit();
    if (event.key == "Escape" && onclose && !event.isComposing && field.value == original) clear();
  };
  keep();
  toggle.ariaPressed = "false";
  adopt(root, editorSheet);
  box.classList.add("open");
  const cancel = onclose && h("button", { onclick: clear }, t("cancel"));
  box.append(
    preview,
    h("div", { class: "formats" }, ...formats, toggle),
    refusal,
    h("div", { class: "foot" }, account, h("span", {}, cancel, submit)),
  );
}
