/**
 * The script that host pages load. It defines the elements, and fetches each one's code on demand.
 */

/**
 * Fills an element's shadow root, and returns what undoes that.
 * @typedef {(host: HTMLElement, root: ShadowRoot) => () => void} Mount
 */

/**
 * @param {string} name
 * @param {string[]} attributes A change to one of these mounts the element afresh.
 * @param {(host: HTMLElement) => Promise<{default: Mount}>} load
 */
function define(name, attributes, load) {
  if (customElements.get(name)) return; // The snippet was pasted twice.
  customElements.define(
    name,
    class extends HTMLElement {
      static observedAttributes = attributes;
      #turn = 0;
      /** @type {(() => void) | undefined} */
      #unmount;

      connectedCallback() {
        this.#update();
      }

      disconnectedCallback() {
        this.#update();
      }

      /** @param {string} _ @param {string?} before @param {string?} after */
      attributeChangedCallback(_, before, after) {
        if (before != after) this.#update();
      }

      async #update() {
        const turn = ++this.#turn;
        this.#unmount?.();
        this.#unmount = undefined;
        if (!this.isConnected) return;
        const module = await load(this);
        if (turn != this.#turn) return;
        // Until now the element has shown its children: the host's fallback.
        const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
        this.#unmount = module.default(this, root);
      }
    },
  );
}

/**
 * Wait until the reader has scrolled near an element, unless a link points into it.
 * @param {HTMLElement} host
 */
function approach(host) {
  return new Promise((resolve) => {
    const check = (/** @type {IntersectionObserverEntry[] | Event} */ cause) => {
      const near = Array.isArray(cause) && cause.some((entry) => entry.isIntersecting);
      if (!near && !location.hash.startsWith("#hubbub-")) return;
      observer.disconnect();
      removeEventListener("hashchange", check);
      resolve(host);
    };
    const observer = new IntersectionObserver(check, { rootMargin: "1200px" });
    observer.observe(host);
    addEventListener("hashchange", check);
  });
}

define("hubbub-comments", ["site", "page", "sort", "lang"], (host) =>
  approach(host).then(() => import("./comments/comments.js")));
define("hubbub-count", ["site", "page", "lang"], () => import("./comments/count.js"));
define("hubbub-live", ["video", "layout", "overlay", "lang"], () => import("./live/live.js"));
