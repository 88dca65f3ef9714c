const form = document.querySelector("form[data-import]");

form.addEventListener("submit", () => {
  form.querySelector(".working").hidden = false;
});
