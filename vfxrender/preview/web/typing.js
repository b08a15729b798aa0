// Editing a layer's text where it stands. The editor has a field for each span.

import { $, element } from "./dom.js";
import { toPixels } from "./geometry.js";
import { Keyed } from "./keyed.js";

const SMALLEST_TYPE = 13; // pixels

/** Enter keeps the text, Shift+Enter breaks a line, and Escape puts the old text back. */
export function editText(box, section, edits) {
  const keys = new Keyed(section, edits);
  const controls = keys.controls("text").filter((control) => control.type === "text");
  if (!controls.length) return;
  let hasChanged = false;
  const fields = controls.map((control) => {
    const field = element("span", { contentEditable: "plaintext-only", role: "textbox", ariaLabel: control.label, spellcheck: false }, control.value);
    field.oninput = () => {
      const text = field.textContent.replace(/\n$/, "");
      if (!text) return;
      hasChanged = true;
      edits.set([[control, text]], "typing");
    };
    return field;
  });
  const editor = element("div", { id: "editor" }, ...fields);
  const matrix = toPixels(box.matrix);
  const scale = Math.hypot(matrix.a, matrix.b);
  const side = { left: 0, center: 0.5, right: 1 }[keys.value("align")] ?? box.anchor[0] / box.size[0];
  const place = matrix.transformPoint({ x: side * box.size[0], y: box.size[1] / 2 });
  Object.assign(editor.style, {
    left: `${place.x}px`,
    top: `${place.y}px`,
    translate: `${-100 * side}% -50%`,
    minWidth: `${scale * box.size[0]}px`,
    minHeight: `${scale * box.size[1]}px`,
    fontSize: `${Math.max(0.92 * scale * box.fontSize, SMALLEST_TYPE)}px`,
    textAlign: ["left", "center", "right"][Math.round(2 * side)],
  });
  editor.onkeydown = (event) => {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key === "Escape" && hasChanged) edits.undo();
    $("picture").focus();
  };
  editor.addEventListener("focusout", ({ relatedTarget }) => {
    if (editor.contains(relatedTarget)) return;
    edits.endGesture();
    queueMicrotask(() => editor.remove());
  });
  edits.endGesture();
  $("overlay").append(editor);
  fields[0].focus({ preventScroll: true });
  getSelection().selectAllChildren(fields[0]);
}
