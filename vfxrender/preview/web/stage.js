// The pointer and the keys in the picture, and the tools that decide what they do.

import { Arranging } from "./arranging.js";
import { $ } from "./dom.js";
import { pointOf } from "./geometry.js";
import { Orbit } from "./orbit.js";
import { dragRegion } from "./regions.js";
import { Selection } from "./selection.js";
import { editText } from "./typing.js";

const TOOLS = ["pick", "zoom", "highlight"];
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  #tool = "pick";

  /** `sections` gives those that the panel shows. `onStep` is told the list that a step is about to be added to. */
  constructor({ edits, viewer, sections, onSelect, onStep }) {
    Object.assign(this, { edits, viewer, sections, onStep });
    this.selection = new Selection({ sections, onSelect, onHandle: (press, place) => this.arranging.resize(press, place) });
    this.arranging = new Arranging(this.selection, edits, viewer);
    this.orbit = new Orbit(edits, sections);
    const canvas = $("picture");
    canvas.onpointerdown = (press) => press.button || this.#press(press);
    canvas.addEventListener("pointermove", (event) => event.buttons || this.#hover(event));
    canvas.onpointerleave = () => this.selection.hover(null);
    canvas.ondblclick = (event) => this.#tool === "pick" && this.#type(this.selection.chainAt(pointOf(event)).at(-1));
    canvas.onwheel = (event) => this.orbit.wheel(event);
    canvas.onkeydown = (event) => event.ctrlKey || event.metaKey || this.#key(event);
    canvas.onkeyup = ({ key }) => ["Shift", "Control", "Meta"].includes(key) || edits.endGesture();
    $("stage").addEventListener("pointerdown", ({ target }) => target === $("stage") && this.selection.select(null));
    $("handles").onmousedown = (event) => event.preventDefault(); // the picture keeps the focus
    for (const tool of TOOLS) $(tool).onclick = () => this.#choose(tool);
  }

  /** Takes the layers of the frame that shows. */
  show(boxes) {
    this.selection.show(boxes);
    $("tools").hidden = !boxes.some((box) => box.source);
    if ($("tools").hidden) this.#choose("pick");
  }

  #choose(tool) {
    this.#tool = $("picture").dataset.tool = $("tools").hidden ? "pick" : tool;
    for (const one of TOOLS) $(one).ariaPressed = one === this.#tool;
  }

  #hover(event) {
    this.selection.hover(this.#tool === "pick" ? this.selection.pickedAt(pointOf(event)) : null);
  }

  #press(press) {
    const { selection } = this;
    if (this.#tool !== "pick") return dragRegion(press, this.#tool, selection.boxes, (path, step) => this.#addStep(path, step));
    selection.hover(null);
    const [point, before] = [pointOf(press), selection.path];
    const picked = !press.altKey && selection.pickedAt(point);
    selection.select(picked ? picked.path : null);
    if (!picked) return this.orbit.drag(press);
    // A click on what was picked already goes one layer deeper.
    const deeper = selection.chainAt(point).find((box) => box.parent === before);
    this.arranging.move(press, () => picked.path === before && deeper && selection.select(deeper.path));
  }

  #addStep(path, step) {
    const layer = this.sections().find((section) => section.path === path);
    this.onStep(`${path}.steps`);
    this.edits.add([...layer.address, "steps"], step, layer.title, `add ${step}`);
    this.#choose("pick");
  }

  #type(box) {
    if (!box?.fontSize) return;
    this.selection.select(box.path);
    editText(box, this.selection.section, this.edits);
  }

  #key(event) {
    const { box } = this.selection;
    if (box && NUDGES[event.key]) this.arranging.nudge(NUDGES[event.key].map((step) => step * (event.shiftKey ? 10 : 1)));
    else if (event.key === "Enter") this.#type(box);
    else if (event.key === "Escape" && this.#tool !== "pick") this.#choose("pick");
    else if (event.key === "Escape") this.selection.select(box?.parent ?? null);
    else return this.orbit.key(event);
    event.preventDefault();
  }
}
