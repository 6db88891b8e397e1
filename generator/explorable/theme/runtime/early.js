/** Runs before the first paint, so that a chosen theme never flashes and no control is ever left unattended. */
import { handover, requestJson } from "./handover.js";
import { standIn } from "./standin.js";
import { steadySliders } from "./touch.js";

document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("explorable:theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is blocked: the system's theme holds.
}
steadySliders();
standIn();

// The runtime would ask for these one after the other, and only once it had arrived itself.
const firstFiles = location.protocol === "file:" ? [] : (document.currentScript?.dataset.first?.split(" ") ?? []);
for (const url of firstFiles) {
  const file = requestJson(url);
  handover.files.set(url, file);
  file.catch(() => handover.files.delete(url)); // the runtime asks again when it needs it
}
