// The inputs for each kind of value. A widget has its `inputs`, can `show` a value, and can `read` the input that
// changed. That throws Refusal for what the key cannot take.

import { element } from "./dom.js";

export class Refusal extends Error {}

/** What is being typed is never replaced under the user's fingers. */
function fill(field, text) {
  if (!field.isTyped) field.value = text ?? "";
}

function checked(number, { low, high, is_whole }) {
  const limits = [low !== null && `from ${low}`, high !== null && `${low === null ? "up " : ""}to ${high}`].filter(Boolean);
  const fits = Number.isFinite(number) && number >= (low ?? number) && number <= (high ?? number) && !(is_whole && number % 1);
  if (!fits) throw new Refusal(["It must be a", is_whole ? "whole number" : "number", ...limits].join(" ") + ".");
  return number;
}

function numberField(control, ariaLabel) {
  const limits = { min: control.low ?? "", max: control.high ?? "", step: control.is_whole ? 1 : "any" };
  return element("input", { type: "number", placeholder: "auto", ariaLabel, ...limits });
}

const textField = (ariaLabel, placeholder = "auto") => element("input", { type: "text", spellcheck: false, placeholder, ariaLabel });
const partNames = (control) => [..."xyzw".slice(0, control.width)].map((axis) => (control.width > 1 ? `${control.label} ${axis}` : control.label));

function list(choices) {
  const [other, select] = [element("option", { value: "", hidden: true }), element("select")];
  select.append(other, ...choices.map((choice) => new Option(choice.replaceAll("_", " "), choice)));
  const show = (value) => {
    other.textContent = value ?? "auto";
    select.value = choices.includes(value) ? value : "";
  };
  return [select, show];
}

export const WIDGETS = {
  number(control) {
    const [min, max] = control.slider ?? [];
    const slider = control.slider && element("input", { type: "range", min, max, step: control.is_whole ? 1 : "any" });
    const field = numberField(control, slider ? `${control.label}, as a number` : control.label);
    const show = (value) => {
      if (slider) slider.value = value ?? (min + max) / 2;
      fill(field, value);
    };
    const read = (input) => checked(input === slider ? Number(slider.valueAsNumber.toPrecision(3)) : field.valueAsNumber, control);
    return { inputs: [slider, field].filter(Boolean), show, read };
  },
  vector(control) {
    const inputs = partNames(control).map((name) => numberField(control, name));
    const read = (input) => inputs.map((one) => checked(one === input || one.value ? one.valueAsNumber : 0, control));
    return { inputs, show: (value) => inputs.forEach((one, axis) => fill(one, value?.[axis])), read };
  },
  lengths(control) {
    const inputs = partNames(control).map((name) => textField(name));
    const length = (input, field) => {
      const [, number, unit] = (field.value || (field === input ? "" : "50%")).match(/^\s*(-?\d*\.?\d+)\s*(%?)\s*$/) ?? [];
      if (!number || +number < control.low) throw new Refusal(`It must be points${control.low === 0 ? " from 0" : ""}, or a share such as 40%.`);
      return unit ? `${+number}%` : +number;
    };
    const read = (input) => (control.width > 1 ? inputs.map((field) => length(input, field)) : length(input, input));
    return { inputs, show: (value) => inputs.forEach((one, axis) => fill(one, [value].flat()[axis])), read };
  },
  color(control) {
    const [picker, code] = [element("input", { type: "color" }), textField(`${control.label}, as a hex code`)];
    const [words, showWord] = list(control.choices);
    const hasOpacity = control.width > 3;
    let opacity = "";
    Object.assign(words, { className: "compact", ariaLabel: `${control.label}, by name` });
    const show = (value) => {
      const isColor = value?.startsWith("#");
      [picker.value, opacity] = isColor ? [value.slice(0, 7), value.slice(7)] : ["#808080", ""];
      picker.classList.toggle("empty", !isColor);
      fill(code, value);
      showWord(value);
    };
    const read = (input) => {
      if (input !== code) return input === picker ? picker.value + opacity : words.value;
      const text = code.value.trim().toLowerCase();
      if (control.choices.includes(text)) return text;
      const [, digits] = text.match(hasOpacity ? /^#?([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/ : /^#?([\da-f]{3}|[\da-f]{6})$/) ?? [];
      if (!digits) throw new Refusal(`It must be a hex code such as #ff8800${hasOpacity ? ", or #ff880080 with an opacity" : ""}.`);
      return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
    };
    return { inputs: [picker, code, ...(control.choices.length ? [words] : [])], show, read };
  },
  switch() {
    const box = element("input", { type: "checkbox", role: "switch" });
    return { inputs: [box], show: (value) => Object.assign(box, { checked: value, indeterminate: value === null }), read: () => box.checked };
  },
  choice(control) {
    const [select, show] = list(control.choices);
    return { inputs: [select], show, read: () => select.value };
  },
  text() {
    const area = element("textarea", { rows: 1, placeholder: "none" });
    const read = () => {
      if (!area.value) throw new Refusal("It cannot be empty.");
      return area.value;
    };
    return { inputs: [area], show: (value) => fill(area, value), read };
  },
  locked() {
    const reason = element("span", { className: "locked", title: "Change this in the scene's file" });
    return { inputs: [reason], show: (value) => (reason.textContent = value) };
  },
};
