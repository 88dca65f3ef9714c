// Saves each form[data-draft] as it is typed. A change stays on this device until the server has it, and is sent
// from whichever page opens next. courses/assignments/drafts.py says how revisions order the changes.
import * as kinds from "./draft_forms.js";
import { entriesOf } from "./fields.js";
import { beforeSending } from "./forms.js";
import { ask, button, element, serverNow, toast } from "./page.js";
import { adopt, keep, leftBehind, WRITER } from "./unsent.js";

const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 2000;
const MOST_CHARACTERS = 500000;
const SYNC_URL = document.querySelector("meta[name=drafts]")?.content;

const drafts = new Map();
let count = 0;
let timer, waitingSince, sending, isFailing;

function draftFor(id) {
  if (!drafts.has(id)) {
    drafts.set(id, {
      id,
      kind: id.startsWith("/") ? kinds.page : kinds.answer,
      // By field: what the form last held, the server's revision of it, and [value, typedAt, revision, after].
      seen: {},
      revisions: {},
      unsent: {},
      // By field: the server's [value, revision], where that was typed elsewhere without sight of ours.
      conflicts: {},
      discard: () => discard(drafts.get(id)),
    });
  }
  return drafts.get(id);
}

const isEmpty = (fields) => !Object.keys(fields).length;
const firsts = (fields, names = Object.keys(fields)) =>
  Object.fromEntries(names.map((name) => [name, fields[name][0]]));
const isOnPage = ({ form }) => form?.isConnected;

function statusOf(shown, savedText) {
  const unsent = shown.filter((draft) => !isEmpty(draft.unsent));
  if (unsent.some(({ conflicts }) => !isEmpty(conflicts))) return "Not saved: choose which version to keep.";
  const where = unsent.some(({ isKept }) => isKept === false) ? "Leave this page open" : "It is kept on this device";
  if (unsent.some(({ refused }) => refused)) return `Not saved. ${where}.`;
  if (unsent.length) return isFailing ? `Not saved yet. ${where}, and we keep trying.` : "Saving…";
  return shown.some(({ revisions }) => !isEmpty(revisions)) ? savedText : "";
}

// A status inside a form speaks for that form, and one outside for the whole page.
function showStatus() {
  for (const status of document.querySelectorAll("[data-saved]")) {
    const shown = [...drafts.values()].filter(isOnPage);
    const own = shown.filter(({ form }) => form.contains(status));
    const text = statusOf(own.length ? own : shown, status.dataset.saved || "Saved");
    if (status.textContent !== text) status.textContent = text;
  }
}

/** Note that a field's unsent change may replace `revision`. */
function follow(change, revision) {
  if (revision && !revision.startsWith(`${WRITER}:`) && !change[3].includes(revision)) {
    change[3] = [...change[3], revision].slice(-50);
  }
}

function record(draft, values) {
  for (const [name, value] of Object.entries(values)) {
    const earlier = draft.unsent[name];
    draft.unsent[name] = [value, serverNow(), `${WRITER}:${++count}`, earlier?.[3] ?? []];
    follow(draft.unsent[name], earlier ? earlier[2] : draft.revisions[name]);
  }
  draft.isKept = keep(draft.id, draft.unsent);
  showStatus();
  waitingSince ??= Date.now();
  schedule(Math.min(PAUSE_MS, waitingSince + LONGEST_WAIT_MS - Date.now()));
}

function noteTyping(draft) {
  const values = draft.kind.read(draft);
  const changed = Object.entries(values).filter(([name, value]) => value !== draft.seen[name]);
  if (!changed.length) return;
  draft.seen = values;
  record(draft, Object.fromEntries(changed));
  if (draft.showsOther) keepShown(draft);
}

