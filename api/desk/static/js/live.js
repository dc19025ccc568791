// Keeps a page current: fetches it again, and swaps the `data-live` regions that have changed.

import { request } from "./server.js";
import { localiseTimes } from "./shell.js";

const BUSY_MS = 700;
const IDLE_MS = 5000;
let latest = 0;
let timer;

export async function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    const html = document.hidden ? null : await (await request(location.href)).text();
    if (html && turn === latest) swap(new DOMParser().parseFromString(html, "text/html"));
  } catch (refusal) {
    if (refusal.status === 401 || refusal.status === 404) return location.reload();
  }
  if (turn === latest) keepCurrent();
}

export function keepCurrent() {
  timer = setTimeout(refresh, document.querySelector("[data-moving]") ? BUSY_MS : IDLE_MS);
}

function swap(fresh) {
  const statusOf = (page) => page.getElementById("status")?.dataset.status;
  if (statusOf(fresh) !== statusOf(document)) return location.reload();
  for (const region of fresh.querySelectorAll("[data-live]")) {
    const current = document.getElementById(region.id);
    if (!current || current.querySelector("details[open]")) continue;
    localiseTimes(region);
    if (region.isEqualNode(current)) continue;
    const focused = current.contains(document.activeElement) && document.activeElement.id;
    current.replaceWith(region);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
}
