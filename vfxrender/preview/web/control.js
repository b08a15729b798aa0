// One row of the panel: a label, its widget, and what is wrong with what was typed.

import { $, clamp, element, followDrag, iconButton, rounded } from "./dom.js";
import { Refusal, WIDGETS } from "./widgets.js";

let serial = 0;

/** Gives what must be the same for a row to be used again. */
export const shapeOf = ({ path, type, label, width, choices, low, high, slider }) => JSON.stringify([path, type, label, width, choices, low, high, slider]);

export class ControlRow {
  #widget;
  #error = element("p", { role: "alert", hidden: true });

  constructor(control, edits) {
    Object.assign(this, { control, edits });
    const { inputs } = (this.#widget = WIDGETS[control.type](control));
    const id = (inputs[0].id = `control${serial++}`);
    const words = control.help.replace(/\[(.*?)\]\(.*?\)/g, "$1").split("`");
    const help = element("small", { id: `${id}help`, hidden: true }, ...words.map((text, index) => (index % 2 ? element("code", {}, text) : text)));
    const label = element("label", { htmlFor: id }, control.label);
    const reset = iconButton("reset", `Reset ${control.label}`, () => {
      edits.drop(edits.of(this.control));
      inputs[0].focus();
    });
    this.whole = element("div", { className: "control" }, label, element("div", { className: "inputs" }, ...inputs), reset, this.#error, help);
    this.whole.dataset.path = control.path;
    inputs[0].setAttribute("aria-describedby", help.id);
    this.whole.oninput = ({ target }) => this.#take(target);
    this.whole.onchange = () => edits.endGesture();
    this.whole.addEventListener("focusout", ({ target }) => this.#leave(target));
    for (const type of ["pointerenter", "focusin"]) this.whole.addEventListener(type, () => $("help").replaceChildren(...help.cloneNode(true).childNodes));
    if (control.type === "number") Object.assign(label, { className: "scrubs", onpointerdown: (press) => this.#scrub(press) });
  }

  refresh() {
    const [value, own] = [this.edits.valueOf(this.control), this.edits.of(this.control)];
    this.#widget.show(value);
    this.whole.classList.toggle("changed", own.length > 0);
    this.whole.classList.toggle("troubled", own.some((edit) => edit.trouble));
    this.whole.classList.toggle("unset", value === null);
  }

  /** Lets a field show another value although it has the focus, as after an undo. */
  forgetTyping() {
    for (const input of this.#widget.inputs) input.isTyped = false;
  }

  #take(input) {
    input.isTyped = true;
    try {
      const value = this.#widget.read(input);
      this.#say("", input);
      this.edits.set([[this.control, value]], this.control.path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#say(input.value || input.validity.badInput ? error.message : "", input);
    }
  }

  #leave(input) {
    input.isTyped = false;
    if (input.ariaInvalid === "true") this.#say(`${input.value || "That"} was not taken. ${this.#error.textContent}`);
    input.ariaInvalid = null;
    this.refresh();
  }

  #say(text, input) {
    Object.assign(this.#error, { textContent: text, hidden: !text });
    if (input) input.ariaInvalid = Boolean(text);
  }

  /** Dragging a number's label changes it, which serves those that have no slider. */
  #scrub(press) {
    const { low, high, slider, is_whole } = this.control;
    const start = this.edits.valueOf(this.control) ?? 0;
    const step = slider ? (slider[1] - slider[0]) / 300 : Math.max(Math.abs(start) / 100, is_whole ? 0.1 : 0.01);
    const move = (_, across) => this.edits.set([[this.control, clamp(rounded(start + across * step, is_whole ? 0 : 2), low, high)]], this.control.path);
    followDrag(press, move, () => this.edits.endGesture());
  }
}
