// What the other scripts share: the server's clock, requests, and a place for messages.

export const asset = (path) => new URL(`../${path}`, import.meta.url).href;

const received = performance.timeOrigin + (performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
let offset = Number(document.querySelector("meta[name=server-time]").content) - received / 1000;

/** Return seconds since 1970 by the server's clock, whatever this device's says. */
export const serverNow = () => Date.now() / 1000 + offset;

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

/** Fetch JSON that carries the server's time. Throws with the server's own message if it refuses. */
export async function ask(url, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(url, {
    headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() },
    signal: AbortSignal.timeout(10000),
    keepalive: !options || options.body.length < 20000,
    ...options,
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.message), { refused: true });
  offset = reply.now - Date.now() / 1000;
  return reply;
}

let hiding;
export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (box.hidden = true), 9000);
}

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const button = (textContent, onclick) =>
  element("button", { type: "button", className: "small", textContent, onclick });
