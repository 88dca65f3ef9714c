// Keeps Back true, and keeps the text in a page's small forms when that page is fetched again.
import { isPost } from "./forms.js";

const TEXT_TYPES = ["textarea", "text", "number", "email", "date", "datetime-local"];
const nameOf = (box) => `${location.pathname} ${box.form.getAttribute("action")} ${box.name}`;

// A form with a draft keeps its own text.
function textBoxes() {
  const boxes = document.querySelectorAll("form:not([data-draft]) :is(textarea, input)[name]");
  const byName = new Map();
  for (const box of boxes) {
    // A name that several forms share cannot say whose text is whose.
    if (TEXT_TYPES.includes(box.type) && isPost(box.form)) byName.set(nameOf(box), !byName.has(nameOf(box)) && box);
  }
  return [...byName].filter(([, box]) => box);
}

function keepForNextPage(sentForm) {
  const edited = textBoxes().filter(([, box]) => box.form !== sentForm && box.value !== box.defaultValue);
  sessionStorage.typed = JSON.stringify(Object.fromEntries(edited.map(([name, box]) => [name, box.value])));
}

// Pages are sent as `no-store`, but a browser may still bring one back from memory.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  keepForNextPage();
  document.querySelector("main").inert = true;
  location.reload();
});

addEventListener("submit", (event) => event.defaultPrevented || keepForNextPage(event.target));

const typed = JSON.parse(sessionStorage.typed ?? "{}");
delete sessionStorage.typed;
for (const [name, box] of textBoxes()) if (name in typed) box.value = typed[name];

// Back to a page that answered a form would ask to send the form again, or show an error. So such a page takes the
// address of the one that the form was on.
if (document.querySelector("meta[name=posted]") && document.referrer.startsWith(`${location.origin}/`)) {
  for (const form of document.querySelectorAll("form:not([action])")) {
    if (isPost(form)) form.setAttribute("action", location.href);
  }
  history.replaceState(null, "", document.referrer);
}
