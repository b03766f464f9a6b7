/** Makes the button of each templates/sites/copyable.html copy the text beside it. */
document.addEventListener("click", async (event) => {
  const button = event.target instanceof Element && event.target.closest(".hb-copyable button");
  const code = button && button.parentElement?.querySelector("code");
  if (!button || !code) return;
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // Over plain HTTP there is no clipboard to write to.
    getSelection()?.selectAllChildren(code);
    button.textContent = "Press Ctrl+C";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
