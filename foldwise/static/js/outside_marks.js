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
