// The course editor. Its forms also work without this script, by reloading the page.
import { csrfToken, toast } from "./page.js";

const editForm = () => document.querySelector("[data-edit-form]");
const source = document.getElementById("source");

// Adding, moving or removing a row redraws the form in place, with whatever was unfolded still so.
async function redraw(form, button) {
  const unfolded = [...form.querySelectorAll("details[open]")].map(({ id }) => id);
  const had = new Set([...form.elements].map(({ name }) => name));
  await window.htmx.ajax("post", location.pathname, {
    source: form,
    target: form,
    select: "#edit-form",
    swap: "outerHTML",
    values: { action: button.value },
  });
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  const added = [...editForm().elements].find((field) => field.name && !had.has(field.name) && field.checkVisibility());
  (added ?? document.getElementById(button.id))?.focus();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  // An upload, or a copy of a whole course, takes a moment.
  if (form !== editForm() && form.querySelector("[type=file]")) submitter?.classList.add("working");
  if (form !== editForm()) return;
  if (submitter?.name === "action") {
    event.preventDefault();
    redraw(form, submitter);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !editForm()) return;
  event.preventDefault();
  editForm().querySelector("[data-shortcut]")?.click();
});

document.addEventListener("input", ({ target }) => {
  const caption = target.list && target.parentNode.querySelector("output");
  if (caption) caption.value = [...target.list.options].find(({ value }) => value === target.value)?.text ?? "";
  if (!target.dataset.filter) return;
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll(target.dataset.filter)) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
});

// Until the author places the cursor, blocks go at the end, not above the title.
const visited = new WeakSet();
document.addEventListener("focusin", ({ target }) => visited.add(target));

// What a button inserts goes into the form's first box of Markdown: the lesson, or the prompt.
const firstBox = () => document.querySelector("#source, [name='f.prompt']");

function insert(block, box = firstBox()) {
  const at = visited.has(box) ? box.selectionEnd : box.value.length;
  box.focus();
  box.setRangeText(`\n\n${block}\n\n`, at, at, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

async function upload(file, box) {
  const body = new FormData();
  body.set("file", file);
  const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() };
  try {
    const response = await fetch(document.getElementById("image").dataset.upload, { method: "POST", body, headers });
    const reply = await response.json();
    if (response.ok) insert(reply.markdown, box);
    else toast(reply.message);
  } catch {
    toast("The image was not uploaded. Check your connection and try again.");
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.insert) insert(target.dataset.insert);
  if (target.dataset.pick) document.querySelector(target.dataset.pick).click();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("li:not([hidden]) > [type=checkbox]")) box.checked = target.checked;
  }
  target.closest("[data-submit-on-change]")?.requestSubmit();
  if (target.matches("select[data-insert]") && target.value) insert(target.value);
  else if (target.dataset.upload) for (const file of target.files) upload(file);
  else return;
  target.value = "";
});

for (const [name, carrier] of [
  ["paste", "clipboardData"],
  ["drop", "dataTransfer"],
]) {
  document.addEventListener(name, (event) => {
    const box = event.target.closest("[data-markdown]");
    if (!box || !document.getElementById("image") || !event[carrier].files.length) return;
    event.preventDefault();
    for (const file of event[carrier].files) upload(file, box);
  });
}

const preview = document.getElementById("as-typed");
if (preview) {
  // The preview keeps to the block that is being typed in.
  const follow = () => {
    if (document.activeElement !== source) return;
    const line = source.value.slice(0, source.selectionStart).split("\n").length;
    const block = [...preview.querySelectorAll("[data-line]")].findLast(({ dataset }) => dataset.line <= line);
    preview.scrollTop = block ? block.offsetTop - preview.clientHeight / 3 : 0;
  };
  preview.addEventListener("htmx:afterSwap", follow);
  source.addEventListener("click", follow);
}

// A fault's link names its line.
const line = Number(location.hash.match(/^#line-(\d+)$/)?.[1]);
if (line && source) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  source.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  source.focus();
  source.scrollTop = (source.scrollHeight * (line - 5)) / lines.length;
}
