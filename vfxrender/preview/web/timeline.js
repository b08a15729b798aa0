// What the timeline shows: its ruler, shots, keys, captions and findings, and a bar for each layer.

import { $, clamp, element, followDrag } from "./dom.js";
import { Keyed } from "./keyed.js";

const TICKS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 600, 3600]; // seconds
const MOST_TICKS = 9;

export class Timeline {
  #scene = null;
  #isDragging = false;
  #selected = null;

  /** `onPick` gets the path of a layer or a step that is pressed, with its marker. */
  constructor(edits, onPick) {
    Object.assign(this, { edits, onPick });
  }

  share(frame) {
    return `${100 * Math.min(frame / Math.max(this.#scene.frames - 1, 1), 1)}%`;
  }

  show(scene) {
    this.#scene = scene;
    const ofKind = (kind) => scene.markers.filter((marker) => marker.kind === kind);
    for (const kind of ["shot", "caption"]) $(`${kind}s`).replaceChildren(...ofKind(kind).map((one) => this.#span(kind, one, one.label)));
    $("keys").replaceChildren(...ofKind("key").map((one) => this.#point("key", one.start)));
    const seconds = (scene.frames - 1) / scene.fps;
    const step = TICKS.find((one) => seconds / one <= MOST_TICKS) ?? seconds;
    const times = Array.from({ length: Math.ceil((0.96 * seconds) / step) }, (_, count) => Number((count * step).toFixed(2)));
    $("ruler").replaceChildren(...times.map((time) => this.#point("tick", time * scene.fps, `${time} s`)));
    if (!this.#isDragging) this.#showLayers(ofKind("layer"), ofKind("step"));
  }

  showFindings(findings) {
    const frames = ({ time, end }) => ({ start: time * this.#scene.fps, end: end * this.#scene.fps });
    $("marks").replaceChildren(...findings.map((finding) => this.#span("finding", frames(finding))));
  }

  markSelected(path) {
    this.#selected = path;
    for (const bar of $("layers").querySelectorAll(".layer")) bar.classList.toggle("selected", bar.dataset.layer === path);
  }

  #point(className, frame, ...children) {
    const point = element("div", { className }, ...children);
    point.style.left = this.share(frame);
    return point;
  }

  #span(className, marker, ...children) {
    return this.#stretch(element("div", { className }, ...children), marker);
  }

  #stretch(span, { start, end }) {
    Object.assign(span.style, { left: this.share(start), width: `calc(${this.share(end)} - ${this.share(start)} - 1px)` });
    return span;
  }

  /** The clip's own layers come first. Those of its shots share the lanes below. */
  #showLayers(layers, steps) {
    const [lanes, counts] = [[], new Map()];
    const shotOf = ({ path }) => path.match(/^(shots\.\d+\.)*/)[0];
    const own = layers.filter((marker) => !shotOf(marker)).length;
    for (const marker of layers) {
      const lane = counts.get(shotOf(marker)) ?? (shotOf(marker) ? own : 0);
      const ownSteps = steps.filter(({ path }) => path.replace(/\.steps\.\d+$/, "") === marker.path);
      counts.set(shotOf(marker), lane + 1);
      (lanes[lane] ??= element("div", { className: "lane" })).append(this.#bar(marker), ...ownSteps.map((step) => this.#step(step)));
    }
    $("layers").replaceChildren(...lanes);
    this.markSelected(this.#selected);
  }

  #step(marker) {
    return Object.assign(this.#point("step", marker.start), { title: marker.label, onclick: () => this.onPick(marker) });
  }

  #bar(marker) {
    const ends = ["start", "end"].map((className) => element("i", { className }));
    const bar = this.#span("layer", marker, ends[0], element("span", {}, marker.label), ends[1]);
    bar.dataset.layer = marker.path;
    bar.onpointerdown = (press) => press.button || this.#drag(press, bar, marker);
    return bar;
  }

  /** An end moves alone, and the middle moves both, though not an end that waits for its parent's. */
  #drag(press, bar, marker) {
    const { parent: [first, last], rate } = marker;
    const keys = new Keyed(this.#scene.sections.find(({ path }) => path === marker.path), this.edits);
    const held = ends(press.target.className, marker.end >= Math.round(last));
    const perPixel = (this.#scene.frames - 1) / $("layers").clientWidth;
    const least = Math.ceil(first) - marker.start;
    const bounds = { start: [least, marker.end - 1 - marker.start], end: [marker.start + 1 - marker.end, Math.round(last) - marker.end] };
    const limits = held.length > 1 ? [least, bounds.end[1]] : bounds[held[0]];
    // Rounded down, a time still falls on the frame that was chosen.
    const seconds = (frame) => Math.floor((1000 * (frame - first)) / rate + 1e-6) / 1000;
    const moved = { ...marker };
    const follow = (_, across) => {
      this.#isDragging = true;
      for (const end of held) {
        moved[end] = marker[end] + clamp(Math.round(across * perPixel), ...limits);
        keys.change(end, () => (end === "end" && moved.end >= Math.round(last) ? "100%" : seconds(moved[end])));
      }
      this.#stretch(bar, moved);
      keys.commit("bar");
    };
    followDrag(press, follow, (isDrag) => {
      this.#isDragging = false;
      this.edits.endGesture();
      if (isDrag) this.#keepBar(moved);
      this.onPick(moved, isDrag);
    });
  }

  /** Keeps a bar where it was dropped, until the scene has been described again. */
  #keepBar({ path, start, end }) {
    Object.assign(this.#scene.markers.find((marker) => marker.path === path) ?? {}, { start, end });
    this.show(this.#scene);
  }
}

function ends(grip, waitsForParent) {
  if (grip === "start" || grip === "end") return [grip];
  return waitsForParent ? ["start"] : ["start", "end"];
}
