/** The host page's address, without a fragment: its canonical link, else where the browser is. */
export function pageUrl() {
  /** @type {HTMLLinkElement?} */
  const canonical = document.querySelector("link[rel~=canonical i][href]");
  return (canonical?.href.startsWith("http") ? canonical : location).href.split("#")[0];
}
