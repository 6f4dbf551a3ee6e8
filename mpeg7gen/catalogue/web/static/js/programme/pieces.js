// Plays a master that the server converts, a piece at a time, fetching only what lies just ahead.

import { Refusal, ask, request } from "../server.js";

const SECONDS_AHEAD = 12;
const SECONDS_KEPT = 90;
const PATIENCE = 20; // refusals in a row by a busy server

const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

// Runs until `signal` ends it, or throws.
export async function playPieces(video, { key, duration }, player, signal) {
  const { type, seconds, count } = await patiently(() => ask(`programmes/${key}/pieces`, {}, signal));
  const Source = window.MediaSource ?? window.ManagedMediaSource;
  if (!Source?.isTypeSupported(type)) throw new Refusal("This browser cannot play H.264 and AAC.");
  const source = new Source();
  video.disableRemotePlayback = true;
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = duration;
  const buffer = source.addSourceBuffer(type);

  const last = count - 1;
  const pieceAt = (time) => Math.min(last, Math.floor(time / seconds));
  const loaded = new Set();
  let fetching = null;
  let wake = () => {};

  function wanted() {
    const time = player.time;
    for (let number = pieceAt(time); number <= pieceAt(time + SECONDS_AHEAD); number++)
      if (!loaded.has(number)) return number;
    return null;
  }

  function isBuffered(time) {
    const { buffered } = buffer;
    return Array.from({ length: buffered.length }).some(
      (_, each) => buffered.start(each) <= time && time <= buffered.end(each),
    );
  }

  video.addEventListener("timeupdate", () => wake(), { signal });
  video.addEventListener(
    "seeking",
    () => {
      for (const number of loaded) if (!isBuffered(number * seconds + 0.01)) loaded.delete(number); // the browser may drop some
      if (fetching && fetching.number !== wanted()) fetching.abort();
      wake();
    },
    { signal },
  );
  signal.addEventListener("abort", () => {
    fetching?.abort();
    wake();
  });

  async function change(action) {
    action();
    await once(buffer, "updateend");
  }

  while (!signal.aborted) {
    const number = wanted();
    if (number === null) {
      if (source.readyState === "open" && loaded.has(last) && pieceAt(player.time + SECONDS_AHEAD) === last)
        source.endOfStream();
      await new Promise((resolve) => (wake = resolve));
      continue;
    }
    const attempt = (fetching = Object.assign(new AbortController(), { number }));
    const bytes = await patiently(async () =>
      (await request(`/programmes/${key}/pieces/${number}`, attempt.signal)).arrayBuffer(),
    ).catch((error) => {
      if (!attempt.signal.aborted) throw error;
    });
    fetching = null;
    if (!bytes) continue;
    for (const far of [...loaded].filter((each) => Math.abs(each * seconds - player.time) > SECONDS_KEPT)) {
      loaded.delete(far);
      await change(() => buffer.remove(far * seconds, (far + 1) * seconds - 0.001));
    }
    buffer.timestampOffset = number * seconds;
    await change(() => buffer.appendBuffer(bytes));
    loaded.add(number);
  }
}

async function patiently(attempt) {
  for (let refusals = 0; ; refusals++) {
    try {
      return await attempt();
    } catch (error) {
      if (error.status !== 503 || refusals === PATIENCE) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}
