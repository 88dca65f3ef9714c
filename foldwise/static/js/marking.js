// Marking without the mouse. Saving swaps the next answer into the page, so its styles and maths load once.
let form, fields, ticks, saved, untouched, shownPath;

const typed = () =>
  JSON.stringify([
    ...["points", "comment", "reply", "new_text"].map((name) => fields[name]?.value),
    ...ticks.map((tick) => tick.checked),
  ]);

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((all, tick) => all + Number(tick.dataset.points), Number(form.dataset.start));
  const total = form.querySelector("#total");
  if (fields.points.value.trim()) total.value = fields.points.value.split("/")[0].slice(0, 8);
  else if (ticked.length || ticks.some((tick) => tick.defaultChecked))
    total.value = Math.round(100 * Math.min(Math.max(sum, 0), form.dataset.outOf)) / 100;
  else total.value = typed() === saved ? untouched : "–";
}

function reuseComment({ target }) {
  if (!target.dataset.comment) return;
  fields.comment.value = [fields.comment.value.trim(), target.dataset.comment].filter(Boolean).join("\n\n");
  fields.comment.focus();
}

function open(details, field) {
  if (details) details.open = true;
  field?.focus();
}

const KEYS = {
  p() {
    fields.points.focus({ preventScroll: true });
    fields.points.select();
  },
  f() {
    fields.points.value = form.dataset.outOf;
    showTotal();
  },
  c: () => fields.comment.focus(),
  r: () => fields.reply?.focus(),
  a: () => open(form.querySelector("#new-item"), fields.new_text),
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
  const control = document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  return control ? () => control.click() : KEYS[key.toLowerCase()];
}

/** Take over the page's form. A save can also lead to a page with none, such as a preview. */
function setUp() {
  shownPath = location.pathname;
  form = document.querySelector("#marking");
  if (!form) return Object.assign(document.querySelector("h1"), { tabIndex: -1 }).focus();
  fields = form.elements;
  ticks = [...form.querySelectorAll("[name=tick]")];
  saved = "unsaved" in form.dataset ? "" : typed();
  const solution = document.querySelector("#solution");
  if (solution) solution.open = sessionStorage.showsSolution === "true";
  solution?.addEventListener("toggle", () => (sessionStorage.showsSolution = solution.open));
  untouched = form.querySelector("#total").value;
  form.addEventListener("input", showTotal);
  form.addEventListener("click", reuseComment);
  showTotal();
  const mistaken = form.querySelector("[aria-invalid]");
  if (mistaken) mistaken.focus();
  else if (ticks.length) form.focus({ preventScroll: saved !== "" });
  else KEYS.p();
}

document.addEventListener("keydown", (event) => {
  const action = form && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (xhr.status < 400) saved = typed();
});
addEventListener("htmx:afterSwap", ({ detail: { xhr } }) => {
  if (new URL(xhr.responseURL).pathname !== shownPath) history.pushState(null, "", xhr.responseURL);
  // What the server sent back to be completed stays in view.
  if (!document.querySelector("#marking[data-unsaved]")) scrollTo(0, 0);
  // It can only be about an earlier try.
  document.querySelector("#toast").hidden = true;
  setUp();
});
addEventListener("popstate", () => location.pathname !== shownPath && location.reload());
addEventListener("beforeunload", (event) => form && typed() !== saved && event.preventDefault());

setUp();
