// Draws the visible part of the timeline. The work depends on the width of the canvas more than on the programme's length.

import { clock } from "../format.js";
import { assetUrl } from "../server.js";
import { countUntil, keyframeAt } from "./segments.js";

export const RULER = 22;
export const FILM = 44;
const TILE = 78;
const KEPT_PICTURES = 300;
const SETTLE_MILLISECONDS = 120; // pictures are fetched only once the view has come to rest
const STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];

export class Painter {
  #canvas;
  #description;
  #repaint;
  #pictures = new Map();
  #colours = new Map();
  #settling = 0;

  constructor(canvas, description, repaint) {
    [this.#canvas, this.#description, this.#repaint] = [canvas, description, repaint];
  }

  forgetColours() {
    this.#colours.clear();
  }

  // `rows` are the lanes, each with its `top` and `height`. `view` is the visible span and the size in CSS pixels.
  paint(view, rows, { marks, chosen, pointed }) {
    const canvas = this.#canvas;
    const [width, height] = [view.width, view.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    const x = (time) => ((time - view.start) / (view.end - view.start)) * view.width;
    this.#ruler(pen, view, x);
    if (this.#description.keyframes.length) this.#film(pen, view, x);
    for (const row of rows) this.#lane(pen, view, x, row);
    pen.fillStyle = this.#colour("found");
    for (const mark of marks) pen.fillRect(x(mark.start) - 1, RULER - 7, Math.max(4, x(mark.end) - x(mark.start)), 6);
    Object.assign(pen, { strokeStyle: this.#colour("ink"), lineWidth: 1.5 });
    if (pointed) {
      const [start, end] = pointed.segment;
      pen.strokeRect(x(start), pointed.row.top + 1, Math.max(1, x(end) - x(start) - 1), pointed.row.height - 2);
    }
    if (chosen) {
      pen.fillStyle = this.#colour("veil");
      pen.fillRect(0, RULER, Math.max(0, x(chosen.start)), view.height);
      pen.fillRect(x(chosen.end), RULER, Math.max(0, view.width - x(chosen.end)), view.height);
    }
  }

  #colour(name) {
    if (!this.#colours.has(name)) {
      const style = getComputedStyle(this.#canvas);
      this.#colours.set(name, style.getPropertyValue(`--${name}`) || style.getPropertyValue("--other"));
    }
    return this.#colours.get(name);
  }

  #ruler(pen, view, x) {
    const step = STEPS.find((each) => x(view.start + each) >= 70) ?? view.end;
    for (let number = Math.floor(view.start / step); number * step < view.end; number++) {
      const left = Math.round(x(number * step));
      pen.fillStyle = this.#colour("line");
      pen.fillRect(left, 4, 1, view.height);
      pen.fillStyle = this.#colour("muted");
      pen.fillText(clock(number * step, step < 1 ? 1 : 0), left + 5, 9);
    }
  }

  #film(pen, view, x) {
    const seconds = (TILE / view.width) * (view.end - view.start);
    const missing = new Set();
    pen.fillStyle = this.#colour("line");
    for (let number = Math.floor(view.start / seconds); number * seconds < view.end; number++) {
      const name = keyframeAt(this.#description, (number + 0.5) * seconds);
      const [tile, left] = [this.#pictures.get(name), Math.round(x(number * seconds))];
      if (tile) pen.drawImage(tile, left, RULER, TILE - 1, FILM - 2);
      else pen.fillRect(left, RULER, TILE - 1, FILM - 2);
      if (!this.#pictures.has(name)) missing.add(name);
    }
    clearTimeout(this.#settling);
    if (missing.size)
      this.#settling = setTimeout(() => missing.forEach((name) => this.#fetch(name)), SETTLE_MILLISECONDS);
  }

  // Keeps a small copy, cut to the tile's shape.
  async #fetch(name) {
    if (this.#pictures.size >= KEPT_PICTURES) this.#pictures.delete(this.#pictures.keys().next().value);
    this.#pictures.set(name, null);
    const image = Object.assign(new Image(), { src: assetUrl(this.#description.key, name) });
    if (
      !(await image.decode().then(
        () => true,
        () => false,
      ))
    )
      return;
    const scale = Math.min(image.width / TILE, image.height / FILM);
    const [width, height] = [TILE * scale, FILM * scale];
    const size = { resizeWidth: 2 * TILE, resizeHeight: 2 * FILM, resizeQuality: "medium" };
    this.#pictures.set(
      name,
      await createImageBitmap(image, (image.width - width) / 2, (image.height - height) / 2, width, height, size),
    );
    this.#repaint();
  }

  #lane(pen, view, x, { segments, top, height, absence }) {
    const middle = top + height / 2 + 0.5;
    if (!segments.length) {
      pen.fillStyle = this.#colour("muted");
      return pen.fillText(absence, 6, middle);
    }
    let painted = -Infinity;
    for (let index = Math.max(0, countUntil(segments, view.start) - 1); segments[index]?.[0] < view.end; index++) {
      const [start, end, colour, label] = segments[index];
      const [left, right] = [Math.max(-4, x(start)), Math.min(view.width + 4, x(end))];
      if (right < painted + 0.5) continue; // it shares its pixel with the one before
      const width = right - left;
      painted = Math.max(right, left + 1);
      pen.fillStyle = this.#colour(colour);
      if (width < 6) {
        pen.fillRect(left, top + 2, Math.max(1, width > 3 ? width - 1 : width), height - 4);
        continue;
      }
      pen.beginPath();
      pen.roundRect(left, top + 2, width - 1, height - 4, 3);
      pen.fill();
      const text = width > 16 && fitting(pen, label, right - Math.max(0, left) - 10);
      pen.fillStyle = this.#colour("label");
      if (text) pen.fillText(text, Math.max(0, left) + 5, middle);
    }
  }
}

function fitting(pen, label, room) {
  const width = pen.measureText(label).width;
  if (width <= room) return label;
  const letters = [...label];
  const kept = Math.floor((letters.length * room) / width) - 2;
  return kept >= 5 ? `${letters.slice(0, kept).join("")}…` : "";
}
