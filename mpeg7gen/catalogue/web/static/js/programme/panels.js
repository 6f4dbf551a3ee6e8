// The tabs beside the player. Each is built when it is first opened.

import { el, fill } from "../dom.js";
import { KINDS, clock, count } from "../format.js";
import { picture, snippet } from "../parts.js";
import { ask } from "../server.js";
import { followingList } from "./lists.js";
import { overview } from "./overview.js";
import { details, downloads } from "./record.js";
import { segmentAt } from "./segments.js";

const TYPING_MILLISECONDS = 200;

export function panels(description, player, signal, { linkTo, words, onFound }) {
  const { key, speech, text, annotations, keyframes } = description;
  const line = (start, ...content) =>
    el("a.line", { href: linkTo(start) }, el("time", {}, clock(start)), el("span", {}, content));
  const lines = (items) =>
    items.length > 0 &&
    (() =>
      followingList(
        "lines",
        items,
        ([start, , lang, , said]) => line(start, el("span.words", { dir: "auto", lang }, said)),
        player,
      ));
  // A shot's first keyframe stands for it from its start.
  const standsFrom = (time, before = -1) => {
    const start = segmentAt(description.tracks.shots, time)?.[0];
    return start > before ? start : time;
  };
  const pictures = () =>
    followingList(
      "keyframes",
      keyframes.map(([time, name], index) => [standsFrom(time, keyframes[index - 1]?.[0]), time, name]),
      ([, time, name]) => el("a", { href: linkTo(time) }, picture(key, name, el("time.badge", {}, clock(time)))),
      player,
    );

  function finder() {
    const [tally, found] = [el("p.muted", { role: "status" }), el("div.lines")];
    const input = el("input", {
      type: "search",
      value: words,
      dir: "auto",
      maxlength: 500,
      "aria-label": "Find in this programme",
      placeholder: "Find in this programme",
    });
    async function find() {
      const q = input.value.trim();
      const answer = await ask("search", { q, programme: key }, signal);
      if (q !== input.value.trim()) return;
      const moments = answer.results[0]?.moments ?? [];
      onFound(q, moments);
      fill(tally, q && `${answer.isLastRound ? "" : "The first "}${count(moments.length, "moment")}`);
      fill(
        found,
        moments.map((each) => line(each.start, el("span.kind", {}, KINDS[each.kind]), " ", snippet(each.snippet))),
      );
    }
    let typing = 0;
    input.addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(find, TYPING_MILLISECONDS);
    });
    if (words) find();
    return [input, tally, found];
  }

  function firstTab() {
    if (words) return "Find";
    if (annotations.length) return "Annotations";
    const { abstract, keywords, stories, tracks } = description;
    const hasOverview = abstract || [keywords, stories, tracks.highlights, tracks.events].some((each) => each.length);
    return speech.length && !hasOverview ? "Transcript" : "Summary";
  }

  return tabs(
    firstTab(),
    {
      Summary: () => overview(description, player, linkTo),
      Transcript: lines(speech),
      "On screen": lines(text),
      Annotations: lines(annotations),
      Keyframes: keyframes.length > 0 && pictures,
      Find: finder,
      Details: () => details(description, linkTo),
      Download: () => downloads(description, signal),
    },
    () => player.dispatchEvent(new Event("tick")),
  );
}

function tabs(first, builders, onOpen) {
  const all = Object.entries(builders)
    .filter(([, build]) => build)
    .map(([name, build], number) => ({
      name,
      build,
      button: el(
        "button",
        {
          type: "button",
          role: "tab",
          id: `tab-${number}`,
          "aria-controls": `panel-${number}`,
          onclick: () => open(name),
        },
        name,
      ),
      panel: el("div.panel", {
        role: "tabpanel",
        id: `panel-${number}`,
        "aria-labelledby": `tab-${number}`,
        tabindex: 0,
      }),
    }));

  function open(name) {
    for (const tab of all) {
      const isOpen = tab.name === name;
      Object.assign(tab.button, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
      tab.panel.hidden = !isOpen;
      if (isOpen && !tab.panel.firstChild) fill(tab.panel, tab.build());
    }
    onOpen();
  }

  function onkeydown(event) {
    const now = all.findIndex((tab) => tab.button === event.target);
    const next = { ArrowLeft: now - 1, ArrowRight: (now + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next).button.focus();
    open(all.at(next).name);
  }

  open(first);
  return el(
    "section.side",
    { "aria-label": "Description" },
    el(
      "div.tabs",
      { role: "tablist", onkeydown },
      all.map((tab) => tab.button),
    ),
    all.map((tab) => tab.panel),
  );
}
