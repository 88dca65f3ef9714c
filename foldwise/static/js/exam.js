// The exam's clock and its overview. The server decides when time is up; this only shows it.
import { hasConflicts, sync } from "./drafts.js";
import { beforeSending } from "./forms.js";
import { ask, element, serverNow } from "./page.js";

const CHECK_MS = 20000;
const STATES = { unreadable: "Cannot be read", partly: "Partly answered", empty: "Not answered", done: "Answered" };
const clock = document.querySelector(".clock");
const timer = clock.querySelector("[role=timer]");
const forms = [...document.querySelectorAll("form[data-draft]")];
const handIn = document.getElementById("hand-in");
const unfinished = handIn.querySelector("[data-unfinished]");
let ends = Number(clock.dataset.ends);
let checkedAt = 0;

async function check() {
  checkedAt = Infinity;
  const isSaved = await sync(true);
  try {
    const state = await ask(clock.dataset.clockUrl);
    ends = state.ends;
    if (!state.running) return location.reload();
    const outside = document.getElementById("outside");
    if (outside.textContent !== state.refusal) outside.textContent = state.refusal;
    outside.hidden = !state.refusal;
  } catch {
    // Offline: the clock goes on from what we last heard.
  }
  document.getElementById("time-up").hidden = isSaved || serverNow() < ends;
  checkedAt = Date.now();
}

function tick() {
  const left = Math.max(0, Math.ceil(ends - serverNow()));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const pad = (number) => String(number).padStart(2, "0");
  timer.textContent = left ? `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds)} left` : "Time is up";
  timer.classList.toggle("urgent", left <= 300);
  for (const form of forms) form.inert = !left;
  if (Date.now() - checkedAt > (left ? CHECK_MS : 1000)) check();
}

// A set of options is one thing to answer, and so is every other field.
const isFilled = (field) =>
  field.matches("[type=radio], [type=checkbox]")
    ? field.closest("fieldset").querySelector(":checked")
    : field.value.trim();

function stateOf(form) {
  const fields = [...form.querySelectorAll("[name]")];
  const starter = form.querySelector("[data-starter]")?.textContent.trim();
  if (!fields.some(isFilled) || starter === fields[0].value.trim()) return "empty";
  if (!form.querySelector("[data-unreadable]").hidden) return "unreadable";
  return fields.every(isFilled) ? "done" : "partly";
}

function lineFor(state, states) {
  const numbers = states.flatMap((each, index) => (each === state ? index + 1 : []));
  if (!numbers.length) return [];
  const line = element("p", { className: `notice ${state === "unreadable" ? "error" : "warning"}` });
  line.append(`${STATES[state]}: question${numbers.length > 1 ? "s" : ""} `);
  for (const { type, value } of new Intl.ListFormat("en-GB").formatToParts(numbers.map(String))) {
    line.append(type === "element" ? element("a", { href: `#question-${value}`, textContent: value }) : value);
  }
  line.append(".");
  return line;
}

function overview() {
  const states = forms.map(stateOf);
  if (unfinished.dataset.unfinished === states.join()) return;
  unfinished.dataset.unfinished = states.join();
  clock.querySelectorAll(".step").forEach((step, index) => {
    step.className = `step ${states[index] === "empty" ? "" : states[index]}`;
    step.ariaLabel = step.title = `Question ${index + 1}: ${STATES[states[index]]}`;
  });
  const lines = ["unreadable", "partly", "empty"].flatMap((state) => lineFor(state, states));
  unfinished.replaceChildren(
    ...(lines.length ? lines : [element("p", { textContent: "You have answered every question." })]),
  );
}

for (const form of forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  // Only the server can tell what is unreadable, and it does so as each answer is saved.
  new MutationObserver(overview).observe(form.querySelector("[data-unreadable]"), { attributes: true });
}
document.addEventListener("input", overview);

async function beforeHandIn() {
  const unreadable = () => forms.filter((form) => stateOf(form) === "unreadable");
  const known = unreadable();
  const isSaved = await sync();
  if (hasConflicts()) {
    document.querySelector("[data-conflict]").scrollIntoView({ block: "center" });
    throw new Error("Nothing was handed in yet. First choose which version of this answer to keep.");
  }
  if (!isSaved)
    throw new Error("Some answers are not saved yet, so nothing was handed in. Check your connection and try again.");
  if (unreadable().some((form) => !known.includes(form)))
    throw new Error("Your last answer cannot be read, so nothing was handed in yet.");
}

beforeSending((form) => (form === handIn ? beforeHandIn() : undefined));
overview();
tick();
setInterval(tick, 250);
