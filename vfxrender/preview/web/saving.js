// Saving the edits into the scene's file, or into a new one.

import { $, notify } from "./dom.js";
import { askJson } from "./server.js";

export class Saving {
  #isWanted = false; // Save was pressed while a save was under way

  constructor({ edits, viewer, subject }) {
    Object.assign(this, { edits, viewer, subject });
    $("naming").querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      this.#saveAs($("new-name").value.trim());
    };
    $("keep-name").onclick = () => $("naming").close();
    addEventListener("beforeunload", (event) => edits.unsaved.length && event.preventDefault());
  }

  get isPossible() {
    const { scene } = this.viewer;
    return Boolean(scene) && (!scene.isSceneFile || this.edits.unsaved.some((edit) => !edit.trouble));
  }

  async save() {
    const { scene } = this.viewer;
    if (!scene.isSceneFile) return this.#askForName(scene.name);
    this.#isWanted = true;
    if (this.viewer.isHeld) return;
    while (this.#isWanted && this.isPossible) {
      this.#isWanted = false;
      const sent = this.edits.unsaved;
      const saved = await this.#send("save", {});
      const left = sent.filter(({ id }) => !saved.includes(id)).length;
      const rest = left === 1 ? "1 change no longer fits, and was left out." : `${left} changes no longer fit, and were left out.`;
      notify([saved.length ? `Saved ${scene.name}.` : "", left ? rest : ""].join(" ").trim(), { bad: left > 0 });
    }
  }

  /** Gives the ids of the edits that were written. */
  async #send(request, fields) {
    let saved = [];
    this.viewer.isHeld = true;
    this.edits.beginSave();
    try {
      return (saved = await askJson(request, { ...this.subject(), ...fields }));
    } finally {
      this.viewer.isHeld = false;
      this.edits.endSave(saved);
    }
  }

  #askForName(model) {
    $("new-name").value = model.replace(/\.[^.]*$/, ".yaml");
    $("beside").textContent = model;
    $("naming-error").textContent = "";
    $("naming").showModal();
  }

  async #saveAs(name) {
    if (this.viewer.isHeld) return;
    try {
      await this.#send("save_as", { name });
      $("naming").close();
      notify(`Saved ${/\.ya?ml$/i.test(name) ? name : `${name}.yaml`}, which the preview now shows.`);
    } catch (error) {
      $("naming-error").textContent = error.message;
    }
  }
}
