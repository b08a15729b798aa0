// The clip's sound. It is fetched and decoded before anyone presses Play.

import { ask } from "./server.js";

const LONGEST_WAIT = 1000; // milliseconds, for a device that does not start

export class Sound {
  #audio = null;
  #mix = null; // a promise of the buffer
  #buffer = null;
  #mixed = null; // all that it depends on
  #voice = null;

  /** `revision` counts the changes of the files. A change that moves no sound does not mix it again. */
  prepare(scene, subject, revision) {
    const times = scene.markers.filter(({ kind }) => kind === "shot" || kind === "layer").map(({ start, end }) => [start, end]);
    const mixed = JSON.stringify([revision, scene.variant, scene.row, scene.frames, times]);
    if (!scene.hasSound || mixed === this.#mixed) return;
    this.#mixed = mixed;
    this.#audio ??= new AudioContext();
    const wav = ask("sound", subject).then((response) => response.arrayBuffer());
    this.#mix = wav.then((data) => this.#audio.decodeAudioData(data)).catch(() => (this.#mixed = null));
  }

  async ready() {
    const running = Promise.race([this.#audio.resume(), new Promise((wake) => setTimeout(wake, LONGEST_WAIT))]);
    [this.#buffer] = await Promise.all([this.#mix, running]);
  }

  start(seconds, loop) {
    if (!this.#buffer) return;
    this.#voice = new AudioBufferSourceNode(this.#audio, { buffer: this.#buffer, loop });
    this.#voice.connect(this.#audio.destination);
    this.#voice.start(0, seconds + (this.#audio.outputLatency ?? 0));
  }

  stop() {
    this.#voice?.stop();
    this.#voice = null;
  }
}
