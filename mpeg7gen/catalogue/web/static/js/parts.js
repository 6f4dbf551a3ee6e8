// Pieces that several pages share.

import { el } from "./dom.js";
import { percent, term } from "./format.js";
import { assetUrl } from "./server.js";

// A missing picture leaves its empty frame.
export function picture(key, name, ...overlays) {
  const onerror = (event) => event.target.remove();
  const image = name && el("img", { loading: "lazy", decoding: "async", alt: "", src: assetUrl(key, name), onerror });
  return el("span.frame", {}, image, overlays);
}

export function snippet(pieces) {
  return el(
    "span.words",
    { dir: "auto" },
    pieces.map((piece, number) => (number % 2 ? el("mark", {}, piece) : piece)),
  );
}

// A file name may break after an underscore or before a full stop.
export function breakable(title) {
  return title.split(/(?<=_)|(?=\.)/).map((part, number) => [number > 0 && el("wbr"), part]);
}

export function genreTag(genre) {
  return el(
    "span.tag.genre",
    { title: "The genre, and how sure the analysis is" },
    term(genre.term),
    " ",
    el("small", {}, percent(genre.confidence)),
  );
}

export function empty(heading, ...text) {
  return el("div.empty", {}, el("h2", {}, heading), el("p", {}, text));
}

// `load` adds to a list and returns the first new item, to which the keyboard then goes.
export function moreButton(load) {
  const button = el("button.more", { type: "button", hidden: true }, "Show more");
  let isLoading = false;
  button.addEventListener("click", async () => {
    if (isLoading) return;
    isLoading = true;
    try {
      (await load())?.querySelector("a")?.focus({ preventScroll: true });
    } finally {
      isLoading = false;
    }
  });
  return button;
}
