// The screen. It plays the master if it can, and else shows keyframes and captions to a clock of its own.
// It sends "tick" whenever its time or state changes.

import { el } from "../dom.js";
import { ask, assetUrl } from "../server.js";
import { playPieces } from "./pieces.js";
import { clamp, keyframeAt, segmentAt } from "./segments.js";

// The part of a video element that the player uses.
class Clock {
  paused = true;
  #time = 0;
  #since = 0;

  get currentTime() {
    return this.#time + (this.paused ? 0 : (performance.now() - this.#since) / 1000);
  }

  set currentTime(time) {
    [this.#time, this.#since] = [time, performance.now()];
  }

  async play() {
    [this.currentTime, this.paused] = [this.currentTime, false];
  }

  pause() {
    [this.currentTime, this.paused] = [this.currentTime, true];
  }
}

export class Player extends EventTarget {
  #description;
  #signal;
  #media = new Clock();
  #isOpening = true; // the clock waits, since the master may yet take over
  #wantsToPlay = false;
  #hasMoved = false;
  #spans = [];
  #frame = 0;
  #still = el("img", { alt: "", onerror: (event) => (event.target.hidden = true) });
  #caption = el("p.caption", { dir: "auto" });
  note = el("span.note", { role: "status" });

  constructor(description, signal) {
    super();
    [this.#description, this.#signal] = [description, signal];
    this.element = el(
      "div.stage",
      { onclick: (event) => event.target.closest("video") || this.toggle() },
      this.#still,
      this.#caption,
    );
    signal.addEventListener("abort", () => this.#use(new Clock()));
    this.#open().catch((error) => this.#doWithout(error.message));
    this.#tick();
  }

  get time() {
    return Math.min(this.#media.currentTime, this.#description.duration);
  }

  get isPlaying() {
    return this.#isOpening ? this.#wantsToPlay : !this.#media.paused;
  }

  go(time, { play = true } = {}) {
    this.#spans = [];
    this.#seek(time);
    if (play) this.#setPlaying(true);
  }

  playSpans(spans) {
    this.go(spans[0][0]);
    this.#spans = [...spans];
  }

  toggle() {
    if (this.time >= this.#description.duration - 0.01) this.#seek(0);
    this.#setPlaying(!this.isPlaying);
  }

  #seek(time) {
    this.#media.currentTime = clamp(time, 0, this.#description.duration);
    this.#hasMoved = true;
    this.#tick();
  }

  #setPlaying(wanted) {
    this.#wantsToPlay = wanted;
    this.#hasMoved ||= wanted;
    if (this.#isOpening) return this.#tick();
    if (wanted)
      this.#media.play().catch(() => this.#tick()); // a browser may want a click first
    else this.#media.pause();
    this.#tick();
  }

  async #open() {
    const { key } = this.#description;
    const { way } = await ask(`programmes/${key}/playback`, {}, this.#signal);
    if (way === "keyframes") return this.#doWithout("");
    if (way === "as it is") await this.#playUntilError((video) => (video.src = `/programmes/${key}/master`));
    this.note.textContent = "Converted as it plays";
    await this.#playUntilError((video, signal) => playPieces(video, this.#description, this, signal));
    throw new Error("The browser cannot play this master.");
  }

  #playUntilError(feed) {
    const video = el("video", { controls: true, playsinline: true, preload: "auto", "aria-label": "Player" });
    const ending = new AbortController();
    const signal = AbortSignal.any([this.#signal, ending.signal]);
    for (const name of ["play", "pause", "seeking", "seeked", "loadeddata", "timeupdate"]) {
      video.addEventListener(name, () => this.#tick(), { signal });
    }
    for (const name of ["play", "pause"]) {
      video.addEventListener(name, () => video.error || (this.#wantsToPlay = name === "play"), { signal });
    }
    return new Promise((resolve, reject) => {
      video.addEventListener("error", resolve, { signal });
      video.addEventListener(
        "loadedmetadata",
        () => {
          if (this.#description.frameRate && !video.videoWidth) return resolve(); // it would play the sound alone
          this.#use(video);
        },
        { signal, once: true },
      );
      Promise.resolve(feed(video, signal)).catch(reject);
    }).finally(() => ending.abort());
  }

  #doWithout(reason) {
    if (this.#signal.aborted) return;
    const hasKeyframes = this.#description.keyframes.length > 0;
    this.note.textContent = [hasKeyframes && "Keyframes only.", reason].filter(Boolean).join(" ");
    this.element.classList.toggle("is-blank", !hasKeyframes);
    this.#use(new Clock());
  }

  #use(media) {
    const [former, time] = [this.#media, this.time];
    [this.#media, this.#isOpening] = [media, false];
    if (former instanceof HTMLElement) {
      former.remove();
      former.removeAttribute("src");
      former.load();
    }
    if (this.#signal.aborted) return media.load && this.#use(new Clock());
    if (media instanceof HTMLElement) this.element.prepend(media);
    if (time) media.currentTime = time;
    this.#setPlaying(this.#wantsToPlay);
  }

  #tick() {
    cancelAnimationFrame(this.#frame);
    if (this.#signal.aborted) return;
    if (!this.#media.paused && this.#followSpans()) return;
    this.#showStill();
    this.dispatchEvent(new Event("tick"));
    if (!this.#media.paused) this.#frame = requestAnimationFrame(() => this.#tick());
  }

  // Whether it has moved on to the next span, or stopped.
  #followSpans() {
    const [start, end] = this.#spans[0] ?? [0, this.#media instanceof Clock ? this.#description.duration : Infinity];
    if (this.#media.seeking && (this.time < start - 1 || this.time > end + 1))
      this.#spans = []; // the visitor has gone elsewhere
    else if (this.time >= end) {
      this.#spans.shift();
      if (this.#spans.length) this.#seek(this.#spans[0][0]);
      else this.#setPlaying(false);
      return true;
    }
    return false;
  }

  // A keyframe also stands in while the master is on its way to a moment.
  #showStill() {
    const [media, description] = [this.#media, this.#description];
    this.#hasMoved ||= !media.paused || this.time > 0;
    const hasPicture = media.videoWidth > 0;
    const isWaiting = media.seeking || media.readyState < HTMLMediaElement.HAVE_CURRENT_DATA;
    const name = this.#hasMoved ? keyframeAt(description, this.time) : description.poster;
    const isNeeded = Boolean(name) && (!hasPicture || isWaiting || !this.#hasMoved);
    if (isNeeded && this.#still.dataset.name !== name) {
      Object.assign(this.#still, { src: assetUrl(description.key, name), hidden: false }).dataset.name = name;
    }
    this.element.classList.toggle("shows-still", isNeeded);
    const words = (!hasPicture && this.#hasMoved && segmentAt(description.speech, this.time)?.[4]) || "";
    if (this.#caption.textContent !== words) this.#caption.textContent = words;
  }
}