function show(draft, values) {
  if (!isOnPage(draft)) return;
  const changed = draft.kind.show(draft, values);
  draft.seen = draft.kind.read(draft);
  for (const field of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function watch(form) {
  const draft = draftFor(form.dataset.draft);
  if (draft.form === form) return;
  const [replaced, revisions] = [draft.form, JSON.parse(form.dataset.revisions ?? "{}")];
  draft.form = form;
  form.addEventListener("input", () => noteTyping(draft));
  if ("kept" in form.dataset) draft.original = JSON.stringify(entriesOf(form));
  draft.seen = draft.kind.read(draft);
  if ("posted" in form.dataset) {
    // An editor that was sent back with an error, or with a row added.
    if (!replaced) draft.revisions = revisions;
    if (!replaced?.inert) record(draft, draft.seen);
  } else {
    draft.revisions = revisions;
    // A card is replaced when its answer is submitted, which saves the answer that was on it.
    if (replaced) {
      for (const [name, change] of Object.entries(draft.unsent)) follow(change, revisions[name]);
      draft.conflicts = {};
    }
    adopt(draft.id, draft.unsent);
    show(draft, { ...JSON.parse(form.dataset.kept ?? "{}"), ...firsts(draft.unsent) });
    if (!isEmpty(draft.unsent)) schedule(0);
  }
  offerChoice(draft);
}

function offerChoice(draft) {
  const notice = draft.form?.querySelector("[data-conflict]");
  if (isEmpty(draft.conflicts)) {
    draft.showsOther = false;
    notice?.remove();
  } else if (!notice && isOnPage(draft)) {
    const text = "This was also changed in another tab or on another device. Choose the version to keep.";
    const choice = element("div", { className: "notice warning", role: "alert" });
    const buttons = element("p", { className: "row" });
    choice.dataset.conflict = "";
    buttons.append(
      button("Keep this version", () => keepShown(draft)),
      button("Show the other version", () => {
        draft.showsOther = !draft.showsOther;
        show(draft, firsts(draft.showsOther ? draft.conflicts : draft.unsent, Object.keys(draft.conflicts)));
      }),
    );
    choice.append(element("p", { textContent: text }), buttons);
    draft.form.prepend(choice);
  }
}

function keepShown(draft) {
  for (const [name, [, revision]] of Object.entries(draft.conflicts)) {
    record(draft, { [name]: draft.seen[name] ?? draft.unsent[name][0] });
    follow(draft.unsent[name], revision);
  }
  draft.conflicts = {};
  keep(draft.id, draft.unsent);
  offerChoice(draft);
}

async function discard(draft) {
  draft.seen = { form: "" };
  record(draft, draft.seen);
  keepShown(draft);
  if (await sync()) location.replace(location.pathname + location.search);
}

function schedule(delay) {
  clearTimeout(timer);
  timer = setTimeout(sync, delay);
}

function enqueue(everything) {
  // One at a time, so that an old reply cannot undo a newer one.
  const reply = Promise.resolve(sending).then(() => exchange(everything));
  sending = reply.catch(() => {});
  return reply;
}

/** Send what is unsent and, with `everything`, fetch what was saved elsewhere. Return whether this page's is saved. */
export async function sync(everything = false) {
  await enqueue(everything).catch(() => {});
  return [...drafts.values()].every((draft) => !isOnPage(draft) || isEmpty(draft.unsent));
}

export const hasConflicts = () => [...drafts.values()].some((draft) => isOnPage(draft) && !isEmpty(draft.conflicts));

function isToBeSent(draft, everything) {
  if (isEmpty(draft.unsent)) return everything && isOnPage(draft);
  // Refused here, or a request too large for the server would hold up the other drafts in it.
  if (Object.values(firsts(draft.unsent)).join("").length > MOST_CHARACTERS) {
    acknowledge(draft, draft.unsent, { refused: "A draft can hold at most 500,000 characters." });
    return false;
  }
  // Another page's trouble waits for that page.
  return isOnPage(draft) || (!draft.refused && isEmpty(draft.conflicts));
}

async function exchange(everything) {
  waitingSince = undefined;
  for (const draft of everything ? leftBehind().map(draftFor) : []) {
    show(draft, firsts(draft.unsent, adopt(draft.id, draft.unsent)));
  }
  const chosen = [...drafts.values()].filter((draft) => isToBeSent(draft, everything));
  if (!chosen.length) return showStatus();
  const sent = structuredClone(Object.fromEntries(chosen.map(({ id, unsent }) => [id, unsent])));
  let replies;
  try {
    ({ works: replies } = await ask(SYNC_URL, sent));
  } catch (error) {
    if (chosen.some(({ unsent }) => !isEmpty(unsent))) {
      if (error.refused) toast(error.message);
      isFailing = true;
      showStatus();
      schedule(RETRY_MS);
    }
    throw error;
  }
  for (const draft of chosen)
    acknowledge(draft, sent[draft.id], replies[draft.id] ?? { refused: "That was not saved." });
  isFailing = false;
  showStatus();
  if (!Object.values(replies).some(({ late }) => late)) return;
  if (document.querySelector("[data-exam]")) location.reload();
  else toast("Some of your exam answers arrived after the end. The exam's page says which.");
}

function acknowledge(draft, sent, reply) {
  draft.refused = !isEmpty(sent) && reply.refused;
  if (draft.refused && isOnPage(draft)) toast(reply.refused);
  if (reply.refused) return;
  for (const name of Object.keys(sent)) {
    const revision = reply.revisions[name];
    if (reply.conflicts.includes(name) && draft.unsent[name][0] !== reply.fields[name]) {
      draft.conflicts[name] = [reply.fields[name], revision];
      continue;
    }
    delete draft.conflicts[name];
    if (draft.unsent[name][2] === sent[name][2]) delete draft.unsent[name];
    else follow(draft.unsent[name], revision);
  }
  keep(draft.id, draft.unsent);
  draft.revisions = reply.revisions;
  offerChoice(draft);
  show(draft, Object.fromEntries(Object.entries(reply.fields).filter(([name]) => !(name in draft.unsent))));
  const warning = draft.form?.querySelector("[data-unreadable]");
  if (warning) Object.assign(warning, { textContent: reply.unreadable, hidden: !reply.unreadable });
}

// Saving an editor leaves its page, so first make sure that the server is there and the sign-in has not ended.
async function beforeSave(draft) {
  try {
    await enqueue(true);
    if (draft.refused) await ask(SYNC_URL, {});
  } catch (error) {
    const reason = error.refused ? error.message : "Check your connection and try again.";
    throw new Error(`Not saved, and your text is still here. ${reason}`);
  }
  if (!isEmpty(draft.conflicts)) throw new Error("Not saved: first choose which version to keep.");
  // What is too large for a draft goes with the form, and must not come back over the saved page.
  draft.unsent = {};
  keep(draft.id, draft.unsent);
}

beforeSending((form, pressed) => {
  const draft = drafts.get(form.dataset.draft);
  if (draft?.kind === kinds.page && !pressed?.name) return beforeSave(draft);
});

if (SYNC_URL) {
  addEventListener("online", () => sync(true));
  addEventListener("focus", () => sync(true));
  document.addEventListener("visibilitychange", () => sync(!document.hidden));
  addEventListener("load", () => leftBehind().length && sync(true));
}
