// The moments that hold some words, by programme.

import { el, fill, refill } from "../dom.js";
import { KINDS, clock, count, length } from "../format.js";
import { empty, genreTag, moreButton, picture, snippet } from "../parts.js";
import { address, ask, pageUrl } from "../server.js";
import { chosenFacets } from "./facets.js";

function result({ programme, count: total, moments }, q) {
  const { key } = programme;
  const isWhole = ({ start, end }) => end - start >= programme.duration;
  return el(
    "li.result",
    {},
    el(
      "header",
      {},
      el("h2", { dir: "auto" }, el("a", { href: pageUrl(key, { q }) }, programme.title)),
      el("p.meta", {}, programme.genres.map(genreTag), length(programme.duration)),
      total > moments.length && el("a", { href: pageUrl(key, { q }) }, `All ${count(total, "moment")}`),
    ),
    el(
      "ol.moments",
      {},
      moments.map((moment) =>
        el(
          "li",
          {},
          el(
            "a.moment",
            { href: pageUrl(key, { t: moment.start, q }) },
            picture(key, moment.picture),
            el(
              "span",
              {},
              el(
                "span.meta",
                {},
                el("time", {}, isWhole(moment) ? "Whole programme" : clock(moment.start)),
                el("span.kind", {}, KINDS[moment.kind]),
              ),
              snippet(moment.snippet),
            ),
          ),
        ),
      ),
    ),
  );
}

export async function search(parameters, signal) {
  const [tally, filters, list, nothing] = [
    el("p.muted", { role: "status" }),
    el("nav.chips"),
    el("ol.results"),
    el("div"),
  ];
  const q = parameters.get("q") ?? "";
  filters.ariaLabel = "Where to search";
  let following = null;
  let latest = 0;

  async function load(place) {
    const turn = ++latest;
    const answer = await ask("search", [...parameters, ...Object.entries(place ?? {})], signal);
    if (turn !== latest) return null;
    const results = answer.results.map((each) => result(each, q));
    if (place) list.append(...results);
    else begin(answer, results);
    following = answer.following;
    more.hidden = !following;
    return results[0];
  }

  function begin({ moments, programmes, isLastRound }, results) {
    fill(
      tally,
      isLastRound
        ? `${count(moments, "moment")} in ${count(programmes, "programme")}`
        : `More than ${count(moments, "moment")}. Titles and new programmes come first.`,
    );
    refill(
      filters,
      [[null, "Everything"], ...Object.entries(KINDS)].map(([kind, label]) =>
        el(
          "a.chip",
          {
            href: address("/search", parameters, { kind }),
            "aria-current": parameters.get("kind") === kind && "true",
          },
          label,
        ),
      ),
      chosenFacets(parameters),
    );
    fill(list, results);
    fill(
      nothing,
      !moments &&
        empty(
          "Nothing was found",
          "A moment must hold all the words. Try fewer, or the start of one with a star, as in ",
          el("code", {}, "harb*"),
          ".",
        ),
    );
  }

  const more = moreButton(() => load(following));
  await load();
  return {
    title: q,
    element: el(
      "div.narrow",
      {},
      el("div.heading", {}, el("h1", { dir: "auto" }, q || "Search"), tally),
      filters,
      list,
      nothing,
      more,
    ),
    refresh: () => (list.children.length ? null : load()), // results do not move under a reader
    update(next) {
      parameters = next;
      return load();
    },
  };
}
