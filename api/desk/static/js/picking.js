// Fills the field last focused from the page: a click takes a value, a drag several words, Shift adds to it.

import { enclosing } from "./page.js";
import { highlight, pages } from "./viewer.js";

const DRAG_PIXELS = 5;
const TAKES_A_PHRASE = /^(vendor_name|buyer_name|iban|description)$/;

function touching(patches, [x0, y0, x1, y1]) {
  return patches.filter(({ box }) => box[0] <= x1 && box[2] >= x0 && box[1] <= y1 && box[3] >= y0);
}

/** The server has found the page's dates, amounts and phrases, so one click can take several words. */
function pointedAt(page, input, event, start) {
  const { words, phrases, dates, amounts } = page.view;
  const point = page.pointOf(event);
  if (start && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS) {
    const from = page.pointOf(start);
    return touching(words, enclosing([{ box: [...from, ...from] }, { box: [...point, ...point] }]));
  }
  const ofKind = { date: dates, amount: amounts }[input.dataset.kind];
  const preferred = ofKind ?? (TAKES_A_PHRASE.test(input.name || input.dataset.column) ? phrases : []);
  return touching([...(event.shiftKey ? [] : preferred), ...words], [...point, ...point]).slice(0, 1);
}

export function enablePicking(fields, fill) {
  let input = fields.querySelector("input:focus");
  fields.addEventListener("focusin", ({ target }) => {
    if (target.matches("input, select")) input = target.matches("input:not([readonly])") ? target : null;
  });
  document.querySelector(".einvoice")?.addEventListener("click", ({ target }) => {
    const stated = target.closest("[data-stated]");
    if (input && stated) fill(input, stated.dataset.text);
  });

  for (const page of pages) {
    let start = null;
    let marks = [];
    const point = (patches) => {
      for (const mark of marks) mark.remove();
      marks = patches.map(({ box }) => page.mark(box, "pointed"));
    };
    const on = (name, handler) => page.element.addEventListener(name, (event) => input && page.view && handler(event));
    on("mousedown", (event) => {
      event.preventDefault(); // the field keeps the focus
      start = event.button === 0 ? event : null;
    });
    on("mousemove", (event) => point(pointedAt(page, input, event, start)));
    on("mouseleave", () => {
      start = null;
      point([]);
    });
    on("mouseup", (event) => {
      const picked = start ? pointedAt(page, input, event, start) : [];
      start = null;
      point([]);
      if (!picked.length) return;
      const box = enclosing(picked);
      const { width, height } = page.view;
      const fractions = box.map((edge, index) => edge / (index % 2 ? height : width));
      input.dataset.evidence = JSON.stringify({ page: pages.indexOf(page) + 1, box: fractions });
      fill(input, [event.shiftKey ? input.value : "", ...picked.map(({ text }) => text)].join(" ").trim());
      highlight(page, box);
    });
  }
}
