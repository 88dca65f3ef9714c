// The wizard: the upload's size, the target's dependent fields, and sliders beside the thresholds.
import { toast } from "./page.js";

const upload = document.getElementById("upload");
upload?.addEventListener("htmx:confirm", (event) => {
  // The server refuses it too, but a browser shows that answer only after sending everything.
  if (upload.elements.file.files[0]?.size > upload.dataset.mostMb * 2 ** 20) {
    event.preventDefault();
    toast(`A file can be at most ${upload.dataset.mostMb} MB.`);
  }
});

// Typing a cut redraws only the balance, so that the field keeps its cursor.
const target = document.getElementById("target");
target?.addEventListener("input", ({ target: field }) => {
  if (field.name === "cut") document.getElementById("cutting").dispatchEvent(new Event("cut"));
  else if (field.name !== "positive") target.dispatchEvent(new Event("choose"));
});

for (const slider of document.querySelectorAll("input[data-for]")) {
  const number = document.getElementById(slider.dataset.for);
  slider.addEventListener("input", () => (number.value = slider.value));
  number.addEventListener(
    "input",
    () => (slider.value = parseFloat(number.value.replace(",", ".")) / (number.value.includes("%") ? 100 : 1)),
  );
}
