// What every page does: language, menus, dialogs, shortcuts, one-click actions, local times and the toast.

import { make, post } from "./server.js";

const TOAST_MS = 6000;
const YEAR_SECONDS = 365 * 24 * 3600;
const toast = document.getElementById("toast");

/** The message of the decision that led to this page, if one did. */
export const arrival = sessionStorage.getItem("toast");

export function leave(path, message) {
  sessionStorage.setItem("toast", message);
  location.assign(path);
}

export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "seconds" in time.dataset ? "medium" : "short", hourCycle: "h23" };
    const { lang } = document.documentElement;
    const locale = navigator.languages.find((wanted) => wanted.startsWith(lang)) ?? lang;
    time.textContent = new Date(time.dateTime).toLocaleString(locale, style);
  }
}

function fadeToast() {
  setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

async function act(button) {
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
  try {
    await post(button.dataset.post);
  } catch (refusal) {
    refusal.showIn(toast);
    return fadeToast();
  }
  if ("signsOut" in button.dataset) sessionStorage.clear();
  location.reload();
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const button = target.closest("button");
  if (button?.dataset.post) act(button);
  if (button?.dataset.opens) document.getElementById(button.dataset.opens).showModal();
  if (button?.dataset.language) {
    document.cookie = `docagent_language=${button.dataset.language}; path=/desk; max-age=${YEAR_SECONDS}; samesite=lax`;
    location.reload();
  }
});

// By the key's place and not its letter, so that shortcuts also work on a Korean layout.
document.addEventListener("keydown", (event) => {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const held = [(event.ctrlKey || event.metaKey) && "Control", event.altKey && "Alt", event.shiftKey && "Shift"];
  const keys = [...held.filter(Boolean), event.code.replace("NumpadEnter", "Enter")].join("+");
  const control = document.querySelector(`[data-key="${keys}"]`);
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) control.click();
});

localiseTimes(document);
if (arrival) {
  sessionStorage.removeItem("toast");
  toast.replaceChildren(make("p", { textContent: arrival }));
  fadeToast();
}
