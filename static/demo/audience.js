/** Keeps the demo's scripted audience chatting and tapping, for as long as somebody is looking. */

const video = document.querySelector("hubbub-live")?.getAttribute("video");
const headers = { "Content-Type": "application/json" };

for (;;) {
  if (!document.hidden) {
    const body = JSON.stringify({ count: 1 + Math.floor(Math.random() * 5) });
    // While the server is away a line is missed, and the widget says so.
    await Promise.allSettled([
      fetch("audience", { method: "POST" }),
      fetch(`../videos/${video}/hearts`, { method: "POST", headers, body }),
    ]);
  }
  await new Promise((resolve) => setTimeout(resolve, 700 + Math.random() * 1300));
}
