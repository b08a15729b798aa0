// Which layer is picked, and its outline and handles over the picture.

import { $, element } from "./dom.js";
import { cornersOf, distanceTo, holds, mapped, toPixels, within } from "./geometry.js";

const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];
const SIDES = { rect: [[0, 0.5], [1, 0.5], [0.5, 0], [0.5, 1]], text: [[0, 0.5], [1, 0.5]] };
SIDES.ellipse = SIDES.rect;
const NEAR_A_LINE = 8; // pixels

/** A group is picked by what is in it, and a line only along its way. */
function isHit({ isGroup, matrix, bounds, route }, point) {
  if (route) return distanceTo(route.map((place) => mapped(toPixels(matrix), place)), point) <= NEAR_A_LINE;
  return !isGroup && holds(toPixels(matrix), bounds, point);
}

function trace(polygon, box) {
  polygon.setAttribute("points", box ? cornersOf(toPixels(box.matrix), box.bounds).join(" ") : "");
}

export class Selection {
  /** The layers that show in this frame, from the back, as `boxes.py` gives them. */
  boxes = [];
  path = null;
  /** While a layer is dragged, this is its box as the pointer has it. */
  dragged = null;

  constructor({ sections, onSelect, onHandle }) {
    Object.assign(this, { sections, onSelect, onHandle });
    new ResizeObserver(() => this.draw()).observe($("picture"));
  }

  get box() {
    return this.dragged ?? this.find(this.path);
  }

  get section() {
    return this.sections().find(({ path }) => path === this.path);
  }

  find(path) {
    return this.boxes.find((box) => box.path === path);
  }

  show(boxes) {
    this.boxes = boxes;
    this.draw();
  }

  select(path, { reveals = true } = {}) {
    if (path === this.path) return;
    this.path = path;
    this.draw();
    this.onSelect(path, reveals);
  }

  /** Gives the frontmost layer at a point, after the layers that hold it. */
  chainAt(point) {
    const chain = [];
    let box = this.boxes.findLast((one) => isHit(one, point));
    for (; box; box = this.find(box.parent)) chain.unshift(box);
    return chain;
  }

  /** A press picks the outermost layer, unless the picked one or a sibling of that is under it. */
  pickedAt(point) {
    const chain = this.chainAt(point);
    return chain.find((box) => box.parent === this.box?.parent) ?? chain[0];
  }

  hover(box) {
    trace($("hovered"), box?.path === this.path ? null : box);
    $("picture").classList.toggle("over-layer", Boolean(box));
  }

  draw() {
    const { box, section } = this;
    const places = box && section ? [...CORNERS, ...(SIDES[section.kind] ?? [])] : [];
    trace($("outline"), box);
    trace($("hovered"), null);
    if ($("handles").children.length !== places.length) $("handles").replaceChildren(...places.map((place) => this.#handle(place)));
    places.forEach((place, index) => {
      const [x, y] = mapped(toPixels(box.matrix), within(box.bounds, place));
      $("handles").children[index].style.translate = `${x}px ${y}px`;
    });
  }

  #handle(place) {
    const name = `${{ 0: "n", 1: "s" }[place[1]] ?? ""}${{ 0: "w", 1: "e" }[place[0]] ?? ""}`;
    const handle = element("div", { onpointerdown: (press) => this.onHandle(press, place) });
    handle.dataset.handle = name;
    handle.style.cursor = `${name}-resize`;
    return handle;
  }
}
