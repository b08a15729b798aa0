// Dragging a region of a recording, which becomes a step at the time that shows.

import { $, clamp, followDrag, notify } from "./dom.js";
import { cornersOf, holds, mapped, pointOf, toPixels } from "./geometry.js";

const SMALLEST = 2; // pixels of the source

/** `action` is zoom or highlight. `add` gets the layer's path and the step as YAML. */
export function dragRegion(press, action, boxes, add) {
  const start = pointOf(press);
  const isUnder = ({ source, matrix, bounds }) => source && holds(toPixels(matrix), bounds, start);
  const { path, source } = boxes.findLast(isUnder) ?? {};
  if (!source) return notify("Start the region on a video, an image or a drawing.");
  const matrix = toPixels(source.matrix);
  const inSource = (point) => mapped(matrix.inverse(), point).map((part, axis) => clamp(Math.round(part), 0, Math.floor(source.size[axis])));
  let area = [0, 0, 0, 0];
  const follow = (event) => {
    const [from, to] = [start, pointOf(event)].map(inSource);
    area = [Math.min, Math.max].flatMap((pick) => from.map((part, axis) => pick(part, to[axis])));
    $("region").setAttribute("points", cornersOf(matrix, area).join(" "));
  };
  followDrag(press, follow, (isDrag) => {
    const size = [area[2] - area[0], area[3] - area[1]];
    const at = Math.floor(100 * source.time + 1e-6) / 100;
    $("region").setAttribute("points", "");
    if (!isDrag && action === "zoom") add(path, `{at: ${at}, zoom: out}`);
    else if (Math.min(...size) >= SMALLEST) add(path, `{at: ${at}, ${action}: [${[area[0], area[1], ...size].join(", ")}]}`);
  });
}
