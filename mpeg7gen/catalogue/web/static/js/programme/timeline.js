// The zoomable timeline, for pointer, touch and keyboard.

import { el, iconButton } from "../dom.js";
import { clock } from "../format.js";
import { FILM, Painter, RULER } from "./painter.js";
import { clamp, neighbour, segmentAt } from "./segments.js";
import { tracksOf } from "./tracks.js";

const LANE = 22;
const CLOSEST_SECONDS = 2;
const DRAG_PIXELS = 4;
const HINT = matchMedia("(pointer: coarse), (max-width: 760px)").matches
  ? "Tap to play, drag to move, pinch to zoom."
  : "Click to play from there. Drag to move; Ctrl and the wheel, or + and −, to zoom.";
const KEY_HINT = "↑ ↓ choose a track, ← → go from segment to segment, + − zoom, 0 shows all, Enter plays.";

export class Timeline {
  #duration;
  #player;
  #play;
  #rows = [];
  #view;
  #painter;
  #overlays = { marks: [], chosen: null, pointed: null };
  #frame = 0;
  #keyboardRow = 0;
  #lastTime = 0;
  #canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": `Timeline. ${KEY_HINT}` });
  #playhead = el("div.playhead");
  #readout = el("p.readout", { "aria-live": "polite" }, HINT);
  #scroller = el("input.scroller", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.001,
    "aria-label": "Visible part of the timeline",
  });

  // `play` is called with the time that the visitor has picked.
  constructor(description, player, signal, play) {
    [this.#duration, this.#player, this.#play] = [description.duration || 1, player, play];
    const names = this.#layOut(tracksOf(description), RULER + (description.keyframes.length ? FILM : 0));
    this.#painter = new Painter(this.#canvas, description, () => this.#repaint());
    this.element = el(
      "section.timeline",
      { "aria-label": "Timeline" },
      el(
        "div.tools",
        {},
        this.#readout,
        iconButton("minus", "Zoom out", () => this.#zoom(2)),
        iconButton("plus", "Zoom in", () => this.#zoom(0.5)),
        el("button", { type: "button", onclick: () => this.#show(0, this.#duration) }, "Fit"),
      ),
      names,
      el("div.tracks", {}, this.#canvas, this.#playhead),
      this.#scroller,
    );

    const resizes = new ResizeObserver(([{ contentRect }]) => {
      this.#view.width = contentRect.width;
      this.#repaint();
    });
    resizes.observe(this.#canvas);
    signal.addEventListener("abort", () => resizes.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener(
      "change",
      () => {
        this.#painter.forgetColours();
        this.#repaint();
      },
      { signal },
    );
    player.addEventListener("tick", () => this.#follow());
    this.#scroller.addEventListener("input", () =>
      this.#show(this.#scroller.value * (this.#duration - this.#span), this.#span),
    );
    this.#listenToPointers();
    this.#listenToKeys();
  }

  // Shows where a search has found something.
  mark(moments) {
    this.#overlays.marks = moments.filter((each) => each.end - each.start < this.#duration);
    this.#repaint();
  }

  choose(start, end) {
    this.#overlays.chosen = end > start ? { start, end } : null;
    if (end > start) this.#show(start - (end - start) / 2, 2 * (end - start));
    this.#repaint();
  }

  get #span() {
    return this.#view.end - this.#view.start;
  }

  #layOut(tracks, top) {
    const names = el("ul.names");
    names.style.paddingTop = `${top}px`;
    for (const { name, lanes, absence } of tracks) {
      const label = el(lanes.length ? "li" : "li.muted", {}, name);
      label.style.height = `${LANE * Math.max(1, lanes.length)}px`;
      names.append(label);
      for (const segments of lanes.length ? lanes : [[]]) {
        this.#rows.push({ name, label, segments, absence, top, height: LANE });
        top += LANE;
      }
    }
    this.#canvas.style.height = `${top}px`;
    this.#view = { start: 0, end: this.#duration, width: 0, height: top };
    return names;
  }

  #show(start, span) {
    span = clamp(span, Math.min(CLOSEST_SECONDS, this.#duration), this.#duration);
    start = clamp(start, 0, this.#duration - span);
    Object.assign(this.#view, { start, end: start + span });
    this.#repaint();
  }

  // Keeps `anchor` where it is. Without one it closes in on the playhead, if that is in view.
  #zoom(factor, anchor) {
    const { start, end } = this.#view;
    const time = this.#player.time;
    anchor ??= start <= time && time <= end ? time : (start + end) / 2;
    const span = clamp(this.#span * factor, Math.min(CLOSEST_SECONDS, this.#duration), this.#duration);
    this.#show(anchor - ((anchor - start) * span) / this.#span, span);
  }

  #repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const { start, end, width } = this.#view;
      if (!width) return;
      this.#painter.paint(this.#view, this.#rows, this.#overlays);
      const slack = this.#duration - this.#span;
      Object.assign(this.#scroller, { value: slack > 1e-6 ? start / slack : 0, disabled: slack <= 1e-6 });
      this.#scroller.ariaValueText = `${clock(start)} to ${clock(end)}`;
      this.#scroller.style.setProperty("--thumb", `${Math.max(24, (width * this.#span) / this.#duration)}px`);
      this.#movePlayhead();
    });
  }

  // Turns the page when the playhead runs off it or jumps, but leaves alone a visitor who is looking elsewhere.
  #follow() {
    const [time, before] = [this.#player.time, this.#lastTime];
    const isInView = (each) => this.#view.start <= each && each <= this.#view.end;
    if (!isInView(time) && (isInView(before) || Math.abs(time - before) > 1))
      this.#show(time - this.#span / 10, this.#span);
    this.#lastTime = time;
    this.#movePlayhead();
  }

  #movePlayhead() {
    const share = (this.#player.time - this.#view.start) / this.#span;
    this.#playhead.style.transform = `translateX(${(share * this.#view.width).toFixed(1)}px)`;
  }

  #point(pointed, text) {
    if (pointed?.segment !== this.#overlays.pointed?.segment) this.#repaint();
    this.#overlays.pointed = pointed;
    this.#readout.textContent = pointed?.segment[4] ?? text;
  }

  #pick(time) {
    this.choose();
    this.#play(time);
  }

  #under({ offsetX, offsetY }) {
    const time = this.#view.start + (offsetX / this.#view.width) * this.#span;
    const row = this.#rows.find((each) => each.top <= offsetY && offsetY < each.top + each.height);
    const segment = row && segmentAt(row.segments, time);
    return { time, pointed: segment ? { row, segment } : null };
  }

  #listenToPointers() {
    const on = (name, listener) => this.#canvas.addEventListener(name, listener, { passive: false });
    const held = new Map(); // where each finger or button last was
    let travelled = 0;
    on("pointerdown", (event) => {
      if (event.button) return;
      held.set(event.pointerId, event.offsetX);
      travelled = held.size > 1 ? Infinity : 0;
      this.#canvas.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      const { time, pointed } = this.#under(event);
      if (!held.has(event.pointerId)) return this.#point(pointed, clock(Math.max(0, time), 2));
      const from = held.get(event.pointerId);
      held.set(event.pointerId, event.offsetX);
      travelled += Math.abs(event.offsetX - from);
      const [, other] = [...held].find(([id]) => id !== event.pointerId) ?? [];
      if (other !== undefined) {
        this.#zoom(
          (Math.abs(from - other) + 1) / (Math.abs(event.offsetX - other) + 1),
          this.#under({ offsetX: other }).time,
        );
      } else if (travelled > DRAG_PIXELS) {
        this.#show(this.#view.start + ((from - event.offsetX) / this.#view.width) * this.#span, this.#span);
      }
    });
    on("pointerup", (event) => {
      if (!held.delete(event.pointerId) || travelled > DRAG_PIXELS) return;
      const { time, pointed } = this.#under(event);
      this.#point(pointed, clock(time, 2));
      this.#pick(pointed?.segment[0] ?? time);
    });
    on("pointercancel", (event) => held.delete(event.pointerId));
    on("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null, HINT));
    on("wheel", (event) => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (event.ctrlKey || event.metaKey)
        this.#zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), this.#under(event).time);
      else if (Math.abs(sideways) >= Math.abs(event.deltaY))
        this.#show(this.#view.start + (sideways / this.#view.width) * this.#span, this.#span);
      else return; // the page scrolls
      event.preventDefault();
    });
  }

  #listenToKeys() {
    const rows = this.#rows.filter((row) => row.segments.length);
    const highlight = (row) =>
      this.#rows.forEach(({ label }) => label.classList.toggle("current", label === row?.label));
    const toRow = (step) => {
      const row = rows[(this.#keyboardRow = clamp(this.#keyboardRow + step, 0, rows.length - 1))];
      const segment = row && segmentAt(row.segments, this.#player.time);
      highlight(row);
      this.#point(segment ? { row, segment } : null, row?.name ?? "");
    };
    const along = (direction) => {
      const row = rows[this.#keyboardRow];
      const time = row ? neighbour(row.segments, this.#player.time, direction)?.[0] : this.#player.time + 5 * direction;
      if (time !== undefined) this.#player.go(time, { play: false });
      toRow(0);
    };
    const KEYS = {
      ArrowUp: () => toRow(-1),
      ArrowDown: () => toRow(1),
      ArrowLeft: () => along(-1),
      ArrowRight: () => along(1),
      Home: () => this.#player.go(0, { play: false }),
      End: () => this.#player.go(this.#duration, { play: false }),
      Enter: () => this.#pick(this.#player.time),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      0: () => this.#show(0, this.#duration),
    };
    this.#canvas.addEventListener("keydown", (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      KEYS[event.key]();
    });
    this.#canvas.addEventListener("focus", () => {
      if (!this.#canvas.matches(":focus-visible")) return;
      highlight(rows[this.#keyboardRow]);
      this.#point(null, KEY_HINT);
    });
    this.#canvas.addEventListener("blur", () => {
      highlight(null);
      this.#point(null, HINT);
    });
  }
}
