// The scrubber, playback and sound. The clock always runs at true speed; a frame that is not ready in time is skipped.

import { $, clamp, element } from "./dom.js";
import { ask } from "./server.js";

export class Transport {
  #began = 0; // when frame 0 was, or would have been, shown
  #audio = null;
  #mix = null; // a promise of the clip's sound
  #mixed = null; // the scene that it is the sound of
  #voice = null;

  constructor(viewer, onSeek) {
    this.viewer = viewer;
    this.onSeek = onSeek;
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
    const lanes = { shot: [], key: [], caption: [] };
    for (const { kind, label, start, end } of scene.markers) {
      const marker = element("div", { className: kind, textContent: kind === "key" ? "" : label });
      marker.style.left = this.#share(start);
      if (kind !== "key") marker.style.width = `calc(${this.#share(end)} - ${this.#share(start)} - 1px)`;
      lanes[kind].push(marker);
    }
    for (const [kind, markers] of Object.entries(lanes)) $(`${kind}s`).replaceChildren(...markers);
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
    this.#playSound();
  }

  play(isPlaying) {
    if (!this.#scene) return;
    const wasPlaying = this.viewer.isPlaying;
    this.viewer.isPlaying = isPlaying;
    $("play").ariaLabel = isPlaying ? "Pause" : "Play";
    if (isPlaying && !wasPlaying && this.viewer.frame === this.#scene.frames - 1) this.#seek(0);
    this.#began = performance.now() - (1000 * this.viewer.frame) / this.#scene.fps;
    this.#playSound();
    if (isPlaying && !wasPlaying) this.#tick();
  }

  #tick() {
    if (!this.viewer.isPlaying) return;
    const { fps, frames } = this.#scene;
    const frame = Math.floor(((performance.now() - this.#began) / 1000) * fps + 1e-6);
    if (frame >= frames && !this.#isOn("loop")) return this.step(Infinity);
    this.#began += (1000 * Math.floor(frame / frames) * frames) / fps;
    if (frame % frames !== this.viewer.frame) this.#seek(frame % frames);
    requestAnimationFrame(() => this.#tick());
  }

  #seek(frame) {
    const { fps, frames } = this.#scene;
    const time = `${(frame / fps).toFixed(2)} s`;
    this.viewer.seek(frame);
    Object.assign($("scrubber"), { value: frame, ariaValueText: `Frame ${frame}, ${time}` });
    $("playhead").style.left = this.#share(frame);
    $("time").textContent = `${time} of ${(frames / fps).toFixed(2)} \xb7 frame ${frame}`;
    this.onSeek();
  }

  async #playSound() {
    this.#voice?.stop();
    const turn = (this.#voice = { stop() {} });
    if (!this.viewer.isPlaying || !this.#scene.hasSound || !this.#isOn("sound")) return;
    const audio = (this.#audio ??= new AudioContext());
    if (this.#mixed !== this.#scene) {
      this.#mixed = this.#scene;
      const wav = ask("sound", this.viewer.subject()).then((response) => response.arrayBuffer());
      this.#mix = wav.then((data) => audio.decodeAudioData(data)).catch(() => (this.#mixed = null));
    }
    const [buffer] = await Promise.all([this.#mix, audio.resume()]);
    if (turn !== this.#voice || !buffer) return;
    this.#voice = new AudioBufferSourceNode(audio, { buffer, loop: this.#isOn("loop") });
    this.#voice.connect(audio.destination);
    this.#voice.start(0, Math.max(performance.now() - this.#began, 0) / 1000 + (audio.outputLatency ?? 0));
  }

  #isOn(id) {
    return $(id).ariaPressed === "true";
  }

  #share(frame) {
    return `${100 * Math.min(frame / Math.max(this.#scene.frames - 1, 1), 1)}%`;
  }
}
