// The programme in brief: abstract, keywords, highlights, stories and events.

import { el } from "../dom.js";
import { length, percent, range, term } from "../format.js";
import { picture } from "../parts.js";
import { address, assetUrl } from "../server.js";
import { keyframeAt } from "./segments.js";
import { storyName } from "./tracks.js";

export function overview(description, player, linkTo) {
  const { key, abstract, keywords, stories, tracks, summaryVideo, contactSheet, analyses } = description;
  const middle = (start, end) => keyframeAt(description, (start + end) / 2);
  const section = (heading, items, content) => items.length > 0 && [el("h2", {}, heading), content(items)];
  const row = ({ start, end, confidence }, image, name, detail) =>
    el(
      "a.moment",
      { href: linkTo(start, end) },
      picture(key, image),
      el(
        "span",
        {},
        el("strong", { dir: "auto" }, name),
        el("span.meta", {}, el("time", {}, range(start, end)), `${percent(confidence)} sure`),
        detail && el("span.muted", { dir: "auto" }, detail),
      ),
    );
  const asset = (name, label) => name && el("a.chip", { href: assetUrl(key, name), target: "_blank" }, label);

  const parts = [
    abstract && el("p.lead", { dir: "auto" }, abstract),
    keywords.length > 0 &&
      el(
        "p.chips",
        {},
        keywords.map((word) => el("a.chip", { href: address("/search", { q: word }), dir: "auto" }, word)),
      ),
    section(
      "Stories",
      stories.filter((story) => story.kind === "news"),
      (news) =>
        news.map((story) =>
          row(story, story.picture, storyName(story), [story.topic, ...story.keywords].filter(Boolean).join(" · ")),
        ),
    ),
    section("Highlights", tracks.highlights, (highlights) => [
      el(
        "div.tiles",
        {},
        highlights.map(([start, end]) =>
          el(
            "a",
            { href: linkTo(start, end) },
            picture(key, middle(start, end), el("time.badge", {}, range(start, end))),
          ),
        ),
      ),
      el(
        "p.chips",
        {},
        el(
          "button.chip",
          { type: "button", onclick: () => player.playSpans(highlights) },
          `Play the highlights (${length(highlights.reduce((sum, [start, end]) => sum + end - start, 0))})`,
        ),
        asset(summaryVideo, "Summary video"),
        asset(contactSheet, "Contact sheet"),
      ),
    ]),
    section("Events", tracks.events, (events) =>
      events.map(([start, end, kind, confidence]) => row({ start, end, confidence }, middle(start, end), term(kind))),
    ),
  ].filter(Boolean);
  return [
    parts.length ? parts : el("p.muted", {}, "This description has no summary."),
    "count" in analyses.events &&
      el("p", {}, el("a", { href: address("/structure", { programme: key }) }, "Search this programme by structure")),
  ];
}
