// Printing slips, showing a password, and ticking a whole list of boxes at once.
document.querySelector("[data-print]")?.addEventListener("click", () => print());
document.querySelector("[data-shows]")?.addEventListener("change", ({ target }) => {
  document.getElementById(target.dataset.shows).type = target.checked ? "text" : "password";
});
for (const all of document.querySelectorAll("[data-ticks]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll(`[name=${all.dataset.ticks}]`)) box.checked = all.checked;
  });
}
