// The facets that narrow the collection. Each is a link, so that a choice can be kept and shared.

import { el } from "../dom.js";
import { capital, number, term } from "../format.js";
import { address } from "../server.js";

const FACETS = {
  genre: "Genre",
  folder: "Folder",
  length: "Length",
  holds: "Holds",
  topic: "Topic",
  language: "Language",
  state: "State",
};
const AT_FIRST = 8;

function label(facet, value) {
  if (facet === "folder") return value.split("/").at(-1);
  return facet === "genre" ? term(value) : capital(value);
}

function toggled(parameters, facet, value) {
  const next = new URLSearchParams(parameters);
  const others = next.getAll(facet).filter((each) => each !== value);
  const isChosen = others.length < next.getAll(facet).length;
  next.delete(facet);
  if (facet === "folder") return address(location.pathname, next, { folder: isChosen ? parentOf(value) : value });
  for (const each of isChosen ? others : [...others, value]) next.append(facet, each);
  return address(location.pathname, next);
}

const parentOf = (folder) => folder.split("/").slice(0, -1).join("/");

// `opened` holds the facets whose long lists the visitor has opened.
export function facetLists(facets, parameters, opened) {
  return Object.entries(FACETS).map(([facet, heading]) => {
    const items = (facets[facet] ?? []).map(([value, total]) =>
      el(
        "li",
        {},
        el(
          "a",
          {
            href: toggled(parameters, facet, value),
            "data-name": `${facet} ${value}`,
            "aria-current": parameters.getAll(facet).includes(value) && "true",
          },
          el("span", { dir: "auto" }, label(facet, value)),
          el("small", {}, number(total)),
        ),
      ),
    );
    const ontoggle = (event) => opened[event.target.open ? "add" : "delete"](facet);
    const shown = items.length > AT_FIRST + 1 ? AT_FIRST : items.length;
    return (
      items.length > 0 &&
      el(
        "section",
        {},
        el("h2", {}, heading),
        el("ul", {}, items.slice(0, shown)),
        items.length > shown &&
          el(
            "details",
            { open: opened.has(facet), ontoggle },
            el("summary", { "data-name": facet }, `${items.length - shown} more`),
            el("ul", {}, items.slice(shown)),
          ),
      )
    );
  });
}

export function chosenFacets(parameters) {
  return [...parameters]
    .filter(([facet]) => Object.hasOwn(FACETS, facet))
    .map(([facet, value]) =>
      el(
        "a.chip.removable",
        { href: toggled(parameters, facet, value), title: "Take this filter away" },
        `${FACETS[facet]}: `,
        el("bdi", {}, facet === "folder" ? value : label(facet, value)),
      ),
    );
}
