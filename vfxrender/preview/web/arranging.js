// Moving and resizing the picked layer. Each length keeps its unit, be that points or a share of the parent.

import { followDrag, notify, rounded } from "./dom.js";
import { cornersOf, mapped, mappedStep, pictureSize, toPixels, within } from "./geometry.js";
import { Keyed } from "./keyed.js";
import { hideGuides, snapBox, snapPoint } from "./snapping.js";

const SMALLEST = 0.02; // of its size, to which one drag can shrink a layer

const isShare = (length) => typeof length === "string";
const withNumber = (length, number) => (isShare(length) ? `${rounded(number, 2)}%` : rounded(number, 1));
const times = (length, factor) => withNumber(length, parseFloat(length) * factor);

/** Moves a layer's `at` by a step in the page's pixels. */
function shift(keys, box, step) {
  const points = mappedStep(toPixels(box.parentMatrix).inverse(), step);
  const moved = (length, axis) => withNumber(length, parseFloat(length) + points[axis] / (isShare(length) ? box.room[axis] / 100 : box.unit));
  keys.change("at", (at) => at.map(moved));
}

/** Changes the keys that give this kind of layer its size. */
function scale(keys, box, factors, isCorner) {
  const { kind } = keys.section;
  const sides = ["width", "height"];
  const isGiven = sides.map((side) => keys.value(side) !== null);
  const isShape = kind === "rect" || kind === "ellipse";
  if (!isShape && kind !== "text" && !keys.controls("fit").length) {
    return keys.change("scale", (both) => both.map((one) => rounded(one * factors[0])));
  }
  sides.forEach((side, axis) => isGiven[axis] && factors[axis] !== 1 && keys.change(side, (length) => times([length].flat()[0], factors[axis])));
  if (isShape) {
    if (!isGiven.every(Boolean)) keys.change(kind, (size) => size.map((length, axis) => (isGiven[axis] ? length : times(length, factors[axis]))));
  } else if (kind === "text" && isCorner) keys.change("size", (size) => rounded(size * factors[0], 1));
  else if (!isGiven[0] && (kind === "text" || !isGiven[1])) keys.change("width", () => times(`${(100 * box.size[0]) / box.room[0]}%`, factors[0]));
}

export class Arranging {
  constructor(selection, edits, viewer) {
    Object.assign(this, { selection, edits, viewer });
  }

  /** `onClick` is called if the press does not become a drag. Shift keeps to one axis, and Ctrl does not snap. */
  move(press, onClick) {
    let moved;
    const follow = (event, x, y) => {
      if (moved === undefined) moved = this.#movable();
      if (!moved) return;
      const { box, keys } = moved;
      const frees = event.shiftKey ? [Math.abs(x) >= Math.abs(y), Math.abs(x) < Math.abs(y)] : [true, true];
      const corners = cornersOf(toPixels(box.matrix), box.bounds).map((corner) => [corner[0] + x, corner[1] + y]);
      const snap = this.#snaps(event) ? snapBox(corners) : [0, 0];
      const step = [x, y].map((way, axis) => frees[axis] * (way + snap[axis]));
      const [across, down] = pictureSize().map((side, axis) => step[axis] / side);
      shift(keys, box, step);
      this.#show(keys, { ...box, matrix: [...box.matrix.slice(0, 4), box.matrix[4] + across, box.matrix[5] + down] });
    };
    followDrag(press, follow, (isDrag) => (isDrag ? this.#drop() : onClick()));
  }

  /** Moves it by some points. */
  nudge(step) {
    const { box, keys } = this.#movable() ?? {};
    if (!box) return;
    shift(keys, box, mappedStep(toPixels(box.parentMatrix), step));
    keys.commit("nudge");
  }

  /** `place` is the handle's, in shares of the outline. The opposite one stays where it is. */
  resize(press, place) {
    const { box, section } = this.selection;
    const [keys, matrix] = [new Keyed(section, this.edits), toPixels(box.matrix)];
    const [held, fixed] = [place, place.map((share) => 1 - share)].map((shares) => within(box.bounds, shares));
    const moves = place.map((share) => share !== 0.5);
    const isCorner = moves.every(Boolean);
    const follow = (event, x, y) => {
      const pointer = mapped(matrix, held).map((start, axis) => start + [x, y][axis]);
      const snap = this.#snaps(event) ? snapPoint(pointer, moves) : [0, 0];
      const reached = mapped(matrix.inverse(), pointer.map((part, axis) => part + snap[axis]));
      let factors = moves.map((isFree, axis) => (isFree ? Math.max((reached[axis] - fixed[axis]) / (held[axis] - fixed[axis]), SMALLEST) : 1));
      const keepsShape = isCorner && (event.shiftKey || !["rect", "ellipse"].includes(section.kind));
      const isWide = Math.abs(held[0] - fixed[0]) >= Math.abs(held[1] - fixed[1]);
      if (keepsShape) factors = factors.map(() => factors[isWide ? 0 : 1]);
      const scaled = (point) => point.map((part, axis) => fixed[axis % 2] + (part - fixed[axis % 2]) * factors[axis % 2]);
      scale(keys, box, factors, isCorner);
      shift(keys, box, mappedStep(matrix, scaled(box.anchor).map((part, axis) => part - box.anchor[axis])));
      this.#show(keys, { ...box, bounds: scaled(box.bounds) });
    };
    followDrag(press, follow, () => this.#drop());
  }

  /** A member of a row has no place of its own, so the row moves. */
  #movable() {
    const { selection } = this;
    while (selection.box && selection.section) {
      const { box, section } = selection;
      const keys = new Keyed(section, this.edits);
      if (keys.controls("at").length) return { box, keys };
      if (keys.value("follow")) {
        notify(`${section.title} follows ${keys.value("follow")}, so move that.`);
        break;
      }
      selection.select(box.parent);
    }
    return null;
  }

  #snaps(event) {
    hideGuides();
    return !event.ctrlKey && !event.metaKey;
  }

  #show(keys, box) {
    this.viewer.isDragging = true;
    this.selection.dragged = box;
    this.selection.draw();
    keys.commit("arrange");
  }

  #drop() {
    const { selection } = this;
    const { dragged } = selection;
    selection.dragged = null;
    selection.show(selection.boxes.map((box) => (box.path === dragged?.path ? dragged : box)));
    hideGuides();
    this.edits.endGesture();
    this.viewer.endDrag();
    if (dragged) this.edits.onChange();
  }
}
