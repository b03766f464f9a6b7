/** The console's line to the server, and to its own page. */

const TIMEOUT_MS = 15000;

export const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** @param {string} id @returns {any} */
export const part = (id) => document.getElementById(id);

/**
 * Call one of the console's addresses. What goes wrong is thrown in words fit to show.
 * @param {string} path @param {Record<string, string>} [form] Makes it a POST.
 */
export async function call(path, form) {
  const token = /** @type {HTMLInputElement} */ (
    document.querySelector("[name=csrfmiddlewaretoken]")
  );
  const response = await fetch(path, {
    method: form ? "POST" : "GET",
    body: form && new URLSearchParams({ ...form, csrfmiddlewaretoken: token.value }),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("Hubbub can’t be reached.");
  });
  if (response.type == "opaqueredirect") throw new Error("You are signed out. Reload the page.");
  const answer = await response.json().catch(() => undefined);
  if (!response.ok || !answer) throw new Error(answer?.detail ?? "That failed. Reload the page.");
  return answer;
}

/**
 * Run a job now and again, while the page is in view. One that is slow, such as a search of a
 * long show, is given a longer rest.
 * @param {() => Promise<void>} job @param {number} restMs
 * @returns {() => Promise<void>} Runs it at once.
 */
export function repeat(job, restMs) {
  let timer = 0;
  async function run() {
    clearTimeout(timer);
    const start = performance.now();
    if (!document.hidden) await job();
    clearTimeout(timer);
    timer = setTimeout(
      run,
      Math.max(restMs, Math.min(3 * (performance.now() - start), 10 * restMs)),
    );
  }
  timer = setTimeout(run);
  return run;
}
