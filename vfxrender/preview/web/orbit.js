// Orbiting and zooming in the picture. Both are changes to the camera's keys, like those of any control.

import { $, clamp, followDrag, rounded } from "./dom.js";
import { Keyed } from "./keyed.js";

const DEGREES_ACROSS = 180; // for a drag over the picture's whole width
const USUAL_ELEVATION = 18;
const KEYS = { a: [5, 0, 1], d: [-5, 0, 1], w: [0, 5, 1], s: [0, -5, 1], "+": [0, 0, 1.1], "=": [0, 0, 1.1], "-": [0, 0, 1 / 1.1] };

/** Gives `eye` raised by some degrees about `target`, stopping short of the poles. */
function raised(eye, target, degrees) {
  const [x, y, z] = eye.map((part, axis) => part - target[axis]);
  const [level, distance] = [Math.hypot(x, z), Math.hypot(x, y, z)];
  const angle = clamp(Math.atan2(y, level) + (degrees * Math.PI) / 180, -1.55, 1.55);
  const [across, along] = level ? [x / level, z / level] : [0, 1];
  const offset = [across * Math.cos(angle), Math.sin(angle), along * Math.cos(angle)];
  return offset.map((part, axis) => rounded(target[axis] + distance * part));
}

function move(camera, turn, rise, zoom) {
  const target = Array.isArray(camera.value("target")) ? camera.value("target") : [0, 0, 0];
  const usual = camera.value("view") === "front" ? 0 : USUAL_ELEVATION;
  if (turn) camera.change("orbit", (value) => rounded(value + turn));
  if (zoom !== 1) camera.change("zoom", (value) => rounded(Math.max(value * zoom, 0.01)));
  if (rise && camera.value("offset")) camera.change("offset", (value) => raised(value, [0, 0, 0], rise));
  else if (rise && camera.value("position")) camera.change("position", (value) => raised(value, target, rise));
  else if (rise) camera.change("elevation", (value) => rounded(clamp((value ?? usual) + rise, -90, 90)));
  camera.commit("camera");
}

export class Orbit {
  #wheelRests;

  /** `sections` gives those that the panel shows. */
  constructor(edits, sections) {
    Object.assign(this, { edits, sections });
  }

  drag(press) {
    const camera = this.#cameraAt(press);
    const scale = DEGREES_ACROSS / $("picture").clientWidth;
    if (camera) followDrag(press, (_, x, y) => move(camera, -x * scale, y * scale, 1), () => this.edits.endGesture());
  }

  wheel(event) {
    const camera = this.#cameraAt(event);
    if (!camera) return;
    event.preventDefault();
    move(camera, 0, 0, Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 1000));
    clearTimeout(this.#wheelRests);
    this.#wheelRests = setTimeout(() => this.edits.endGesture(), 400);
  }

  key({ key }) {
    const camera = KEYS[key] && this.#cameraAt({ offsetX: 0, offsetY: 0 });
    if (camera) move(camera, ...KEYS[key]);
  }

  #cameraAt({ offsetX, offsetY }) {
    const [x, y] = [offsetX / $("picture").clientWidth, offsetY / $("picture").clientHeight];
    const holds = ([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom;
    const section = this.sections().find(({ area }) => area && holds(area));
    return section && new Keyed(section, this.edits);
  }
}
