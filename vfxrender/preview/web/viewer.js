// Keeps the picture up to date. One request is under way at a time, and each is chosen only when the last has ended,
// so whatever went out of date in between is never asked for.

import { $ } from "./dom.js";
import { Frames } from "./frames.js";
import { ask, askJson, Problems } from "./server.js";

const REST = 120; // milliseconds of stillness before the exact frame
const LONG_REST = 500; // and before the other frames, each of which would hold up the next change

export class Viewer {
  frames = new Frames();
  /** What the server last said of the scene. It is null until the scene has been read once. */
  scene = null;
  frame = 0;
  isPlaying = false;
  /** While this is set, only drafts are asked for, unless the pointer rests for long. */
  isDragging = false;
  /** While a save is under way the server cannot tell which edits the file has, so nothing is asked. */
  isHeld = false;
  #look = 0; // it counts the changes to the scene; an answer is about one of them
  #described = -1;
  #failed = -1;
  #shown = {};
  #boxed = {}; // the look and the frame whose layers are known
  #touched = 0;
  #frameSeconds = 0;
  #hasDrafted = false;
  #wake = () => {};

  /** `subject` gives the variant and the edits. The others are told what has arrived. */
  constructor({ subject, onScene, onBoxes, onReady, onProblems }) {
    Object.assign(this, { subject, onScene, onBoxes, onReady, onProblems });
  }

  /** The scene's files, its variant or an edit have changed. */
  invalidate() {
    this.#look++;
    if (this.frames.numbers().next().value !== undefined) {
      this.frames.clear();
      this.onReady();
    }
    this.#touch();
  }

  endDrag() {
    this.isDragging = false;
    this.#boxed = {};
    this.#wake();
  }

  seek(frame) {
    this.frame = frame;
    if (this.isPlaying) this.#boxed = {};
    else this.#touch();
    this.#showReady();
  }

  async run() {
    for (;;) {
      const look = this.#look;
      try {
        const step = this.#nextStep();
        if (step) await step();
        else await new Promise((wake) => setTimeout((this.#wake = wake), 30));
      } catch (error) {
        if (!(error instanceof Problems)) throw error;
        this.#failed = look;
        if (look === this.#look) this.onProblems(error.lines);
      }
    }
  }

  #touch() {
    this.#touched = performance.now();
    this.#wake();
  }

  #nextStep() {
    const { frame, frames } = this;
    const rested = performance.now() - this.#touched;
    if (this.#failed === this.#look || this.isHeld) return null;
    if (!this.scene) return () => this.#describe();
    const isShown = this.#shown.look === this.#look && (this.isPlaying || this.#shown.frame === frame);
    if (!frames.has(frame) && (!isShown || (this.isPlaying && rested < REST))) return () => this.#draft(frame);
    if (rested < (this.isDragging ? LONG_REST : REST)) return null;
    if (this.#described !== this.#look) return () => this.#describe();
    if (!this.isPlaying && (this.#boxed.look !== this.#look || this.#boxed.frame !== frame)) return () => this.#boxes(frame);
    if (!frames.has(frame) && !this.isPlaying) return () => this.#exact(frame);
    if (this.isDragging || (rested < LONG_REST && !this.isPlaying)) return null;
    // The first draft compiles its shaders, which is better done before anyone waits for it.
    if (!this.#hasDrafted) return () => this.#draft(frame);
    const lead = this.isPlaying ? Math.ceil(this.#frameSeconds * this.scene.fps) + 1 : 0;
    const missing = frames.nextMissing(frame, lead);
    return missing === null ? null : () => this.#exact(missing);
  }

  async #describe() {
    const look = this.#look;
    const scene = await askJson("describe", this.subject());
    if (look !== this.#look) return;
    this.#described = look;
    this.frames.count = scene.frames;
    this.onScene((this.scene = scene));
  }

  async #boxes(frame) {
    const look = this.#look;
    const hasLayers = this.scene.markers.some((marker) => marker.kind === "layer");
    const boxes = hasLayers ? await askJson("boxes", { ...this.subject(), number: frame }) : [];
    if (look !== this.#look || frame !== this.frame || this.isPlaying) return;
    this.#boxed = { look, frame };
    this.onBoxes(boxes);
  }

  async #draft(frame) {
    const look = this.#look;
    const bitmap = await createImageBitmap(await this.#fetch(frame, true));
    this.#hasDrafted = true;
    if (!this.frames.has(this.frame)) this.#paint(bitmap, { look, frame, isExact: false });
    bitmap.close();
  }

  async #exact(frame) {
    const [look, began] = [this.#look, performance.now()];
    const blob = await this.#fetch(frame, false);
    this.#frameSeconds = (performance.now() - began) / 1000;
    if (look !== this.#look) return;
    this.frames.add(frame, blob, this.frame);
    this.onReady();
    await this.#showReady();
  }

  async #fetch(number, draft) {
    return (await ask("frame", { ...this.subject(), number, draft })).blob();
  }

  async #showReady() {
    const [look, frame] = [this.#look, this.frame];
    const bitmap = await this.frames.decodeFrom(frame);
    if (bitmap?.width && look === this.#look && frame === this.frame) this.#paint(bitmap, { look, frame, isExact: true });
  }

  #paint(bitmap, shown) {
    const canvas = $("picture");
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    }
    const context = canvas.getContext("2d");
    context.globalCompositeOperation = "copy";
    context.drawImage(bitmap, 0, 0);
    Object.assign(canvas.dataset, (this.#shown = shown));
    $("sharpness").textContent = shown.isExact ? "" : "Draft";
    if (shown.look === this.#look) this.onProblems([]);
  }
}
