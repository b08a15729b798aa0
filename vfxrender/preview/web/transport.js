// The scrubber and playback. The clock always runs at true speed; a frame that is not ready in time is skipped.

import { $, clamp } from "./dom.js";

export class Transport {
  #began = 0; // when frame 0 was, or would have been, shown
  #run = 0; // it counts the starts of the clock

  constructor({ viewer, timeline, sound, onSeek }) {
    Object.assign(this, { viewer, timeline, sound, onSeek });
    const actions = {
      first: () => this.step(-Infinity),
      back: () => this.step(-1),
      play: () => this.play(!viewer.isPlaying),
      forward: () => this.step(1),
      last: () => this.step(Infinity),
      loop: () => this.toggle("loop"),
      sound: () => this.toggle("sound"),
    };
    for (const [id, action] of Object.entries(actions)) $(id).onclick = action;
    $("scrubber").oninput = () => this.step($("scrubber").valueAsNumber - viewer.frame);
  }

  get #scene() {
    return this.viewer.scene;
  }

  /** Shows a scene that has been read again, at the same time in the clip. */
  show(scene, before) {
    const frame = before ? Math.round((this.viewer.frame * scene.fps) / before.fps) : scene.poster;
    $("scrubber").max = scene.frames - 1;
    $("sound").hidden = !scene.hasSound;
    this.#seek(clamp(frame, 0, scene.frames - 1));
    this.play(this.viewer.isPlaying);
  }

  shadeReadyFrames() {
    const canvas = $("ready");
    canvas.width = Math.min(this.viewer.frames.count, 2000);
    const context = canvas.getContext("2d");
    context.fillStyle = getComputedStyle(canvas).color;
    const numbers = [...this.viewer.frames.numbers()];
    for (const number of numbers) context.fillRect(Math.floor((number * canvas.width) / this.viewer.frames.count), 0, 1, 1);
    canvas.dataset.count = numbers.length;
  }

  step(frames) {
    if (!this.#scene) return;
    this.play(false);
    this.#seek(clamp(this.viewer.frame + frames, 0, this.#scene.frames - 1));
  }

  toggle(id) {
    $(id).ariaPressed = !this.#isOn(id);
    this.play(this.viewer.isPlaying);
  }

  /** The clock waits for the sound, so that the two begin together. */
  async play(isPlaying) {
    if (!this.#scene) return;
    const wasPlaying = this.viewer.isPlaying;
    this.viewer.isPlaying = isPlaying;
    $("play").ariaLabel = isPlaying ? "Pause" : "Play";
    if (isPlaying && !wasPlaying && this.viewer.frame === this.#scene.frames - 1) this.#seek(0);
    const [run, isHeard] = [++this.#run, this.#scene.hasSound && this.#isOn("sound")];
    this.sound.stop();
    if (isPlaying && isHeard) await this.sound.ready();
    if (!isPlaying || run !== this.#run) return;
    const seconds = this.viewer.frame / this.#scene.fps;
    this.#began = performance.now() - 1000 * seconds;
    if (isHeard) this.sound.start(seconds, this.#isOn("loop"));
    this.#tick(run);
  }

  #tick(run) {
    if (run !== this.#run) return;
    const { fps, frames } = this.#scene;
    const frame = Math.floor(((performance.now() - this.#began) / 1000) * fps + 1e-6);
    if (frame >= frames && !this.#isOn("loop")) return this.step(Infinity);
    this.#began += (1000 * Math.floor(frame / frames) * frames) / fps;
    if (frame % frames !== this.viewer.frame) this.#seek(frame % frames);
    requestAnimationFrame(() => this.#tick(run));
  }

  #seek(frame) {
    const { fps, frames } = this.#scene;
    const time = `${(frame / fps).toFixed(2)} s`;
    this.viewer.seek(frame);
    Object.assign($("scrubber"), { value: frame, ariaValueText: `Frame ${frame}, ${time}` });
    $("playhead").style.left = this.timeline.share(frame);
    $("now").textContent = time;
    $("time").textContent = `of ${(frames / fps).toFixed(2)} \xb7 frame ${frame}`;
    this.onSeek();
  }

  #isOn(id) {
    return $(id).ariaPressed === "true";
  }
}
