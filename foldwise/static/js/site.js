// Sets up maths, drafts and code editors in a page, when it loads and whenever htmx swaps one in.
import { watch } from "./drafts.js";
import "./back.js";
import "./essay_preview.js";
import { asset } from "./page.js";

let katexLoaded;
function loadKatex() {
  const add = (tag, attributes) =>
    new Promise((onload) => document.head.append(Object.assign(document.createElement(tag), attributes, { onload })));
  katexLoaded ??= Promise.all([
    add("link", { rel: "stylesheet", href: asset("vendor/katex.css") }),
    add("script", { src: asset("vendor/katex.js") }),
  ]);
  return katexLoaded;
}

async function typeset(element) {
  const source = element.textContent;
  element.dataset.typeset = "";
  await loadKatex();
  const displayMode = element.classList.contains("block");
  try {
    window.katex.render(source, element, { displayMode, strict: false });
  } catch {
    element.textContent = source;
  }
  if (element.scrollWidth > element.clientWidth && displayMode) element.tabIndex = 0;
}

function enhance(root) {
  root.querySelectorAll(".math:not([data-typeset])").forEach(typeset);
  for (const form of [root, ...root.querySelectorAll("form")]) if (form.dataset.draft) watch(form);
  for (const area of root.querySelectorAll("textarea[data-editor]")) {
    import("./editor.js").then(({ edit }) => edit(area));
  }
}

// A phone reloads a tab unasked, so a lesson's edited code is kept for as long as its tab.
document.querySelectorAll(".snippet textarea").forEach((area, number) => {
  const key = `snippet ${location.pathname} ${number}`;
  area.value = sessionStorage[key] ?? area.value;
  area.form.addEventListener("reset", () => area.form.querySelector(".snippet-outcome").replaceChildren());
  area.addEventListener("input", () => {
    if (area.value === area.defaultValue) delete sessionStorage[key];
    else sessionStorage[key] = area.value;
  });
});

enhance(document.body);
document.body.addEventListener("htmx:load", ({ target }) => target !== document.body && enhance(target));
for (const details of document.querySelectorAll("[data-open-when-wide]")) {
  details.open = matchMedia("(min-width: 60rem)").matches;
}

document.body.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (!detail.successful || !target.dataset.reveal) return;
  const outcome = document.querySelector(target.dataset.reveal);
  const hidden = outcome.getBoundingClientRect().top - innerHeight * 0.55;
  if (hidden > 0)
    scrollBy({ top: hidden, behavior: matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth" });
});
