/** Who the reader is on one site. Every widget of that site shares it, in every tab. */

import { api, ApiError, recall, remember } from "./core.js";

/**
 * @typedef {{id: string, name: string, badge: "guest" | "member" | "moderator" | "host"}} User
 * @typedef {{token: string, user: User, claims?: string}} Grant `claims` marks the host's sign-in.
 */

/** Fires "change" when the reader signs in or out. */
export class Session extends EventTarget {
  /** The elements whose `sso` attribute speaks for the host. @type {Set<Element>} */
  hosts = new Set();
  /** Settles when the host's latest word has been acted on. @type {Promise<void>} */
  ready = Promise.resolve();
  /** Why the host's sign-in was refused, if it was. @type {unknown} */
  ssoError;

  /** @param {string} site */
  constructor(site) {
    super();
    this.site = site;
    /** @type {Grant?} */
    this.grant = recall(`session:${site}`);
    addEventListener("storage", ({ key }) => {
      if (key == `hubbub:session:${site}`) this.#become(recall(`session:${site}`));
    });
  }

  get token() {
    return this.grant?.token;
  }

  get user() {
    return this.grant?.user;
  }

  /** Whether the host signed the reader in, and so is the one to sign them out. */
  get sso() {
    return !!this.grant?.claims;
  }

  get moderates() {
    return this.user?.badge == "moderator" || this.user?.badge == "host";
  }

  /** Take the answer of any sign-in route, or null to forget the reader. @param {Grant?} grant */
  accept(grant) {
    remember(`session:${this.site}`, grant);
    this.#become(grant);
  }

  /** Sign in as a guest. @param {string} name */
  async signIn(name) {
    this.accept(await api("POST", "sessions", { body: { site: this.site, name } }));
  }

  /** Forget the token at once, and have the server revoke it. */
  async signOut() {
    const headers = this.#authorise();
    this.accept(null);
    await api("DELETE", "sessions/current", { headers }).catch(() => {});
  }

  /**
   * `api`, with the reader's token. A dead token is forgotten, and renewed if the host vouches.
   * @type {typeof api}
   */
  async call(method, path, call = {}) {
    const send = () =>
      api(method, path, { ...call, headers: { ...call.headers, ...this.#authorise() } });
    await this.ready;
    const { token } = this;
    try {
      return await send();
    } catch (error) {
      const dead = error instanceof ApiError && error.status == 401;
      if (!token || !dead || error.code == "stale_sign_in") throw error;
      if (token == this.token) this.accept(null);
      await this.followHost();
      if (!this.sso) throw error;
      return send();
    }
  }

  /**
   * Sign in or out to agree with the `sso` attribute.
   * @param {boolean} [afresh] Take a new token even if the present one is the same person's.
   */
  followHost(afresh) {
    return (this.ready = this.ready.then(async () => {
      const sso = [...this.hosts].map((host) => host.getAttribute("sso")).find(Boolean);
      const claims = sso && lastingClaims(sso);
      if (this.sso && claims != this.grant?.claims) this.signOut();
      this.ssoError = undefined;
      if (!sso || (this.sso && !afresh)) return;
      try {
        const grant = await api("POST", "sessions", { body: { site: this.site, sso } });
        this.accept({ ...grant, claims });
      } catch (error) {
        this.ssoError = error;
        this.#become(this.grant);
      }
    }));
  }

  /** @param {Grant?} grant */
  #become(grant) {
    this.grant = grant;
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {Record<string, string>} */
  #authorise() {
    return this.token ? { Authorization: `Bearer ${this.token}` } : {};
  }
}

/**
 * What a JWT says, less its times. Hosts sign a new one for each page view, which should
 * not cost a new token each.
 * @param {string} jwt
 */
function lastingClaims(jwt) {
  try {
    const claims = JSON.parse(atob(jwt.split(".")[1].replace(/-/g, "+").replace(/_/g, "/")));
    return JSON.stringify({ ...claims, exp: 0, iat: 0, nbf: 0, jti: 0 });
  } catch {
    return jwt; // The server will say what is wrong with it.
  }
}

/** @type {Map<string, Session>} */
const sessions = new Map();

/**
 * A site's session, which follows the element's `sso` attribute until the signal aborts.
 * @param {string} site @param {Element} host @param {AbortSignal} signal
 */
export function joinSession(site, host, signal) {
  const session = sessions.get(site) ?? new Session(site);
  sessions.set(site, session);
  if (signal.aborted) return session;
  const observer = new MutationObserver(() => session.followHost());
  observer.observe(host, { attributeFilter: ["sso"] });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    session.hosts.delete(host);
  });
  session.hosts.add(host);
  session.followHost();
  return session;
}
