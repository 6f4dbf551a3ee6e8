// Long lists of moments that follow the player. The browser lays out only the groups that are in view.

import { el } from "../dom.js";
import { countUntil } from "./segments.js";

const GROUP = 60;
const HANDS_OFF_MILLISECONDS = 4000; // after the visitor has scrolled

// `items` are in order of time and begin with their start. `link` makes each one's link.
export function followingList(name, items, link, player) {
  const links = items.map(link);
  const groups = Array.from({ length: Math.ceil(links.length / GROUP) }, (_, number) =>
    el("div.group", {}, links.slice(number * GROUP, (number + 1) * GROUP)),
  );
  let current = null;
  let touched = -Infinity;
  const touch = () => (touched = performance.now());
  const list = el(
    `div.${name}`,
    { onwheel: touch, ontouchmove: touch, onpointerdown: touch, onkeydown: touch },
    groups,
  );

  function follow() {
    const panel = list.parentElement;
    const now = links[countUntil(items, player.time) - 1];
    if (now === current || !panel || panel.hidden) return;
    current?.removeAttribute("aria-current");
    current = now;
    now?.setAttribute("aria-current", "true");
    if (!now || performance.now() - touched < HANDS_OFF_MILLISECONDS) return;
    const [box, frame] = [now, panel].map((each) => each.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) panel.scrollTop += box.top - frame.top - frame.height / 3;
  }
  player.addEventListener("tick", follow);
  requestAnimationFrame(follow);
  return list;
}
