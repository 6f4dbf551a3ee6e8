// Numbers, times and terms as people read them.

const pad = (number, digits = 2) => String(number).padStart(digits, "0");

export function clock(seconds, decimals = 0) {
  const scale = 10 ** decimals;
  const ticks = Math.floor(seconds * scale + 1e-6);
  const whole = Math.floor(ticks / scale);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const fraction = decimals ? `.${pad(ticks % scale, decimals)}` : "";
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}${fraction}`;
}

export const range = (start, end) => `${clock(start)}–${clock(end)}`;

export function length(seconds) {
  if (seconds > 0 && seconds < 0.5) return "under 1 s";
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${number(Math.floor(minutes / 60))} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const term = (text) => capital(text.replaceAll("-", " "));
export const moment = (iso) => new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const KINDS = {
  speech: "Speech",
  text: "On screen",
  headline: "Headline",
  keyword: "Keyword",
  object: "Object",
  category: "Shot category",
  genre: "Genre",
  annotation: "Annotation",
  title: "Title",
};
