// One programme: the player, its timeline and all that the description says.

import { el } from "../dom.js";
import { length } from "../format.js";
import { genreTag } from "../parts.js";
import { panels } from "../programme/panels.js";
import { Player } from "../programme/player.js";
import { Timeline } from "../programme/timeline.js";
import { transport } from "../programme/transport.js";
import { address, ask, pageUrl } from "../server.js";

export async function programme(parameters, signal, key) {
  const description = await ask(`programmes/${key}`, {}, signal);
  const player = new Player(description, signal);
  let words = parameters.get("q") ?? "";

  const linkTo = (t, end) => pageUrl(key, { t: Math.round(t * 1000) / 1000, end, q: words });
  const timeline = new Timeline(description, player, signal, (time) => {
    history.replaceState({}, "", linkTo(time));
    player.go(time);
  });
  const side = panels(description, player, signal, {
    linkTo,
    words,
    onFound(query, moments) {
      words = query;
      history.replaceState({}, "", address(location.pathname, location.search, { q: query }));
      timeline.mark(moments);
    },
  });

  function update(next) {
    const [start, end] = ["t", "end"].map((name) => parseFloat(next.get(name)));
    if (!(start >= 0)) return;
    if (end > start) player.playSpans([[start, end]]);
    else player.go(start);
    timeline.choose(start, end);
    player.element.scrollIntoView({ block: "nearest" });
  }
  update(parameters);

  const folder = description.description.split("/").slice(0, -1).join("/");
  const heading = el(
    "div.heading",
    {},
    el("h1", { dir: "auto" }, description.title),
    el(
      "p.meta",
      {},
      description.genres.slice(0, 3).map(genreTag),
      el("span", {}, length(description.duration)),
      folder && el("a", { href: address("/", { folder }), dir: "auto" }, folder),
    ),
  );
  const screen = el("div.screen", {}, player.element, transport(description, player, signal));
  return {
    title: description.title,
    element: el("div.programme", {}, heading, screen, timeline.element, side),
    update,
  };
}
