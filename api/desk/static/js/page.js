// One page in the viewer: its picture or its words, and the boxes drawn over them.

import { make, request } from "./server.js";

const SVG = "http://www.w3.org/2000/svg";
const PADDING = 0.15;
const NARROW = 0.6;

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function enclosing(patches) {
  const edge = (pick, index) => pick(...patches.map(({ box }) => box[index]));
  return [edge(Math.min, 0), edge(Math.min, 1), edge(Math.max, 2), edge(Math.max, 3)];
}

export class Page {
  constructor(element) {
    this.element = element;
  }

  /** Resolves to whether the page could be shown. */
  load() {
    return (this.loading ??= this.#draw());
  }

  async #draw() {
    const { element } = this;
    const { source, label } = element.dataset;
    try {
      this.view = await (await request(source)).json();
    } catch (refusal) {
      refusal.showIn(element);
      this.loading = null;
      return false;
    }
    const { width, height, words, hidden } = this.view;
    element.style.aspectRatio = `${width} / ${height}`;
    this.canvas = shape("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" });
    element.replaceChildren(this.canvas);
    if (this.view.has_picture) {
      element.classList.toggle("narrow", width < NARROW * height);
      element.prepend(make("img", { src: `${source}/picture`, alt: label, draggable: false }));
    } else {
      element.style.setProperty("--least", `${width}px`);
      this.canvas.append(...words.map(typeset));
    }
    if (this.view.is_cut) element.append(make("p", { className: "notice", textContent: element.parentNode.dataset.cut }));
    for (const word of hidden) this.mark(word.box, "hidden");
    return true;
  }

  mark([x0, y0, x1, y1], kind) {
    const pad = PADDING * Math.min(y1 - y0, this.view.height / 50);
    const size = { width: x1 - x0 + 2 * pad, height: y1 - y0 + 2 * pad };
    return this.canvas.appendChild(shape("rect", { class: kind, x: x0 - pad, y: y0 - pad, rx: pad, ...size }));
  }

  /** Evidence gives fractions of the page, or else a cell. */
  boxOf({ box, cell }) {
    const { width, height, words } = this.view;
    if (box) return box.map((edge, index) => edge * (index % 2 ? height : width));
    const inCell = words.filter((word) => cell && word.cell === cell);
    return inCell.length ? enclosing(inCell) : null;
  }

  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [((clientX - left) / width) * this.view.width, ((clientY - top) / height) * this.view.height];
  }
}

function typeset({ text, box: [x0, y0, x1, y1], bold }) {
  const size = y1 - y0;
  const place = { x: x0, y: y0 + 0.8 * size, textLength: x1 - x0, lengthAdjust: "spacingAndGlyphs" };
  const element = shape("text", { ...place, "font-size": 0.9 * size, "font-weight": bold ? 700 : 400 });
  element.textContent = text;
  return element;
}
