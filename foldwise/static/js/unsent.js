// Changes to drafts that the server does not have yet, kept on this device. Each open page has its own entry
// for each draft, so that two tabs cannot overwrite each other's.
import { randomId, serverNow } from "./page.js";

const KEPT_SECONDS = 30 * 24 * 3600;
const ACCOUNT = document.querySelector("meta[name=account]")?.content;
export const WRITER = randomId();

const keyOf = (id) => `draft:${encodeURIComponent(id)}:${ACCOUNT}:${WRITER}`;

function entries() {
  return Object.keys(localStorage).flatMap((key) => {
    const [kind, id, account, writer] = key.split(":");
    return kind === "draft" && writer !== WRITER ? { key, id: decodeURIComponent(id), account } : [];
  });
}

function write(key, changes) {
  if (Object.keys(changes).length) localStorage.setItem(key, JSON.stringify(changes));
  else localStorage.removeItem(key);
}

/** Store this page's changes to a draft. Return false if the browser has no room. */
export function keep(id, unsent) {
  try {
    write(keyOf(id), unsent);
    return true;
  } catch {
    return false;
  }
}

/** Return the drafts for which other pages of this account have left changes. */
export const leftBehind = () => entries().flatMap(({ id, account }) => (account && account === ACCOUNT ? id : []));

/** Move other pages' changes into `unsent`, for the fields that it has none for. Return those fields. */
export function adopt(id, unsent) {
  const adopted = [];
  for (const { key } of entries().filter((each) => each.id === id && (each.account ?? ACCOUNT) === ACCOUNT)) {
    const theirs = JSON.parse(localStorage.getItem(key) ?? "{}");
    for (const [name, [value, typedAt, revision = "", after = []]] of Object.entries(theirs)) {
      if (name in unsent && unsent[name][0] !== value) continue;
      delete theirs[name];
      if (name in unsent || typedAt < serverNow() - KEPT_SECONDS) continue;
      unsent[name] = [value, typedAt, revision, after];
      adopted.push(name);
    }
    if (keep(id, unsent)) write(key, theirs);
  }
  return adopted;
}
