/** Runs before the first paint, so that a chosen theme never flashes. */
document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("explorable:theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is blocked: the system's theme holds.
}
