// The pages beside the fields: loads those in sight, zooms, turns, and shows where a value stands.

import { Page } from "./page.js";

const ZOOMS = [0.4, 5];
const frame = document.getElementById("pages");
const pageNumber = document.getElementById("page-number");
export const pages = [...frame.querySelectorAll(".page")].map((element) => new Page(element));
let zoom = 1;
let latest = 0;

export function evidenceOf(element) {
  return JSON.parse(element.closest("[data-evidence]")?.dataset.evidence ?? "null");
}

export function highlight(page, box) {
  for (const old of frame.querySelectorAll("rect.evidence")) old.remove();
  return box && page.mark(box, "evidence");
}

export async function reveal(control) {
  const turn = ++latest;
  const evidence = evidenceOf(control);
  const page = pages[(evidence?.page ?? 1) - 1];
  const isShown = evidence && (await page?.load());
  if (turn !== latest) return;
  highlight(page, isShown && page.boxOf(evidence));
  for (const stated of frame.querySelectorAll("[data-stated]")) {
    stated.classList.toggle("evidence", stated.dataset.stated === control.name);
  }
  frame.querySelector(".evidence")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

async function show(page) {
  if (!(await page.load()) || page.isMarked) return;
  page.isMarked = true;
  for (const input of document.querySelectorAll(".field input[data-evidence]")) {
    const evidence = evidenceOf(input);
    const box = pages[evidence.page - 1] === page && page.boxOf(evidence);
    if (box) page.canvas.prepend(page.mark(box, input.closest(".doubted") ? "doubt" : "found"));
  }
}

function pageInSight() {
  const { top, height } = frame.getBoundingClientRect();
  return Math.max(0, pages.findLastIndex(({ element }) => element.getBoundingClientRect().top < top + height / 2));
}

function zoomBy(factor) {
  const before = zoom;
  zoom = factor ? Math.min(Math.max(zoom * factor, ZOOMS[0]), ZOOMS[1]) : 1;
  const keptInMiddle = (offset, extent) => ((offset + extent / 2) * zoom) / before - extent / 2;
  const place = [keptInMiddle(frame.scrollLeft, frame.clientWidth), keptInMiddle(frame.scrollTop, frame.clientHeight)];
  frame.style.setProperty("--zoom", zoom);
  frame.scrollTo(...place);
  document.getElementById("zoom").textContent = `${Math.round(zoom * 100)}%`;
}

document.querySelector(".tools").addEventListener("click", ({ target }) => {
  const { zoom: factor, turn } = target.closest("button")?.dataset ?? {};
  if (factor) zoomBy(Number(factor));
  if (turn) pages[pageInSight() + Number(turn)]?.element.scrollIntoView();
});
document.getElementById("fields").addEventListener("focusin", ({ target }) => {
  if (target.matches("input, select, [data-value]")) reveal(target);
});
frame.addEventListener("scroll", () => pageNumber && (pageNumber.textContent = pageInSight() + 1));

const byElement = new Map(pages.map((page) => [page.element, page]));
const sight = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && show(byElement.get(target))),
  { root: frame, rootMargin: "50%" },
);
for (const { element } of pages) sight.observe(element);
