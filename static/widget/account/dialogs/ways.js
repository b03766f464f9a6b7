/**
 * Signing in by e-mail or in a popup. Both end with a short code, traded here for a token.
 * A popup passes its code along by itself; if the host page has cut it off, the reader types it.
 */

import { api, apiUrl, h, languageOf } from "../../core/core.js";
import { randomKey } from "../../core/reader.js";

/**
 * @param {import("./modal.js").Modal} modal
 * @param {() => unknown} onsignin
 * @param {string} [reason] Why the reader is being asked.
 */
export function showWays(modal, onsignin, reason) {
  const { session, root, ways, t } = modal.bar;
  const { site } = session;
  const language = languageOf(root.host);
  const { email: byEmail, providers } = ways;
  const name = h("input", { autocomplete: "nickname", maxlength: 60, dir: "auto", required: true });
  const email = h("input", { type: "email", autocomplete: "email", dir: "ltr", required: true });
  name.value = modal.bar.name;

  function showChoices() {
    const isOpen = byEmail || providers.length > 0;
    const note = reason ?? (!isOpen && t(ways.guests ? "guestsOnly" : "hostOnly"));
    modal.show(
      t("signIn"),
      note && h("p", {}, note),
      ...providers.map((provider) =>
        modal.button(t("continueWith", provider), () => openPopup(provider.id)),
      ),
      byEmail && providers.length > 0 && h("p", { class: "muted or" }, t("or")),
      byEmail && modal.form({ [t("name")]: name, [t("email")]: email }, t("sendCode"), sendCode),
      modal.button(t("staff"), () => openPopup("staff"), isOpen ? "" : "outline"),
    );
  }

  async function sendCode() {
    const body = { site, name: name.value, email: email.value, language };
    const { ticket } = await api("POST", "sessions/email", { body });
    askForCode(ticket, t("codeSent", { email: email.value }));
  }

  /** @param {string} way A provider's id, or "staff". */
  async function openPopup(way) {
    const ticket = randomKey();
    const url = apiUrl("signin", { site, origin: location.origin, ticket, way, language });
    if (!window.open(url, "_blank", "popup,width=480,height=640")) return modal.report(t("blocked"));
    const signal = askForCode(ticket, t("finishInPopup"));
    addEventListener(
      "message",
      ({ origin, data, source }) => {
        if (origin != url.origin || data?.ticket != ticket) return;
        /** @type {Window?} */ (source)?.close();
        modal.attempt(() => redeem(ticket, data.code));
      },
      { signal },
    );
  }

  /** @param {string} ticket @param {string} instruction */
  function askForCode(ticket, instruction) {
    const code = h("input", {
      class: "code",
      inputmode: "numeric",
      autocomplete: "one-time-code",
      "aria-describedby": "code-help",
      dir: "ltr",
      required: true,
    });
    return modal.show(
      t("signIn"),
      h("p", { id: "code-help" }, instruction),
      modal.form({ [t("code")]: code }, t("signIn"), () => redeem(ticket, code.value)),
      modal.button(t("back"), async () => showChoices(), ""),
    );
  }

  /** @param {string} ticket @param {string} code */
  async function redeem(ticket, code) {
    session.accept(await api("POST", "sessions/code", { body: { site, ticket, code } }));
    await onsignin();
  }

  showChoices();
}
