// What every form gets without asking: it is sent once, and only when it can be.
import { asset, csrfToken, element, randomId, toast } from "./page.js";

// A download leaves its page in place, with no event to say that it has come.
const LONGEST_SEND_MS = 10000;
const NOT_SENT = "That was not sent. Check your connection and try again.";

// The server ignores a form that repeats both its key and its fields (see courses/web/once.py).
const keys = new WeakMap();
// The button that each form is being sent with.
const sending = new WeakMap();
const checks = [connection, readableFiles];
let checked;

/** Have forms wait for `check(form, button)`, if it returns a promise. If that rejects, its message is shown instead. */
export const beforeSending = (check) => checks.push(check);

function stamp(form, fields) {
  if (!keys.has(form)) keys.set(form, randomId());
  fields.set("_once", keys.get(form));
  // Signing in again changes the token, and a page left open holds the old one.
  fields.set("csrfmiddlewaretoken", csrfToken());
}

// In place of the browser's error page. A site on the same machine is still reached with no network.
function connection() {
  if (navigator.onLine) return;
  return fetch(asset("icon.svg"), { method: "HEAD", cache: "no-store" }).catch(() => {
    throw new Error(NOT_SENT);
  });
}

// A browser will not read a file that has changed on disk since it was chosen, and reports a network error.
function readableFiles(form) {
  const inputs = [...form.elements].filter((input) => input.files?.length);
  if (!inputs.length) return;
  const read = (input, file) =>
    file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        input.value = "";
        input.focus();
        throw new Error(`${file.name} has changed since you chose it, so nothing was sent. Choose it again.`);
      });
  return Promise.all(inputs.flatMap((input) => [...input.files].map((file) => read(input, file))));
}

async function sendWhenReady(form, button, waits) {
  sending.set(form, button);
  try {
    await Promise.all(waits);
    // A form cannot be submitted from within its own submit event.
    await new Promise((resolve) => setTimeout(resolve));
    checked = form;
    sending.delete(form);
    form.requestSubmit(button);
  } catch (error) {
    sending.delete(form);
    toast(error.message);
  } finally {
    checked = undefined;
  }
}

export const isPost = (form) => form.getAttribute("method")?.toLowerCase() === "post" || form.hasAttribute("hx-post");

// This captures, so that it comes before htmx and the page's own scripts.
addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter: button } = event;
    if (!isPost(form) || form === checked) return;
    const isRepeat = sending.has(form) && sending.get(form) === button;
    const waits = isRepeat ? [] : checks.flatMap((check) => check(form, button) ?? []);
    if (!isRepeat && !waits.length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!isRepeat) sendWhenReady(form, button, waits);
  },
  true,
);

// This bubbles, so that it sees only what the browser itself is about to send.
addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!isPost(form) || event.defaultPrevented) return;
  sending.set(form, button);
  setTimeout(() => sending.delete(form), LONGEST_SEND_MS);
});

addEventListener("input", ({ target }) => sending.delete(target.form));
addEventListener("formdata", ({ target: form, formData }) => isPost(form) && stamp(form, formData));

const formOf = (node) => node.closest("form") ?? node;

/** Show how much of a form's files has been sent, and ask before the page is left, until the site answers. */
function followUpload(form, xhr) {
  const bar = element("progress", { ariaLabel: "Upload" });
  const words = element("span", { className: "small muted", textContent: "Sending…" });
  const line = element("p");
  line.append(bar, words);
  form.append(line);
  xhr.upload.addEventListener("progress", ({ loaded, total }) => {
    bar.value = loaded / (total || 1);
    words.textContent = `Sending: ${Math.floor(bar.value * 100)}%. Keep this page open.`;
  });
  const ask = (event) => event.preventDefault();
  addEventListener("beforeunload", ask);
  // This comes before htmx follows a redirect, and also when the request fails.
  xhr.addEventListener("readystatechange", () => {
    removeEventListener("beforeunload", ask);
    line.remove();
  });
}

addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get") stamp(formOf(detail.elt), detail.formData);
});
addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  const { type, submitter } = requestConfig.triggeringEvent ?? {};
  const form = formOf(elt);
  if (type === "submit") sending.set(form, submitter);
  if (type === "submit" && form.enctype === "multipart/form-data") followUpload(form, xhr);
  xhr.addEventListener("loadend", () => {
    if (xhr.getResponseHeader("HX-Redirect")) return;
    if (type === "submit") sending.delete(form);
    // Once the answer has been seen, the next press is meant as a new one.
    if (xhr.status && xhr.status < 500) keys.delete(form);
  });
});
addEventListener("htmx:sendError", () => toast(NOT_SENT));
addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.includes("json");
  toast(explained ? JSON.parse(xhr.responseText).message : "That did not work. Reload the page and try again.");
});
