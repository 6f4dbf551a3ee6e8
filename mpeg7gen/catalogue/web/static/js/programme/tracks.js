// What the timeline's tracks hold. A track has several lanes where its segments overlap.
// A segment is [start, end, colour, label, description].

import { percent, range, term } from "../format.js";

const MOST_LANES = 4;
const SOUNDS = { other: "Other sound" };
const STATES = { failed: "The analysis failed", "not analysed": "Not analysed" };

const absenceOf = ({ state, reason }) => (state in STATES ? `${STATES[state]}: ${reason}` : "None found");

// Past a few lanes, a segment covers the end of another.
function inLanes(segments) {
  const lanes = [];
  for (const segment of segments.toSorted((one, other) => one[0] - other[0])) {
    const free = lanes.find((lane) => lane.at(-1)[1] <= segment[0]) ?? lanes[MOST_LANES - 1];
    if (free) free.push(segment);
    else lanes.push([segment]);
  }
  return lanes;
}

function segment([start, end, , confidence], colour, label, name = label) {
  return [start, end, colour, label, `${name} · ${range(start, end)} · ${percent(confidence)} sure`];
}

export function storyName(story) {
  return (
    story.headline ||
    story.keywords.slice(0, 3).join(", ") ||
    (story.kind === "news" ? "News story" : "Between stories")
  );
}

export function tracksOf({ tracks, stories, annotations, analyses }) {
  const byKind = (segments, names = {}) =>
    segments.map((each) => segment(each, each[2], names[each[2]] ?? term(each[2])));
  const shots = tracks.shots.map((each, index) => {
    const category = each[2] && each[2] !== "other" ? term(each[2]) : null;
    return segment(
      each,
      index % 2 ? "shot-odd" : "shot",
      category ?? `${index + 1}`,
      `Shot ${index + 1}${category ? `, ${category}` : ""}`,
    );
  });
  const transitions = tracks.transitions.map((each) =>
    segment(each, "transition", "", each[2] === "other" ? "Transition" : term(each[2])),
  );
  const all = [
    ["Shots", "shots", [...shots, ...transitions]],
    [
      "Scenes",
      "scenes",
      tracks.scenes.map((each, index) => segment(each, index % 2 ? "scene-odd" : "scene", `Scene ${index + 1}`)),
    ],
    ["Events", "events", byKind(tracks.events)],
    [
      "Stories",
      "stories",
      stories.map((each) => segment([each.start, each.end, null, each.confidence], each.kind, storyName(each))),
    ],
    ["Breaks", "commercials", [...byKind(tracks.breaks, { break: "Commercial break" }), ...byKind(tracks.spots)]],
    ["Sound", "audio", byKind(tracks.sound, SOUNDS)],
    ["Cues", "cues", byKind(tracks.cues)],
    ["Summary", "summary", byKind(tracks.highlights)],
  ];
  if (annotations.length) all.push(["Notes", "shots", annotations.map((each) => segment(each, "news", each[4]))]);
  return all.map(([name, analysis, segments]) => ({
    name,
    lanes: inLanes(segments),
    absence: absenceOf(analyses[analysis]),
  }));
}
