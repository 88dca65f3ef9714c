// As in a spreadsheet, Enter and the arrow keys move between the marks.
const fields = [...document.querySelectorAll("[data-mark]")];
const STEPS = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

fields.forEach((field, place) => {
  field.addEventListener("keydown", (event) => {
    const next = fields[place + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
});

// A restored draft has every field as it once was. Where nothing was typed, show the mark that has been entered since.
for (const was of document.querySelectorAll("[data-entered]")) {
  const field = was.nextElementSibling;
  const catchUp = () => {
    if (field.value === was.value) field.value = was.value = was.dataset.entered;
  };
  was.addEventListener("input", catchUp);
  catchUp();
}
