// Saves each form[data-draft] as it is typed. A change stays in localStorage until the server has it, so
// it survives a reload and a dropped connection; the server merges field by field across devices.
import { ask, serverNow, toast } from "./page.js";

const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 2000;

// Each watched work's form, its values as last seen, and its unsent changes: {field: [value, typedAt]}.
const drafts = new Map();
let timer, waitingSince, sending;

const fieldsOf = (form) => [...form.elements].filter(({ name }) => name && !/^(_|csrfmiddlewaretoken$)/.test(name));
const ticks = (field) => field.type === "checkbox" || field.type === "radio";

export function valuesOf(form) {
  const values = {};
  for (const field of fieldsOf(form)) values[field.name] ||= !ticks(field) || field.checked ? field.value : "";
  return values;
}

function status(text) {
  for (const element of document.querySelectorAll("[data-saved]")) {
    if (element.textContent !== text) element.textContent = text;
  }
}

function keep(id) {
  const { unsent } = drafts.get(id);
  if (Object.keys(unsent).length) localStorage.setItem(`draft:${id}`, JSON.stringify(unsent));
  else localStorage.removeItem(`draft:${id}`);
}

function show(draft, values) {
  const changed = fieldsOf(draft.form).filter(({ name }) => name in values && values[name] !== draft.seen[name]);
  for (const field of changed) {
    if (ticks(field)) field.checked = field.value === values[field.name];
    else field.value = values[field.name];
  }
  draft.seen = valuesOf(draft.form);
  for (const field of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function watch(form) {
  const id = form.dataset.draft;
  if (drafts.get(id)?.form === form) return;
  const unsent = JSON.parse(localStorage.getItem(`draft:${id}`) ?? "{}");
  const draft = { form, unsent, seen: valuesOf(form), typedAt: 0 };
  drafts.set(id, draft);
  form.addEventListener("input", () => {
    const values = valuesOf(form);
    const changed = Object.keys(values).filter((name) => values[name] !== draft.seen[name]);
    if (!changed.length) return;
    draft.typedAt = Math.max(serverNow(), draft.typedAt + 0.001);
    for (const name of changed) unsent[name] = [values[name], draft.typedAt];
    draft.seen = values;
    status("Saving…");
    waitingSince ??= Date.now();
    schedule(Math.min(PAUSE_MS, waitingSince + LONGEST_WAIT_MS - Date.now()));
    keep(id);
  });
  if (Object.keys(unsent).length) {
    show(draft, Object.fromEntries(Object.entries(unsent).map(([name, [value]]) => [name, value])));
    schedule(0);
  }
}

function schedule(delay) {
  clearTimeout(timer);
  timer = setTimeout(sync, delay);
}

const isDirty = ({ unsent }) => Object.keys(unsent).length > 0;

/** Send what is unsent and, with `everything`, fetch what other devices saved. True once all is saved. */
export function sync(everything = false) {
  // One at a time, so that an old reply cannot undo a newer one.
  sending = Promise.resolve(sending).then(() => exchange(everything));
  return sending;
}

async function exchange(everything) {
  waitingSince = undefined;
  const chosen = [...drafts].filter(([, draft]) => isDirty(draft) || (everything && draft.form.isConnected));
  if (!chosen.length) return true;
  const sent = Object.fromEntries(chosen.map(([id, { unsent }]) => [id, { ...unsent }]));
  let works;
  try {
    ({ works } = await ask("/drafts/", sent));
  } catch (error) {
    if (error.refused) toast(error.message);
    if (!chosen.some(([, draft]) => isDirty(draft))) return true;
    status("Not saved yet. It is kept on this device, and we keep trying.");
    schedule(RETRY_MS);
    return false;
  }
  const refusals = chosen.map(([id]) => acknowledge(id, sent[id], works[id] ?? { refused: "That was not saved." }));
  const saved = ![...drafts.values()].some(isDirty);
  if (refusals.includes(true)) status("Not saved.");
  else if (saved) status("Saved");
  return saved;
}

function acknowledge(id, sent, reply) {
  const draft = drafts.get(id);
  for (const [name, [, typedAt]] of Object.entries(sent)) {
    if (draft.unsent[name]?.[1] === typedAt) delete draft.unsent[name];
  }
  keep(id);
  if (reply.refused) {
    toast(reply.refused);
    return true;
  }
  show(draft, Object.fromEntries(Object.entries(reply.fields).filter(([name]) => !(name in draft.unsent))));
  const warning = draft.form.querySelector("[data-unreadable]");
  if (warning) Object.assign(warning, { textContent: reply.unreadable, hidden: !reply.unreadable });
  return false;
}

addEventListener("online", () => sync(true));
addEventListener("focus", () => sync(true));
document.addEventListener("visibilitychange", () => sync(!document.hidden));
