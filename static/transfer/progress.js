/** Keeps a job's progress card current, and loads the result when there is one. */

const POLL_MS = 1000;

async function refresh() {
  const response = await fetch(location.href).catch(() => null);
  if (response && response.status < 500) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const card = page.getElementById("progress");
    if (!card) return location.reload();
    document.getElementById("progress")?.replaceWith(card);
  }
  setTimeout(refresh, POLL_MS);
}

setTimeout(refresh, POLL_MS);
