/** The account bar: who is writing. Everything past a guest's name loads on demand. */

import { adopt, api, avatar, fill, h, translator } from "../core/core.js";
import { explainer, forms } from "../core/reader.js";
import barSheet from "./bar.css" with { type: "css" };

/**
 * @typedef {object} Ways How a site lets readers sign in.
 * @property {boolean} guests
 * @property {boolean} email
 * @property {{id: string, name: string}[]} providers
 *
 * @typedef {object} Bar What the dialogs need of the bar that opened them.
 * @property {import("../core/session.js").Session} session
 * @property {ShadowRoot} root
 * @property {Ways} ways
 * @property {string} name The reader's name, or as much of it as they have typed.
 * @property {import("../core/language.js").Translate} t
 * @property {(error: unknown) => Promise<string>} explain
 */

/**
 * @param {import("../core/session.js").Session} session
 * @param {ShadowRoot} root
 * @param {AbortSignal} [signal] Aborts when the bar is gone for good.
 * @returns {HTMLElement & {ensureSignedIn(): Promise<boolean>}}
 */
export default function accountBar(session, root, signal) {
  adopt(root, forms, barSheet);
  const field = h("input", {
    autocomplete: "nickname",
    maxlength: 60,
    dir: "auto",
    oninput: () => report(""),
    onkeydown: (event) => event.key == "Enter" && !event.isComposing && ensureSignedIn(),
  });
  // One button throughout, so that focus has somewhere to return to when a dialog closes.
  const button = h("button", { type: "button", "aria-haspopup": "dialog", onclick: openDialog });
  const problem = h("p", { class: "error", role: "alert" });
  const bar = h("div", { class: "account", part: "account" });
  const { host } = root;
  const words = Promise.all([translator(host, "account"), explainer(host)]);
  /** Until the server says otherwise; it checks again at sign-in. @type {Ways} */
  let ways = { guests: true, email: false, providers: [] };
  const waysKnown = api("GET", `sites/${encodeURIComponent(session.site)}`).then(
    (answer) => ((ways = answer), draw()),
    () => {},
  );
  /** @type {Promise<boolean> | undefined} */
  let signingIn;
  /** The name when the reader last asked to sign in. What they type later may be half a name. */
  let offered = "";

  /** @param {string} message */
  function report(message) {
    problem.textContent = message;
    field.ariaInvalid = `${!!message}`;
  }

  async function draw() {
    const [t, explain] = await words;
    const { user, ssoError } = session;
    field.placeholder = field.ariaLabel = t("name");
    field.hidden = !!user || !ways.guests;
    button.className = user ? "me" : "";
    button.ariaLabel = user ? t("accountOf", { name: user.name }) : null;
    fill(button, user && avatar(user.name, user.id), h("bdi", {}, user?.name ?? t("signIn")));
    if (!bar.firstChild) fill(bar, field, button, problem);
    const refusal = ssoError && !user && (await explain(ssoError));
    fill(problem, !session.user && refusal);
  }

  async function openDialog() {
    const [[t, explain]] = await Promise.all([words, waysKnown]);
    const name = session.user?.name ?? field.value;
    await Promise.all([import("./dialogs/dialogs.js"), t.learn("account/dialogs")]).then(
      ([dialogs]) => dialogs.default({ session, root, ways, name, t, explain }),
      (error) => explain(error).then(report),
    );
  }

  async function signIn() {
    const [[t, explain]] = await Promise.all([words, waysKnown, session.ready]);
    if (session.user) return true;
    if (!ways.guests) await openDialog();
    else if (offered) await session.signIn(offered).catch((error) => explain(error).then(report));
    else if (!field.value.trim()) report(t("nameMissing"));
    if (!session.user) field.focus();
    return !!session.user;
  }

  /** A double click on Send makes one guest. */
  function ensureSignedIn() {
    offered = field.value.trim();
    return (signingIn ??= signIn().finally(() => (signingIn = undefined)));
  }

  session.addEventListener("change", draw, { signal });
  draw();
  return Object.assign(bar, { ensureSignedIn });
}
