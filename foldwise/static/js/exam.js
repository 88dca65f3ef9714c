// The exam's clock and its overview. The server decides when time is up; this only shows it.
import { sync, valuesOf } from "./drafts.js";
import { ask, serverNow, toast } from "./page.js";

const CHECK_MS = 20000;
const clock = document.querySelector(".clock");
const timer = clock.querySelector("[role=timer]");
const forms = [...document.querySelectorAll("form[data-draft]")];
const handIn = document.getElementById("hand-in");
let ends = Number(clock.dataset.ends);
let checkedAt = 0;

async function check() {
  checkedAt = Date.now();
  await sync(true);
  try {
    const state = await ask("clock/");
    ends = state.ends;
    if (!state.running) location.reload();
  } catch {
    // Offline: the clock goes on from what we last heard.
  }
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

function overview() {
  const answered = forms.map((form) => Object.values(valuesOf(form)).some(Boolean));
  clock.querySelectorAll(".step").forEach((step, index) => {
    step.classList.toggle("done", answered[index]);
    step.ariaLabel = `Question ${index + 1}, ${answered[index] ? "answered" : "not answered"}`;
  });
  const open = answered.flatMap((done, index) => (done ? [] : index + 1));
  handIn.querySelector("[data-unanswered]").textContent = open.length
    ? `Not answered yet: ${open.join(", ")}.`
    : "You have answered every question.";
}

for (const form of forms) form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("input", overview);
handIn.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await sync()) handIn.submit();
  else toast("Some answers are not saved yet, so nothing was handed in. Check your connection and try again.");
});
overview();
tick();
setInterval(tick, 250);
