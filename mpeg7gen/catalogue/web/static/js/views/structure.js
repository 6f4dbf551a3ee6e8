// The search by structure: a state machine's sequences, filtered by what they hold.

import { el, fill, refill } from "../dom.js";
import { capital, count, length, range } from "../format.js";
import { empty, moreButton, picture } from "../parts.js";
import { address, ask, pageUrl } from "../server.js";

const MACHINES = {
  "Runs of shots with": {
    speech: "Speech",
    music: "Music",
    "non-speech": "No speech",
    static: "A fixed camera",
    "non-static": "A moving camera",
    "high-motion-short-shots": "Much motion and fast cutting",
  },
  "Detected events": { dialogue: "Dialogue events", exciting: "Exciting events", montage: "Montage events" },
};
// A bound at either end of its scale is no bound.
const MEASURES = {
  speech: { label: "Speech", unit: "%", low: 0, high: 100, step: 5 },
  music: { label: "Music", unit: "%", low: 0, high: 100, step: 5 },
  camera: { label: "Camera moves", unit: "%", low: 0, high: 100, step: 5 },
  motion: { label: "Motion", unit: " of 5", low: 1, high: 5, step: 0.5 },
  cutting: { label: "Cutting rate", unit: "/min", low: 0, high: 60, step: 2 },
  repetition: { label: "Repetition", unit: "%", low: 0, high: 100, step: 5 },
  shots: { label: "Shots", unit: "", low: 1, high: 50, step: 1 },
};

function bounds(name, { label, unit, low, high, step }) {
  const slider = (side, word) =>
    el("input", {
      type: "range",
      name: `${name}_${side}`,
      min: low,
      max: high,
      step,
      "aria-label": `${label}, ${word}`,
    });
  const [least, most, reading] = [slider("min", "at least"), slider("max", "at most"), el("span.muted")];
  const track = el("div.bounds", {}, least, most);

  function read() {
    const [from, to] = [least.valueAsNumber, most.valueAsNumber];
    const words = [from > low && `from ${from}`, to < high && `up to ${to}`].filter(Boolean).join(" ");
    reading.textContent = words ? words + unit : "any";
    track.style.setProperty("--from", (from - low) / (high - low));
    track.style.setProperty("--to", (to - low) / (high - low));
    return { [least.name]: from > low ? from : null, [most.name]: to < high ? to : null };
  }
  least.addEventListener("input", () => (most.value = Math.max(least.value, most.value)));
  most.addEventListener("input", () => (least.value = Math.min(least.value, most.value)));
  return {
    element: el("div.measure", { oninput: read }, el("span", {}, label), reading, track),
    read,
    set(parameters) {
      least.value = parameters.get(least.name) ?? low;
      most.value = parameters.get(most.name) ?? high;
      read();
    },
  };
}

function sequence(found) {
  const { programme, start, end } = found;
  const gauges = Object.entries(MEASURES)
    .slice(0, -1)
    .map(([name, { label, unit, low, high }]) => {
      const value = found[name];
      const gauge = el(
        "div",
        {},
        el("dt", {}, label),
        el("dd", {}, value === null ? "unknown" : (high > 5 ? Math.round(value) : value) + unit),
      );
      gauge.style.setProperty("--share", Math.min(1, ((value ?? low) - low) / (high - low)));
      return gauge;
    });
  return el(
    "li",
    {},
    el(
      "a.sequence",
      { href: pageUrl(programme.key, { t: start, end }) },
      el(
        "div.heading",
        {},
        el("h2", { dir: "auto" }, programme.title),
        el("p.meta", {}, el("time", {}, range(start, end)), `${length(end - start)}, ${count(found.shots, "shot")}`),
      ),
      el(
        "div.strip",
        {},
        found.pictures.map((name) => picture(programme.key, name)),
      ),
      el("dl.gauges", {}, gauges),
    ),
  );
}

export async function structure(parameters, signal) {
  const presets = await ask("presets", {}, signal);
  const [tally, chips, scope] = [
    el("p.muted", { role: "status" }),
    el("nav.chips", { "aria-label": "Presets" }),
    el("p.chips"),
  ];
  const [list, nothing] = [el("ol.sequences"), el("div")];
  const measures = Object.entries(MEASURES).map(([name, measure]) => bounds(name, measure));
  const machine = el(
    "select",
    { id: "machine" },
    Object.entries(MACHINES).map(([label, options]) =>
      el(
        "optgroup",
        { label },
        Object.entries(options).map(([value, text]) => el("option", { value }, text)),
      ),
    ),
  );
  let latest = 0;

  async function load(offset = 0) {
    const turn = ++latest;
    const { total, sequences } = await ask("structure", [...parameters, ["offset", offset]], signal);
    if (turn !== latest) return null;
    const [items, programme] = [sequences.map(sequence), parameters.get("programme")];
    if (offset) list.append(...items);
    else fill(list, items);
    fill(tally, count(total, "sequence"), total > 1 && ", the longest first");
    fill(nothing, !total && empty("No sequence is like that", "Widen a filter, or choose another feature."));
    const spelled = (pairs) => String([...new URLSearchParams(pairs)].filter(([name]) => name !== "programme").sort());
    refill(
      chips,
      Object.entries(presets).map(([name, preset]) =>
        el(
          "a.chip",
          {
            href: address("/structure", preset, { programme }),
            "aria-current": spelled(preset) === spelled(parameters) && "true",
          },
          capital(name),
        ),
      ),
    );
    refill(
      scope,
      programme &&
        el("a.chip.removable", { href: address("/structure", parameters, { programme: null }) }, "In one programme"),
    );
    more.hidden = list.children.length >= total;
    return items[0];
  }

  function onchange() {
    const chosen = Object.assign({ machine: machine.value }, ...measures.map((each) => each.read()));
    history.replaceState({}, "", address("/structure", parameters, chosen));
    parameters = new URLSearchParams(location.search);
    load();
  }

  function update(next) {
    parameters = next;
    machine.value = parameters.get("machine") ?? "speech";
    for (const each of measures) each.set(parameters);
    return load();
  }

  const more = moreButton(() => load(list.children.length));
  await update(parameters);
  const form = el(
    "aside.pattern",
    { "aria-label": "Pattern", onchange },
    el("h2", {}, "Presets"),
    chips,
    el("h2", {}, el("label", { for: "machine" }, "1. Find")),
    machine,
    el("h2", {}, "2. Keep those with"),
    measures.map((each) => each.element),
  );
  return {
    title: "Search by structure",
    element: el(
      "div.with-side",
      {},
      form,
      el("div", {}, el("div.heading", {}, el("h1", {}, "Search by structure"), tally), scope, list, nothing, more),
    ),
    refresh: () => (list.children.length ? null : load()),
    update,
  };
}
