// Places in the picture. The server's maps lead to shares of its sides, and these to the page's own pixels.

import { $, clamp } from "./dom.js";

export const pictureSize = () => (({ width, height }) => [width, height])($("picture").getBoundingClientRect());
export const toPixels = (matrix) => new DOMMatrix().scale(...pictureSize()).multiply(new DOMMatrix(matrix));

export function mapped(matrix, [x, y]) {
  const point = matrix.transformPoint({ x, y });
  return [point.x, point.y];
}

/** Maps a step, and not a place. */
export const mappedStep = ({ a, b, c, d }, [x, y]) => [a * x + c * y, b * x + d * y];

export function pointOf({ clientX, clientY }) {
  const { left, top } = $("picture").getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** Gives the point of an area that lies at these shares of its width and height. */
export const within = ([left, top, right, bottom], [x, y]) => [left + x * (right - left), top + y * (bottom - top)];
export const cornersOf = (matrix, area) => [[0, 0], [1, 0], [1, 1], [0, 1]].map((shares) => mapped(matrix, within(area, shares)));

/** Gives how far a point is from the line through some others. */
export function distanceTo(points, [x, y]) {
  const distances = points.slice(1).map(([endX, endY], index) => {
    const [startX, startY] = points[index];
    const [across, down] = [endX - startX, endY - startY];
    const share = clamp(((x - startX) * across + (y - startY) * down) / (across ** 2 + down ** 2 || 1), 0, 1);
    return Math.hypot(startX + share * across - x, startY + share * down - y);
  });
  return Math.min(...distances);
}

export function holds(matrix, [left, top, right, bottom], point) {
  const [x, y] = mapped(matrix.inverse(), point);
  return left <= x && x <= right && top <= y && y <= bottom;
}
