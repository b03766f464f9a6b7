/** The sign-in popup. The widget closes it on hearing the code; unheard, the code stays on show. */

const code = /** @type {HTMLElement?} */ (document.querySelector("[data-ticket]"));
if (code) {
  const { ticket, origin } = code.dataset;
  window.opener?.postMessage({ ticket, code: code.textContent }, origin);
}

document.querySelector("[data-close]")?.addEventListener("click", () => window.close());
