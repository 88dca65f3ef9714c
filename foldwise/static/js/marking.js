// Marking essays without the mouse.
const form = document.querySelector("#marking");
form.elements.points.select();

document.addEventListener("keydown", (event) => {
  const way = event.altKey && { ArrowUp: "prev", ArrowDown: "next" }[event.key];
  const saving = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (!way && !saving) return;
  event.preventDefault();
  if (saving) return form.requestSubmit();
  const typed = [form.elements.points, form.elements.comment].some((field) => field.value !== field.defaultValue);
  if (!typed || confirm("Leave without saving what you typed?")) form.querySelector(`a[rel=${way}]`)?.click();
});
