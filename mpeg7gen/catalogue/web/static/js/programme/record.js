// The panels about the description itself: its technical facts, and its downloads.

import { el, fill } from "../dom.js";
import { capital, clock, number } from "../format.js";
import { ask } from "../server.js";

const FORMATS = {
  mpeg7: ["MPEG-7", "The description itself"],
  pbcore: ["PBCore", "For audiovisual catalogues"],
  ebucore: ["EBUCore", "For broadcasters’ systems"],
  dc: ["Dublin Core", "For general repositories"],
  opencast: ["Opencast", "Its own MPEG-7 catalogue"],
  avalon: ["Avalon", "Its structure XML"],
  vtt: ["Transcript", "WebVTT captions"],
  chapters: ["Chapters", "Stories or scenes, as WebVTT"],
  iiif: ["IIIF", "A manifest with ranges"],
  otio: ["OpenTimelineIO", "For editing programs"],
  edl: ["EDL", "A CMX 3600 edit list"],
  csv: ["Labels", "To correct in a spreadsheet"],
  json: ["JSON", "For scripts"],
};

const pairs = (rows) =>
  el(
    "dl.facts",
    {},
    rows.map(([name, value]) => [el("dt", {}, name), el("dd", { dir: "auto" }, value)]),
  );

function outcome({ state, reason, count }) {
  if (reason !== undefined)
    return el(state === "failed" ? "span.bad" : "span.muted", {}, `${capital(state)}: ${reason}`);
  return `${count ? `${number(count)} found` : "None found"}${state === "corrected" ? ", corrected by a person" : ""}`;
}

export function details({ description, facts, warnings, analyses }, linkTo) {
  return [
    warnings.length > 0 && [
      el("h2", {}, "Warnings"),
      el(
        "ul.troubles",
        {},
        warnings.map(({ start, message }) =>
          el(
            "li",
            {},
            el("span", {}, start !== null && [el("a", { href: linkTo(start) }, clock(start)), " "], capital(message)),
          ),
        ),
      ),
    ],
    el("h2", {}, "File"),
    pairs([["Description", description], ...facts]),
    el("h2", {}, "Analyses"),
    pairs(Object.entries(analyses).map(([name, each]) => [capital(name), outcome(each)])),
  ];
}

export function downloads({ key }, signal) {
  const list = el("ul.downloads");
  ask("downloads", {}, signal).then(({ formats }) =>
    fill(
      list,
      formats.map(({ name, suffix }) => {
        const [label, use] = FORMATS[name] ?? [name, suffix];
        return el(
          "li",
          {},
          el(
            "a",
            { href: `/programmes/${key}/downloads/${name}`, download: true, title: suffix },
            el("strong", {}, label),
            el("span.muted", {}, use),
          ),
        );
      }),
    ),
  );
  return [list, el("p.muted", {}, "These name the master by its file name, not by where it is stored.")];
}
