// Snapping to the picture's centre and margins.

import { $, element } from "./dom.js";
import { pictureSize } from "./geometry.js";

const [MARGIN, CENTRE] = [0.05, 0.5]; // a layer with no size of its own keeps to these margins too
const REACH = 6; // pixels

/** Takes, for each axis, pairs of a place and the guides that it may snap to. Gives the shift, and draws the guides. */
function snap(axes) {
  const size = pictureSize();
  const nearest = axes.map((pairs, axis) => {
    const offers = pairs.flatMap(([place, guides]) => guides.map((guide) => ({ guide, shift: guide * size[axis] - place })));
    return offers.filter(({ shift }) => Math.abs(shift) <= REACH).sort((one, other) => Math.abs(one.shift) - Math.abs(other.shift))[0];
  });
  const lines = nearest.map((offer, axis) => {
    const line = element("div", { className: axis ? "across" : "down" });
    line.style[axis ? "top" : "left"] = `${100 * offer?.guide}%`;
    return offer && line;
  });
  $("guides").replaceChildren(...lines.filter(Boolean));
  return nearest.map((offer) => offer?.shift ?? 0);
}

/** A box's middle snaps to the centre, and its sides to the margins. */
export function snapBox(corners) {
  return snap([0, 1].map((axis) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => corner[axis])));
    return [[(low + high) / 2, [CENTRE]], [low, [MARGIN]], [high, [1 - MARGIN]]];
  }));
}

/** `moves` tells for each axis whether the point is free along it. */
export const snapPoint = (point, moves) => snap(point.map((place, axis) => (moves[axis] ? [[place, [MARGIN, CENTRE, 1 - MARGIN]]] : [])));
export const hideGuides = () => $("guides").replaceChildren();
