// The fields of an open review: typing, runners-up, line items and moving by keyboard.

import { addLine, keepDraft, restoreDraft } from "./corrections.js";
import { checkSoon } from "./deciding.js";
import { enablePicking } from "./picking.js";
import { reveal } from "./viewer.js";

const fields = document.getElementById("fields");

function changed() {
  keepDraft();
  checkSoon();
}

function fill(input, value) {
  input.value = value;
  input.focus({ preventScroll: true });
  changed();
}

function choose(chip) {
  fill(chip.closest(".field").querySelector("input, select"), chip.dataset.value);
  reveal(chip);
}

function stops() {
  return [...fields.querySelectorAll("input:not([type=hidden]), select")].filter((stop) => !stop.closest("details:not([open])"));
}

function visit(control) {
  control?.focus();
  control?.select?.();
}

fields.addEventListener("input", changed);

fields.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-value]")) choose(button);
  if (button?.id === "add-line") visit(addLine().querySelector("input"));
  if (button?.matches("[data-remove]")) {
    button.closest("tr").remove();
    document.getElementById("add-line").focus();
    changed();
  }
});

fields.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || !target.matches("input, select")) return;
  const chips = [...(target.closest(".field")?.querySelectorAll("[data-value]") ?? [])];
  if (key === "Enter") {
    const all = stops();
    visit(all[all.indexOf(target) + (event.shiftKey ? -1 : 1)]);
  } else if (key === "Escape" && target.matches("input")) {
    fill(target, target.defaultValue);
  } else if (key === "ArrowDown" && event.altKey && chips.length) {
    choose(chips[(chips.findIndex((chip) => chip.dataset.value === target.value) + 1) % chips.length]);
  } else {
    return;
  }
  event.preventDefault();
});

restoreDraft();
enablePicking(fields, fill);
checkSoon(0);
if (matchMedia("(hover: none)").matches) reveal(stops()[0]); // focus would raise a keyboard over the page
else if (!fields.contains(document.activeElement)) visit(stops()[0]);
