/** The dialogs behind the account bar's button. They ship as one file. */

import { showMenu } from "./menu.js";
import { Modal } from "./modal.js";
import { showWays } from "./ways.js";

/** Open the dialog that fits the reader; settle once it closes. @param {import("../account.js").Bar} bar */
export default function openAccount(bar) {
  const modal = new Modal(bar);
  if (bar.session.user) showMenu(modal, bar.session.user);
  else showWays(modal, () => modal.close());
  return modal.closed;
}
