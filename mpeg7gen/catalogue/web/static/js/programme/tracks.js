// What the timeline's tracks hold. A track has lanes, and the segments of one lane do not overlap.
// A segment is [start, end, colour, label, description].

import { percent, range, term } from "../format.js";

const SOUNDS = { other: "Other sound" };
const STATES = { failed: "The analysis failed", "not analysed": "Not analysed" };

function inLanes(segments) {
  const lanes = [];
  for (const segment of segments.toSorted((one, other) => one[0] - other[0])) {
    const free = lanes.find((lane) => lane.at(-1)[1] <= segment[0]);
    if (free) free.push(segment);
    else lanes.push([segment]);
  }
  return lanes;
}

function segment([start, end, , confidence], colour, label, name = label) {
  return [start, end, colour, label, `${name} · ${range(start, end)} · ${percent(confidence)} sure`];
}

export function storyName(story) {
  return story.headline || story.keywords.slice(0, 3).join(", ") || (story.kind === "news" ? "News story" : "Between stories");
}

export function tracksOf({ tracks, stories, analyses }) {
  const byKind = (segments, names = {}) => segments.map((each) => segment(each, each[2], names[each[2]] ?? term(each[2])));
  const shots = tracks.shots.map((each, index) => {
    const category = each[2] && each[2] !== "other" ? term(each[2]) : null;
    return segment(each, index % 2 ? "shot-odd" : "shot", category ?? `${index + 1}`, `Shot ${index + 1}${category ? `, ${category}` : ""}`);
  });
  const transitions = tracks.transitions.map((each) => segment(each, "transition", "", each[2] === "other" ? "Transition" : term(each[2])));
  const all = [
    ["Shots", "shots", [...shots, ...transitions]],
    ["Scenes", "scenes", tracks.scenes.map((each, index) => segment(each, index % 2 ? "scene-odd" : "scene", `Scene ${index + 1}`))],
    ["Events", "events", byKind(tracks.events)],
    ["Stories", "stories", stories.map((each) => segment([each.start, each.end, null, each.confidence], each.kind, storyName(each)))],
    ["Breaks", "commercials", [...byKind(tracks.breaks, { break: "Commercial break" }), ...byKind(tracks.spots)]],
    ["Sound", "audio", byKind(tracks.sound, SOUNDS)],
    ["Cues", "cues", byKind(tracks.cues)],
    ["Summary", "summary", byKind(tracks.highlights)],
  ];
  return all.map(([name, analysis, segments]) =>
    ({ name, lanes: inLanes(segments), absence: STATES[analyses[analysis].state] ?? "None found" }));
}
