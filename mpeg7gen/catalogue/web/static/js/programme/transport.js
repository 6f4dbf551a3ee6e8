// The buttons under the screen, and their keys.

import { el, fill, icon, iconButton } from "../dom.js";
import { clock } from "../format.js";
import { pageUrl } from "../server.js";
import { neighbour } from "./segments.js";
import { timecodeReader } from "./timecode.js";

export function transport(description, player, signal) {
  const { key, duration, tracks, frameRate } = description;
  const move = (time) => time !== undefined && player.go(time, { play: false });
  const toShot = (direction) => move(neighbour(tracks.shots, player.time, direction)?.[0]);
  const frame = 1 / (frameRate ?? 25);
  const KEYS = {
    k: () => player.toggle(),
    j: () => move(player.time - 10),
    l: () => move(player.time + 10),
    ",": () => move(player.time - frame),
    ".": () => move(player.time + frame),
    p: () => toShot(-1),
    n: () => toShot(1),
  };
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
      const action = event.key === " " && !event.target.closest("button, summary, video") ? KEYS.k : KEYS[event.key];
      if (!action) return;
      event.preventDefault();
      action();
    },
    { signal },
  );

  const [play, time] = [iconButton("play", "Play (k)", KEYS.k), el("time")];
  const timecodeAt = timecodeReader(description);
  const timecode = timecodeAt && el("span.timecode", { title: "The master’s timecode" });
  let wasPlaying = false;
  function show() {
    const now = clock(player.time, 2);
    if (time.textContent !== now) time.textContent = now;
    if (timecode) timecode.textContent = timecodeAt(player.time);
    if (wasPlaying === player.isPlaying) return;
    wasPlaying = player.isPlaying;
    play.title = play.ariaLabel = wasPlaying ? "Pause (k)" : "Play (k)";
    fill(play, icon(wasPlaying ? "pause" : "play"));
  }
  player.addEventListener("tick", show);
  show();

  const copy = el(
    "button",
    { type: "button", "aria-live": "polite", title: "Copy a link to this moment" },
    "Copy link",
  );
  copy.addEventListener("click", async () => {
    history.replaceState({}, "", pageUrl(key, { t: Math.ceil(player.time * 1000 - 1e-6) / 1000 }));
    // Browsers give no clipboard to plain HTTP from another machine.
    const isCopied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    copy.textContent = isCopied ? "Copied" : "See the address bar";
    setTimeout(() => (copy.textContent = "Copy link"), 2500);
  });

  const hasShots = tracks.shots.length > 1;
  return el(
    "div.transport",
    { role: "group", "aria-label": "Playback" },
    hasShots && iconButton("previous", "Previous shot (p)", KEYS.p),
    play,
    hasShots && iconButton("next", "Next shot (n)", KEYS.n),
    el("span.position", {}, time, el("span.muted", {}, ` / ${clock(duration)}`)),
    timecode,
    player.note,
    copy,
  );
}
