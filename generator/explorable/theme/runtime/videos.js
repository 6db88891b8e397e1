/** A video's host is contacted only once the reader clicks. */
import { element, on } from "./page.js";

/** @param {any} link @param {MouseEvent} event */
function playVideo(link, event) {
  if (event.ctrlKey || event.metaKey) return;
  const { video: player, title } = link.dataset;
  if (!player && !/\.(mp4|webm|ogv|mov)$/i.test(link.pathname)) return; // a host with no known player opens as a link
  event.preventDefault();
  const screen = player
    ? element("iframe", {
        src: player,
        allow: "autoplay; fullscreen; picture-in-picture",
        referrerPolicy: "strict-origin",
      })
    : element("video", { src: link.href, controls: true, autoplay: true });
  link.replaceWith(Object.assign(screen, { className: "screen", title }));
  screen.focus();
}

export function startVideos() {
  on("click", "a[data-video]", playVideo);
}
