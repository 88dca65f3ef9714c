// Disables Submit while no attempt is left, going by the history, which is fetched again after each result.
function follow() {
  const spent = document.getElementById("history").dataset.spent;
  for (const button of document.querySelectorAll("button[value=submit]")) button.disabled = Boolean(spent);
  for (const note of document.querySelectorAll("[data-why-not]"))
    Object.assign(note, { textContent: spent, hidden: !spent });
}

follow();
document.body.addEventListener("htmx:load", follow);
