// Lists in order of time, whose items begin with their start.

// The number of items that start at or before `time`.
export function countUntil(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle][0] <= time + 1e-4) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function segmentAt(segments, time) {
  const segment = segments[countUntil(segments, time) - 1];
  return segment && time < segment[1] ? segment : null;
}

// The name of the keyframe that stands for a moment: the last one of its shot so far, or else that shot's first.
export function keyframeAt({ keyframes, tracks }, time) {
  const passed = countUntil(keyframes, time);
  const [before, after] = [keyframes[passed - 1], keyframes[passed]];
  const shot = segmentAt(tracks.shots, time);
  const isAfterBetter = !before || (shot && after && before[0] < shot[0] && after[0] < shot[1]);
  return (isAfterBetter ? after : before)?.[1] ?? null;
}

// The start of the next item, or of the one before. Going back skips an item that has only just begun.
export function neighbour(items, time, direction) {
  return direction > 0 ? items[countUntil(items, time)] : items[countUntil(items, time - 0.3) - 1];
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
