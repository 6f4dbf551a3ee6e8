// The master's own timecode at a moment, as an editor's log would give it.

// Gives null where the master has no timecode or no constant frame rate.
export function timecodeReader({ startTimecode, frameRate }) {
  if (!startTimecode || !frameRate) return null;
  const rate = Math.round(frameRate);
  const separator = startTimecode[8];
  // Drop-frame timecode skips the first labels of each minute but every tenth.
  const dropped = separator === ";" ? Math.round(rate / 15) : 0;
  const [hours, minutes, seconds, frames] = startTimecode.split(/[:;]/).map(Number);
  const minute = 60 * hours + minutes;
  const first = (60 * minute + seconds) * rate + frames - dropped * (minute - Math.floor(minute / 10));
  const [perMinute, perTenMinutes] = [60 * rate - dropped, 600 * rate - 9 * dropped];

  return (time) => {
    const frame = first + Math.floor(time * frameRate + 1e-3);
    const skips =
      9 * Math.floor(frame / perTenMinutes) + Math.floor(Math.max(0, (frame % perTenMinutes) - dropped) / perMinute);
    const label = frame + dropped * skips;
    const parts = [(label / rate / 3600) % 24, (label / rate / 60) % 60, (label / rate) % 60, label % rate].map(
      (part) => String(Math.floor(part)).padStart(2, "0"),
    );
    return parts.slice(0, 3).join(":") + separator + parts[3];
  };
}
