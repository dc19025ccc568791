// A document's page loads only the parts that it has a use for.

import { keepCurrent } from "./live.js";

const fields = document.getElementById("fields");

if (fields) {
  const { reveal } = await import("./viewer.js");
  fields.addEventListener("focusin", ({ target }) => target.matches("input, select, .chip") && reveal(target));
}
if (fields?.dataset.interrupt) await import("./editing.js");
else keepCurrent();
