// Orbiting and zooming in the picture. Both are changes to the camera's keys, like those of any control.

import { $, clamp, notify } from "./dom.js";

const DEGREES_ACROSS = 180; // for a drag over the picture's whole width
const USUAL_ELEVATION = 18;
const KEYS = { a: [5, 0, 1], d: [-5, 0, 1], w: [0, 5, 1], s: [0, -5, 1], "+": [0, 0, 1.1], "=": [0, 0, 1.1], "-": [0, 0, 1 / 1.1] };
const rounded = (number) => Number(number.toFixed(3));

/** Gives `eye` raised by some degrees about `target`, stopping short of the poles. */
function raised(eye, target, degrees) {
  const [x, y, z] = eye.map((part, axis) => part - target[axis]);
  const [level, distance] = [Math.hypot(x, z), Math.hypot(x, y, z)];
  const angle = clamp(Math.atan2(y, level) + (degrees * Math.PI) / 180, -1.55, 1.55);
  const [across, along] = level ? [x / level, z / level] : [0, 1];
  const offset = [across * Math.cos(angle), Math.sin(angle), along * Math.cos(angle)];
  return offset.map((part, axis) => rounded(target[axis] + distance * part));
}

/** `cameraAt` gives the path of the camera that shows a point of the picture, which runs from 0 to 1 each way. */
export function listenForOrbit(panel, edits, cameraAt) {
  const canvas = $("picture");
  let camera;
  let last = null;
  let wheelRests;

  function move(turn, rise, zoom) {
    const changes = {};
    const find = (word) => panel.find(`${camera}.${word}`);
    // An animation with two ends is moved as a whole.
    const change = (word, moved) => {
      const ends = [find(word), find(`${word}.from`), find(`${word}.to`)].filter((one) => one && one.type !== "animated");
      if (!ends.length) notify(`The camera's ${word} is animated, so change it in the scene's file.`);
      for (const { path, value } of ends) changes[path] = moved(value);
    };
    const isGiven = (word) => find(word)?.value !== null;
    if (turn) change("orbit", (value) => rounded(value + turn));
    if (zoom !== 1) change("zoom", (value) => rounded(Math.max(value * zoom, 0.01)));
    if (rise && isGiven("offset")) change("offset", (value) => raised(value, [0, 0, 0], rise));
    else if (rise && isGiven("position")) change("position", (value) => raised(value, find("target")?.value ?? [0, 0, 0], rise));
    else if (rise) {
      const usual = find("view")?.value === "front" ? 0 : USUAL_ELEVATION;
      change("elevation", (value) => rounded(clamp((value ?? usual) + rise, -90, 90)));
    }
    if (Object.keys(changes).length) edits.set(changes, "camera");
  }

  const aim = (event) => (camera = cameraAt(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight));
  canvas.onpointerdown = (event) => {
    if (event.button || !aim(event)) return;
    canvas.setPointerCapture(event.pointerId);
    last = event;
  };
  canvas.onpointermove = (event) => {
    if (!last) return;
    const scale = DEGREES_ACROSS / canvas.clientWidth;
    move((last.clientX - event.clientX) * scale, (event.clientY - last.clientY) * scale, 1);
    last = event;
  };
  canvas.onlostpointercapture = canvas.onkeyup = () => {
    last = null;
    edits.endGesture();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    if (aim(event)) move(0, 0, Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 1000));
    clearTimeout(wheelRests);
    wheelRests = setTimeout(() => edits.endGesture(), 400);
  };
  canvas.onkeydown = (event) => {
    const step = !event.ctrlKey && !event.metaKey && KEYS[event.key];
    if (step && (camera = cameraAt(0, 0))) move(...step);
  };
}
