// The keys that work anywhere on the page. Each presses a button.

import { $ } from "./dom.js";

const COMMANDS = { z: "undo", Z: "redo", y: "redo", s: "save" };
const KEYS = { " ": "play", k: "play", ",": "back", ".": "forward", Home: "first", End: "last", l: "loop", m: "sound", v: "pick", z: "zoom", h: "highlight" };
const TAKES_TEXT = "textarea, [contenteditable], [type=text]";

/** `step` moves by some frames. */
export function listenForShortcuts(step) {
  // Space presses a button only for someone who has reached it with the keyboard.
  let cameByKeyboard = false;
  addEventListener("pointerdown", () => (cameByKeyboard = false), true);
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    cameByKeyboard ||= key === "Tab";
    if (event.defaultPrevented || event.altKey || $("naming").open) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const others = key === " " ? cameByKeyboard && "button, summary, select, [type=checkbox], [type=color]" : "aside input, select";
    const hasOwnKeys = target.matches(TAKES_TEXT) || (others && target.matches(others));
    const isTextUndo = target.isContentEditable && key !== "s";
    const button = isCommand ? !isTextUndo && COMMANDS[shiftKey ? key.toUpperCase() : key] : !hasOwnKeys && KEYS[key];
    const direction = !isCommand && !hasOwnKeys && { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!button && !direction) return;
    event.preventDefault();
    if (key === " " && target.matches("button, summary, select, aside input")) target.blur();
    if (button) $(button).click();
    else step(direction * (shiftKey ? 10 : 1));
  });
}
