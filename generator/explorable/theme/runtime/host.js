/** For a page that embeds figures: gives each iframe the height that its figure reports. */
addEventListener("message", (event) => {
  const height = event.data?.explorableHeight;
  for (const frame of document.querySelectorAll("iframe")) {
    if (frame.contentWindow === event.source && typeof height === "number") {
      frame.style.boxSizing = "content-box";
      frame.style.height = `${height}px`;
    }
  }
});
// Figures that loaded before this script did are asked again.
for (const frame of document.querySelectorAll("iframe")) frame.contentWindow?.postMessage("explorable:measure", "*");
