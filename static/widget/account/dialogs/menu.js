/** What a signed-in reader can do with their account. */

import { h, languageOf } from "../../core/core.js";
import { showWays } from "./ways.js";

/** @param {import("./modal.js").Modal} modal @param {import("../../core/session.js").User} user */
export function showMenu(modal, user) {
  const { session, t } = modal.bar;
  const isGuest = user.badge == "guest";

  function showActions() {
    modal.show(
      user.name,
      isGuest && h("p", { class: "muted" }, t("asGuest")),
      isGuest && modal.button(t("signIn"), async () => showWays(modal, () => modal.close())),
      !isGuest && replyMail(modal),
      modal.button(t("download"), download),
      modal.button(t("delete"), async () => confirmDeletion(), "outline danger"),
      !session.sso && modal.button(t("signOut"), () => (modal.close(), session.signOut())),
    );
  }

  function confirmDeletion() {
    modal.show(
      t("delete"),
      h("p", {}, t("deleteWarning")),
      modal.button(t("back"), async () => showActions()),
      modal.button(t("deleteForGood"), deleteAccount, "outline danger"),
    );
  }

  function download() {
    return whenFresh(async () => {
      const data = JSON.stringify(await session.call("GET", "account/data"), null, 2);
      const href = URL.createObjectURL(new Blob([data], { type: "application/json" }));
      h("a", { href, download: `${session.site}-my-data.json` }).click();
      URL.revokeObjectURL(href);
      modal.close();
    });
  }

  function deleteAccount() {
    return whenFresh(async () => {
      await session.call("DELETE", "account");
      session.accept(null);
      modal.show(t("deleted"));
    });
  }

  /** Do what needs a recent sign-in, asking for one if need be. @param {() => Promise<void>} work */
  async function whenFresh(work) {
    // Whoever signs in next may be someone else, who has asked for nothing.
    const resume = () => (session.user?.id == user.id ? work() : modal.close());
    await resume()?.catch(async (error) => {
      if (error.code != "stale_sign_in") throw error;
      if (!session.sso) return showWays(modal, resume, t("signInAgain"));
      await session.followHost(true);
      await resume();
    });
  }

  showActions();
}

/** The switch for reply mail, which shows if this reader can have any. @param {import("./modal.js").Modal} modal */
function replyMail(modal) {
  const { session, root, t } = modal.bar;
  const box = h("input", { type: "checkbox", onchange: () => modal.attempt(save) });
  const note = h("p", { class: "muted", role: "status" });
  const row = h("div", { hidden: true }, h("label", { class: "choice" }, box, t("replyMail")), note);
  let state = "off";

  /** @param {{replies: string}} answer */
  function draw({ replies }) {
    state = replies;
    row.hidden = state == "unavailable";
    box.checked = state != "off";
    note.textContent = state == "pending" ? t("confirmMail") : "";
  }

  async function save() {
    const body = { replies: box.checked, language: languageOf(root.host) };
    try {
      state = (await session.call("PUT", "account/mail", { body })).replies;
    } finally {
      draw({ replies: state });
    }
  }

  session.call("GET", "account/mail").then(draw, () => {});
  return row;
}
