// The inbox's filters, which apply as one types, and its keys.

import { keepCurrent, refresh } from "./live.js";
import "./uploads.js";

const PAUSE_MS = 200;
const STEPS = { ArrowDown: 1, KeyJ: 1, ArrowUp: -1, KeyK: -1 };
const form = document.getElementById("filters");
let pause;

function applyFilters() {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  history.replaceState(null, "", `${location.pathname}?${query}`.replace(/\?$/, ""));
  refresh();
}

form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(applyFilters, PAUSE_MS);
});

form.querySelector("[aria-controls]").addEventListener("click", ({ currentTarget: button }) => {
  const more = document.getElementById(button.getAttribute("aria-controls"));
  more.hidden = !more.hidden;
  button.setAttribute("aria-expanded", !more.hidden);
});

document.addEventListener("keydown", (event) => {
  const leavesSearch = event.target === form.elements.q && event.code === "ArrowDown";
  if ((event.target.matches("input") && !leavesSearch) || event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [...document.querySelectorAll(".records a")];
  const wanted = event.key === "/" ? form.elements.q : rows[rows.indexOf(event.target) + STEPS[event.code]];
  if (!wanted) return;
  event.preventDefault();
  wanted.focus();
});

keepCurrent();
