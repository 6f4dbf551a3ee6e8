// The collection as posters.

import { el, refill } from "../dom.js";
import { clock, count, length } from "../format.js";
import { breakable, empty, genreTag, moreButton, picture } from "../parts.js";
import { address, ask, pageUrl } from "../server.js";
import { chosenFacets, facetLists } from "./facets.js";

const ORDERS = { newest: "Newest", title: "A to Z", longest: "Longest", shortest: "Shortest" };
const PAGE = 48;
const MOST_AT_ONCE = 960;

function card(programme) {
  const about = programme.abstract || programme.keywords.join(" · ");
  const folder = programme.description.split("/").slice(0, -1).join("/");
  return el(
    "li",
    {},
    el(
      "a.card",
      { href: pageUrl(programme.key) },
      picture(
        programme.key,
        programme.poster,
        !programme.poster && el("span.blank", {}, programme.isSoundOnly ? "Sound only" : "No keyframes"),
        el("span.badge", {}, clock(programme.duration)),
      ),
      el("h2", { dir: "auto" }, breakable(programme.title)),
      el("p.meta", {}, programme.genres.map(genreTag), folder && el("bdi", {}, folder)),
      about && el("p.abstract", { dir: "auto" }, about),
    ),
  );
}

export async function collection(parameters, signal) {
  const [heading, chosen, lists, grid] = [el("div.heading"), el("p.chips"), el("div"), el("ul.posters")];
  const [nothing, opened] = [el("div"), new Set()];
  let cards = new Map(); // kept across refreshes, so that pictures do not flicker
  let latest = 0;

  async function load() {
    const [turn, wanted, programmes] = [++latest, history.state?.shown ?? PAGE, []];
    let answer;
    do {
      const limit = Math.min(MOST_AT_ONCE, wanted - programmes.length);
      answer = await ask("collection", [...parameters, ["offset", programmes.length], ["limit", limit]], signal);
      programmes.push(...answer.programmes);
    } while (answer.programmes.length && programmes.length < Math.min(wanted, answer.total));
    if (turn === latest) render(answer, programmes);
  }

  function render({ total, duration, facets }, programmes) {
    const order = parameters.get("order") ?? "newest";
    const filters = chosenFacets(parameters);
    refill(
      heading,
      el("h1", {}, "Collection"),
      el("p.muted", { role: "status" }, count(total, "programme"), total > 0 && `, ${length(duration)}`),
      el(
        "nav.segmented",
        { "aria-label": "Order" },
        Object.entries(ORDERS).map(([name, label]) =>
          el("a", { href: address("/", parameters, { order: name }), "aria-current": name === order && "true" }, label),
        ),
      ),
    );
    refill(chosen, filters);
    refill(lists, facetLists(facets, parameters, opened));
    const texts = programmes.map((each) => JSON.stringify(each));
    cards = new Map(texts.map((text, number) => [text, cards.get(text) ?? card(programmes[number])]));
    refill(grid, [...cards.values()]);
    refill(
      nothing,
      total === 0 &&
        (filters.length
          ? empty("No programme has all of these", "Take a filter away to see more.")
          : empty("No descriptions yet", "They appear here by themselves as they are written.")),
    );
    more.hidden = programmes.length >= total;
  }

  const more = moreButton(async () => {
    const shown = cards.size;
    history.replaceState({ ...history.state, shown: shown + PAGE }, "");
    await load();
    return grid.children[shown];
  });
  await load();
  const filters = el(
    "details.facets",
    { open: matchMedia("(min-width: 761px)").matches },
    el("summary", {}, "Filters"),
    lists,
  );
  return {
    title: "Collection",
    element: el(
      "div.with-side",
      {},
      el("aside", { "aria-label": "Filters" }, filters),
      el("div", {}, heading, chosen, grid, nothing, more),
    ),
    refresh: load,
    update(next) {
      parameters = next;
      return load();
    },
  };
}
