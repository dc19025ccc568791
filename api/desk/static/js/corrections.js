// What the reviewer has changed. It is kept in the tab, so a reload or a new sign-in loses none of it.

import { evidenceOf } from "./viewer.js";

const fields = document.getElementById("fields");
const lines = document.getElementById("lines");
const draftKey = `draft ${fields.dataset.document}`;
const controls = [...fields.querySelectorAll("[data-read]")];

const cellsOf = (row) => [...row.querySelectorAll("[data-column]")];
const oneLine = (text) => text.replace(/[\r\n]/g, ""); // as a text box holds it

export function filledRows(state = "value") {
  return [...lines.rows].filter((row) => cellsOf(row).some((cell) => cell[state].trim()));
}

function lineItems(state = "value") {
  return filledRows(state).map((row) => ({
    ...Object.fromEntries(cellsOf(row).map((cell) => [cell.dataset.column, oneLine(cell[state])])),
    evidence: evidenceOf(row),
  }));
}

const linesAsRead = JSON.stringify(lineItems("defaultValue"));

export function corrections() {
  const changed = {};
  for (const control of controls) {
    const isEdited = control.value !== oneLine(control.dataset.read);
    control.closest(".field").classList.toggle("edited", isEdited);
    if (isEdited) changed[control.name] = control.value.trim() || null;
  }
  const items = lineItems();
  return JSON.stringify(items) === linesAsRead ? changed : { ...changed, line_items: items };
}

export function addLine({ evidence, ...values } = {}) {
  const row = document.getElementById("new-line").content.querySelector("tr").cloneNode(true);
  for (const cell of cellsOf(row)) cell.value = values[cell.dataset.column] ?? "";
  if (evidence) row.dataset.evidence = JSON.stringify(evidence);
  return lines.appendChild(row);
}

export function keepDraft() {
  sessionStorage.setItem(draftKey, JSON.stringify(corrections()));
}

export function dropDraft() {
  sessionStorage.removeItem(draftKey);
}

export function restoreDraft() {
  const draft = JSON.parse(sessionStorage.getItem(draftKey) ?? "{}");
  for (const control of controls.filter(({ name }) => name in draft)) {
    control.value = draft[control.name] ?? "";
    control.closest("details")?.setAttribute("open", "");
  }
  if (!draft.line_items) return;
  lines.replaceChildren();
  for (const item of draft.line_items) addLine(item);
}
