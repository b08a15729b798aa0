// Reads and changes the keys of one section, for what is done in the picture or on the timeline.

import { notify } from "./dom.js";

/** This holds the values that a section had when a gesture began, and gathers changes to them. */
export class Keyed {
  #controls;
  #changes = new Map();

  constructor(section, edits) {
    Object.assign(this, { section, edits });
    this.#controls = section.controls.map((control) => ({ ...control, value: edits.valueOf(control) }));
  }

  /** Gives the control of a key, or those of its keyframes. */
  controls(word) {
    const path = `${this.section.path}.${word}`;
    return this.#controls.filter((control) => control.path === path || control.path.startsWith(`${path}.`));
  }

  value(word) {
    return this.controls(word)[0]?.value ?? null;
  }

  /** An animation is changed as a whole. */
  change(word, changed) {
    const controls = this.controls(word);
    const locked = controls.find((control) => control.type === "locked");
    if (locked) notify(`${this.section.title}: ${word} is ${locked.value}, so change it in the scene's file.`);
    else for (const control of controls) this.#changes.set(control, changed(control.value));
  }

  commit(gesture) {
    if (this.#changes.size) this.edits.set([...this.#changes], gesture);
    this.#changes.clear();
  }
}
