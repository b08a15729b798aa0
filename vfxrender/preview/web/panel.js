// The controls. The server describes them, so this file knows kinds of value but no key of a scene.

import { $, clamp, element } from "./dom.js";

const rounded = (number) => Number(number.toPrecision(4));

/** A slider spans a key's limits where those are close, and otherwise the neighbourhood of its value. */
function sliderRange({ low, high, value, is_angle }) {
  if (is_angle) return [Math.min(-180, value), Math.max(180, value)];
  if (low !== null && high !== null && high - low <= Math.max(4, 50 * Math.abs(value))) return [low, high];
  const reach = 3 * Math.abs(value) || 2;
  return [low >= 0 && low !== null ? low : clamp(-reach, low, high), clamp(reach, low, high)];
}

function numberField(control, label) {
  const field = element("input", { type: "number", step: control.is_whole ? 1 : "any", placeholder: "auto" });
  return Object.assign(field, { min: control.low ?? "", max: control.high ?? "", ariaLabel: label });
}

// Each gives the inputs for one kind of value, how to show a value in them, and how to read the one that changed.
const WIDGETS = {
  number(control) {
    const [min, max] = sliderRange(control);
    const slider = element("input", { type: "range", min, max, step: control.is_whole ? 1 : "any" });
    const field = numberField(control, `${control.label}, as a number`);
    const read = (input) => clamp(input === slider ? rounded(slider.valueAsNumber) : field.valueAsNumber, control.low, control.high);
    const show = (value) => {
      slider.value = value ?? 0;
      if (field.valueAsNumber !== value) field.value = value ?? "";
    };
    return { inputs: [slider, field], show, read: (input) => (control.is_whole ? Math.round(read(input)) : read(input)) };
  },
  vector(control) {
    const inputs = [..."xyzw".slice(0, control.width)].map((axis) => numberField(control, `${control.label} ${axis}`));
    const show = (value) => inputs.forEach((one, axis) => one.valueAsNumber === value?.[axis] || (one.value = value?.[axis] ?? ""));
    return { inputs, show, read: () => inputs.map((one) => clamp(one.valueAsNumber || 0, control.low, control.high)) };
  },
  color() {
    const [picker, code] = [element("input", { type: "color" }), element("span")];
    const show = (value) => {
      picker.value = value ?? "#808080";
      code.textContent = value ?? "auto";
    };
    return { inputs: [picker, code], show, read: () => picker.value };
  },
  switch() {
    const box = element("input", { type: "checkbox", role: "switch" });
    const show = (value) => Object.assign(box, { checked: value, indeterminate: value === null });
    return { inputs: [box], show, read: () => box.checked };
  },
  choice(control) {
    const unset = element("option", { value: "", hidden: true }, "auto");
    const list = element("select", {}, unset, ...control.choices.map((choice) => new Option(choice)));
    return { inputs: [list], show: (value) => (list.value = value ?? ""), read: () => list.value };
  },
  animated: () => ({ inputs: [element("span", { className: "animated", textContent: "animated" })], show() {} }),
};

export class Panel {
  #sections = [];
  #rows = new Map(); // by path, those that have been built
  #opened = new Map();
  #layout = "";
  #serial = 0;

  constructor(edits) {
    this.edits = edits;
  }

  /** Gives the control with this path, holding the value that it has now. */
  find(path) {
    const control = this.#sections.flatMap((section) => section.controls).find((one) => one.path === path);
    return control && { ...control, value: this.edits.values.get(path) ?? control.value };
  }

  /** Inputs are rebuilt only if the controls themselves differ, so that a drag or the keyboard's focus is not lost. */
  show(sections) {
    this.#sections = sections;
    const layout = JSON.stringify(sections, (key, value) => (key === "value" || key === "key_times" ? undefined : value));
    if (layout !== this.#layout) {
      const focused = document.activeElement.closest(".control")?.dataset.path;
      this.#layout = layout;
      this.#rows.clear();
      const firstEffect = sections.find((section) => section.kind.startsWith("effect")) ?? sections[0];
      $("sections").replaceChildren(...sections.map((section) => this.#details(section, section === firstEffect)));
      this.#rows.get(focused)?.inputs[0].focus();
    }
    this.refresh();
  }

  refresh() {
    for (const control of this.#sections.flatMap((section) => section.controls)) {
      const row = this.#rows.get(control.path);
      const value = this.edits.values.get(control.path) ?? control.value;
      row?.show(value);
      row?.whole.classList.toggle("changed", this.edits.values.has(control.path));
      row?.whole.classList.toggle("unset", value === null);
    }
  }

  #details(section, isOpenAtFirst) {
    const place = [...section.path.matchAll(/\b(shot|pane)s\.(\d+)\./g)].map(([, noun, index]) => `${noun} ${+index + 1}`);
    const kind = element("small", { textContent: [section.kind, ...place].filter(Boolean).join(", ") });
    const details = element("details", {}, element("summary", {}, section.title, kind));
    const fill = () => {
      if (!details.open || details.childElementCount > 1) return;
      details.append(...section.controls.map((control) => this.#row(control)));
      this.refresh();
    };
    details.open = this.#opened.get(section.path) ?? isOpenAtFirst;
    details.ontoggle = () => {
      this.#opened.set(section.path, details.open);
      fill();
    };
    fill();
    return details;
  }

  #row(control) {
    const { path } = control;
    const name = control.label.replaceAll("_", " ");
    const widget = WIDGETS[control.type]({ ...control, label: name });
    const id = (widget.inputs[0].id = `control${this.#serial++}`);
    const help = control.help.split("`").map((text, index) => (index % 2 ? element("code", {}, text) : text));
    const reset = element("button", { className: "icon", ariaLabel: `Reset ${name}`, title: "Reset" }, "\u21ba");
    const whole = element(
      "div",
      { className: "control" },
      element("label", { htmlFor: id }, name),
      element("div", { className: "inputs" }, ...widget.inputs),
      reset,
      element("small", { id: `${id}help` }, ...help),
    );
    whole.dataset.path = path;
    widget.inputs[0].setAttribute("aria-describedby", `${id}help`);
    whole.oninput = ({ target }) => {
      const value = widget.read(target);
      // A number that is half typed may be outside the limits, and must not be replaced under the user's fingers.
      if (target.validity.valid && !Number.isNaN(value) && target.value !== "") this.edits.set({ [path]: value }, path);
    };
    whole.onchange = () => {
      this.edits.endGesture();
      this.refresh();
    };
    reset.onclick = () => {
      this.edits.set({ [path]: undefined });
      widget.inputs[0].focus();
    };
    this.#rows.set(path, { ...widget, whole });
    return whole;
  }
}
