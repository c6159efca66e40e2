// The entry point of every page in the frame: keyboard shortcuts, pickers and selection.
import { refreshPreview } from "./forms.js";
import { main, refreshPeriodically, reloadContent, sendRequest } from "./refresh.js";

const NOTICE_MILLIS = 12_000;
const selectAll = (selector, root = document) => [...root.querySelectorAll(selector)];

selectAll(".grid-scroller").forEach((grid) => (grid.scrollLeft = grid.scrollWidth));
refreshPeriodically(() => {
  const form = main.querySelector("form[data-preview]");
  return form ? refreshPreview(form) : reloadContent();
});
setTimeout(() => document.getElementById("notice")?.remove(), NOTICE_MILLIS);
document.getElementById("zones").append(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option(zone)));

// A datalist with data-source is filled with the names that contain what has been typed.
let suggestionRequest = new AbortController();
async function loadSuggestions({ target }) {
  const { list } = target;
  if (!list?.dataset.source) return;
  suggestionRequest.abort();
  suggestionRequest = new AbortController();
  const { text } = await sendRequest(`${list.dataset.source}?search=${encodeURIComponent(target.value)}`, suggestionRequest);
  if (text) list.replaceChildren(...JSON.parse(text).map((name) => new Option(name, name)));
}
document.addEventListener("focusin", loadSuggestions);
document.addEventListener("input", loadSuggestions);

// The browser's date picker writes into the text field beside it, which also accepts a pasted time.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".time-field [type=datetime-local]")) target.previousElementSibling.value = target.value.replace("T", " ");
}, { capture: true });

// button[data-select] checks the boxes of its row that match its selector, or clears them if all are checked.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-select]");
  if (!button) return;
  const boxes = selectAll(button.dataset.select, button.closest("[role=row]"));
  const checked = boxes.some((box) => !box.checked);
  boxes.forEach((box) => (box.checked = checked));
  boxes[0]?.dispatchEvent(new Event("input", { bubbles: true }));
});

// A year is one tab stop, and the arrow keys move between its days.
function setTabStop(day) {
  selectAll(".year input").forEach((other) => (other.tabIndex = other === day ? 0 : -1));
}
setTabStop(document.querySelector(".year .today input:enabled") ?? document.querySelector(".year input:enabled"));
document.addEventListener("focusin", ({ target }) => target.matches(".year input") && setTabStop(target));

function moveBetweenDays(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[event.key];
  if (!step) return;
  event.preventDefault();
  const days = selectAll(".year input");
  let index = days.indexOf(event.target) + step;
  while (days[index]?.disabled) index += step;
  days[index]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".year input")) moveBetweenDays(event);
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.select();
  }
  const menu = document.querySelector(".account[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
