// Requests to the server, and the one way in which a page is updated: applyHtml.
import { morph } from "./morph.js";

const READ_TIMEOUT_MILLIS = 5_000;
const NO_RESPONSE = "The server does not answer.";
export const main = document.querySelector("main");

// Resolves to {text}, {location} or {error}. An error has the fields of ErrorReply.java.
export async function sendRequest(url, { body, signal, timeoutMillis = READ_TIMEOUT_MILLIS } = {}) {
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers: { "X-Requested-With": "fetch" },
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMillis), ...(signal ? [signal] : [])]),
    });
    if (response.status === 204) return { location: response.headers.get("Location") };
    if (response.ok || response.status === 409 && response.headers.get("Content-Type")?.startsWith("text/html")) {
      return { text: await response.text() };
    }
    const error = await response.json();
    return { error: { ...error, message: error.message ?? error.detail ?? NO_RESPONSE, status: response.status } };
  } catch {
    return { error: { message: NO_RESPONSE } };
  }
}

// The message, and a link to the sign-in page if the session has ended.
export function describeError({ message, status }) {
  if (status !== 401) return [message];
  const href = `/sign-in?back=${encodeURIComponent(location.pathname + location.search)}`;
  return [`${message} `, Object.assign(document.createElement("a"), { href, textContent: "Sign in again" })];
}

// The banner shows while the latest request of any source has failed.
const errorsBySource = new Map();
export function reportResult(source, error) {
  if (error) errorsBySource.set(source, error);
  else errorsBySource.delete(source);
  const banner = document.getElementById("stale");
  const [first] = errorsBySource.values();
  banner.hidden = !first;
  if (first && banner.dataset.message !== first.message) {
    banner.dataset.message = first.message;
    banner.querySelector("span").replaceChildren(...describeError(first));
  }
}

// A click is lost if its target moves between press and release, so updates wait for the release.
let pointerReleased = Promise.resolve();
addEventListener("pointerdown", () => {
  const { promise, resolve } = Promise.withResolvers();
  const listeners = new AbortController();
  pointerReleased = promise.then(() => listeners.abort());
  for (const type of ["pointerup", "pointercancel", "pointerdown", "contextmenu", "change", "blur"]) {
    addEventListener(type, () => setTimeout(resolve), { signal: listeners.signal });
  }
}, { capture: true });

const listLogs = () => [...main.querySelectorAll("[data-follow]")];
const scrollToEnd = (element) => (element.scrollTop = element.scrollHeight);
listLogs().forEach(scrollToEnd);

export async function applyHtml(html, signal) {
  await pointerReleased;
  if (signal?.aborted) return;
  const following = listLogs().filter((log) => log.scrollHeight - log.scrollTop - log.clientHeight < 2);
  morph(main, new DOMParser().parseFromString(html, "text/html").querySelector("main"));
  following.forEach(scrollToEnd);
}

// main[data-refresh] holds the interval in seconds. A hidden tab refreshes when it is shown again.
function waitForNextRefresh() {
  return new Promise((resolve) => {
    document.onvisibilitychange = () => document.hidden || resolve();
    setTimeout(() => document.hidden || resolve(), 1000 * main.dataset.refresh);
  });
}

export async function reloadContent() {
  const { text, error } = await sendRequest(location.href);
  reportResult("page", error);
  if (text) await applyHtml(text);
}

export async function refreshPeriodically(refresh) {
  while (main.dataset.refresh) {
    await waitForNextRefresh();
    await refresh();
  }
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
