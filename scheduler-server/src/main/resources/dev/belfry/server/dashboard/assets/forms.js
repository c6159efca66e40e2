// Sends every form with fetch, so that a failure leaves the form as it is and shows the error in it.
// Unsaved input is also kept in sessionStorage, and restored when the page is opened again.
//
// form[data-preview] names a URL that renders the page for the form's current values.
import { applyHtml, describeError, main, reportResult, sendRequest } from "./refresh.js";

const WRITE_TIMEOUT_MILLIS = 30_000;
const PREVIEW_DELAY_MILLIS = 200;
const REQUEST_FIELDS = ["csrf", "once", "plan"];

// Attributes are read by name, since a control named "action" or "method" hides the property.
const isPost = (form) => form.getAttribute("method") === "post";
const readValues = (form, submitter) => new URLSearchParams(new FormData(form, submitter));

function clearErrors(form) {
  form.querySelectorAll(".error").forEach((element) => element.remove());
  form.querySelectorAll("[aria-invalid]").forEach((field) => {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  });
}

let errorCount = 0;
function showError(form, error, submitter) {
  const element = Object.assign(document.createElement("p"), { className: "error", role: "alert", id: `error-${++errorCount}` });
  element.dataset.keep = "";
  element.append(...describeError(error));
  const field = [...form.elements].find((control) => control.name === error.field && control.type !== "hidden");
  if (field) {
    field.closest("details")?.setAttribute("open", "");
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", element.id);
    (field.closest("label, fieldset") ?? form).append(element);
    field.focus();
  } else {
    (submitter?.closest("form footer") ?? form).append(element);
  }
  element.scrollIntoView({ block: "nearest" });
}

// The CSRF token changes with a sign-in in another tab. The server then sends the current one.
async function postValues(url, body, options) {
  const send = () => {
    body.set("csrf", document.querySelector("[name=csrf]").value);
    return sendRequest(url, { ...options, body });
  };
  const reply = await send();
  if (!reply.error?.csrf) return reply;
  document.querySelectorAll("[name=csrf]").forEach((input) => (input.value = reply.error.csrf));
  return send();
}

const getDraftKey = (form) => JSON.stringify([
  document.body.dataset.user, location.pathname + location.search, form.getAttribute("action"), form.closest("[data-key]")?.dataset.key]);
const listDraftForms = () => [...main.querySelectorAll("form")].filter(isPost);

function readDraft(form) {
  const values = readValues(form);
  REQUEST_FIELDS.forEach((name) => values.delete(name));
  return values.toString();
}

function saveDraft(form) {
  if (listDraftForms().includes(form)) sessionStorage.setItem(getDraftKey(form), readDraft(form));
}

async function restoreDraft(form) {
  const draft = sessionStorage.getItem(getDraftKey(form));
  if (draft === null || draft === readDraft(form)) return;
  const values = new URLSearchParams(draft);
  if (form.dataset.preview) {
    await renderPreview(form, values);
  } else {
    for (const control of form.querySelectorAll("input:not([type=hidden])[name], select, textarea")) {
      if (control.type === "checkbox") control.checked = values.has(control.name, control.value);
      else control.value = values.get(control.name) ?? "";
    }
  }
  document.getElementById("restored").hidden = false;
}

let previewRequest = new AbortController();
function cancelPreview() {
  previewRequest.abort();
  previewRequest = new AbortController();
}

async function renderPreview(form, values) {
  const { signal } = previewRequest;
  const { text, error } = await postValues(form.dataset.preview, values, { signal });
  if (signal.aborted) return;
  reportResult("preview", error);
  if (text) await applyHtml(text, signal);
}

export async function refreshPreview(form) {
  if (!form.hasAttribute("aria-busy")) await renderPreview(form, readValues(form));
}

async function submitForm(form, submitter) {
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const values = readValues(form, submitter);
  const url = `${action}?${new URLSearchParams([...values].filter(([, value]) => value !== ""))}`.replace(/\?$/, "");
  const reply = isPost(form) ? await postValues(action, values, { timeoutMillis: WRITE_TIMEOUT_MILLIS }) : await sendRequest(url);
  if (form.matches("[action='/ui/sign-out']") && (reply.location || reply.error?.status === 401)) {
    sessionStorage.clear();
    location.assign(reply.location ?? "/sign-in");
  } else if (reply.error) {
    const isUncertain = isPost(form) && !(reply.error.status < 500);
    const advice = isUncertain ? " The change may or may not have been made. Sending it again makes it only once." : "";
    showError(form, { ...reply.error, message: reply.error.message + advice }, submitter);
    form.removeAttribute("aria-busy");
  } else if (reply.text && isPost(form)) {
    await applyHtml(reply.text);
    form.reset();
    saveDraft(form);
    form.removeAttribute("aria-busy");
    main.querySelector("[data-focus]")?.focus();
  } else {
    sessionStorage.removeItem(getDraftKey(form));
    if (reply.location === location.pathname + location.search) location.reload();
    else location.assign(reply.location ?? url);
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  cancelPreview();
  clearErrors(form);
  submitForm(form, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form) return;
  if (target.hasAttribute("aria-invalid")) clearErrors(form);
  saveDraft(form);
  if (form.dataset.preview) {
    cancelPreview();
    const { signal } = previewRequest;
    setTimeout(() => signal.aborted || refreshPreview(form), PREVIEW_DELAY_MILLIS);
  }
});

document.addEventListener("click", (event) => {
  // The second click of a double click could hit the button that has replaced the first one's.
  if (event.detail > 1 && event.target.closest("button:not([data-repeatable])")) event.preventDefault();
  if (event.target.closest("[data-discard]")) listDraftForms().forEach((form) => sessionStorage.removeItem(getDraftKey(form)));
});

listDraftForms().forEach(restoreDraft);
