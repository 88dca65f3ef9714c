// Shows an essay as its marker will see it, for as long as its preview is unfolded.
import { csrfToken } from "./page.js";

const PAUSE_MS = 500;
let waiting;

async function show(preview) {
  const [essay, box] = [document.getElementById(preview.dataset.previewOf), preview.lastElementChild];
  const text = essay.value;
  try {
    const response = await fetch(preview.dataset.url, {
      method: "POST",
      headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() },
      body: new URLSearchParams({ text }),
    });
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    if (text === essay.value) window.htmx.swap(box, html, { swapStyle: "innerHTML" });
  } catch {
    box.textContent = "The preview could not be fetched. That does not affect your answer.";
  }
}

// This captures, as the event does not bubble.
addEventListener("toggle", ({ target }) => target.matches("[data-preview-of][open]") && show(target), true);
addEventListener("input", ({ target }) => {
  const preview = document.querySelector(`[data-preview-of="${CSS.escape(target.id)}"][open]`);
  if (!preview) return;
  clearTimeout(waiting);
  waiting = setTimeout(show, PAUSE_MS, preview);
});
