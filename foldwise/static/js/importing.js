const form = document.querySelector("form[data-import]");

function showWork(working) {
  form.querySelector("button").disabled = working;
  form.querySelector(".working").hidden = !working;
}

form.addEventListener("submit", () => showWork(true));
// The Back button restores the page as it was left.
window.addEventListener("pageshow", () => showWork(false));
