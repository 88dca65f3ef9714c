// Marking without the mouse.
const form = document.querySelector("#marking");
const { points, comment, reply, new_text: newItem } = form.elements;
const ticks = [...form.querySelectorAll("[name=tick]")];
const [start, outOf] = [Number(form.dataset.start), Number(form.dataset.outOf)];
const total = document.querySelector("#total");
const untouched = total.value;

const typed = () => JSON.stringify([points.value, comment.value, reply?.value, newItem.value, ticks.map((t) => t.checked)]);
let saved = "unsaved" in form.dataset ? "" : typed();

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((all, tick) => all + Number(tick.dataset.points), start);
  if (points.value.trim()) total.value = points.value.split("/")[0].slice(0, 8);
  else if (ticked.length) total.value = Math.round(100 * Math.min(Math.max(sum, 0), outOf)) / 100;
  else total.value = typed() === saved ? untouched : "–";
}

function open(details, field) {
  if (details) details.open = true;
  field?.focus();
}

const KEYS = {
  p() {
    points.focus();
    points.select();
  },
  c: () => comment.focus(),
  r: () => reply?.focus(),
  a: () => open(form.querySelector("#new-item"), newItem),
  u: () => open(form.querySelector("#comments"), form.querySelector("[data-comment]")),
};

function actionFor({ key, target, altKey, ctrlKey, metaKey, repeat }) {
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (altKey) {
    const link = form.querySelector(`a[rel=${{ ArrowUp: "prev", ArrowDown: "next" }[key]}]`);
    return link && (() => link.click());
  }
  if (key === "Enter") {
    const saves = ctrlKey || metaKey || target.matches("body, #marking, [type=checkbox]");
    // A key that is held down must not save the next answer too.
    return repeat ? () => {} : saves && (() => form.requestSubmit());
  }
  if (key === "Escape") return isTyping && (() => form.focus());
  if (isTyping || ctrlKey || metaKey) return;
  const control = form.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  return control ? () => control.click() : KEYS[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

form.addEventListener("input", showTotal);
form.addEventListener("click", ({ target }) => {
  if (!target.dataset.comment) return;
  comment.value = [comment.value.trim(), target.dataset.comment].filter(Boolean).join("\n\n");
  comment.focus();
});

// On the window, so that a form which was stopped for want of a network still counts as unsaved.
addEventListener("submit", (event) => {
  if (event.target === form && !event.defaultPrevented) saved = typed();
});
addEventListener("beforeunload", (event) => typed() !== saved && event.preventDefault());

showTotal();
const mistaken = form.querySelector("[aria-invalid]");
if (mistaken) mistaken.focus();
else if (ticks.length) form.focus({ preventScroll: true });
else KEYS.p();
