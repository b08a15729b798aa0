// Joins the page's parts, and runs the buttons of its header and its keys.

import { $, element, notify } from "./dom.js";
import { Edits } from "./edits.js";
import { listenForOrbit } from "./orbit.js";
import { Panel } from "./panel.js";
import { askJson, GONE } from "./server.js";
import { Transport } from "./transport.js";
import { Viewer } from "./viewer.js";

let { revision, variant } = await askJson("changes");
let scene = null;
let shotsShown = null;

const subject = () => ({ variant, edits: edits.asPairs() });
const edits = new Edits(() => {
  viewer.invalidate();
  panel.refresh();
  enableButtons();
});
const panel = new Panel(edits);
const viewer = new Viewer({ subject, onScene: showScene, onReady: () => transport.shadeReadyFrames(), onProblems: showProblems });
const transport = new Transport(viewer, showControlsOfShot);

function showScene(described) {
  const before = scene;
  scene = described;
  if (!edits.values.size) edits.fileHash = scene.fileHash;
  document.title = `${scene.name} \xb7 vfxrender`;
  document.body.style.setProperty("--aspect", scene.size[0] / scene.size[1]);
  $("name").textContent = scene.name;
  $("facts").textContent = `${scene.size.join("\xd7")} \xb7 ${Number(scene.fps.toFixed(3))} fps`;
  $("variants").hidden = !scene.variants.length;
  $("variant").replaceChildren(...scene.variants.map((name) => new Option(name, name, false, name === scene.variant)));
  $("warnings").hidden = !scene.warnings.length;
  $("warnings").replaceChildren(...scene.warnings.map((line) => element("li", {}, line)));
  shotsShown = null;
  transport.show(scene, before);
  enableButtons();
}

/** Gives the paths of the shots that the playhead is not in. During a transition it counts as in the later one. */
function otherShots() {
  const shots = scene.markers.filter((marker) => marker.kind === "shot");
  const current = shots.findLast((shot) => shot.start <= viewer.frame) ?? shots[0];
  return shots.map((shot) => shot.prefix).filter((prefix) => !current.prefix.startsWith(prefix));
}

function sectionsShown() {
  const others = otherShots();
  return scene.sections.filter((section) => !others.some((prefix) => section.path.startsWith(prefix)));
}

function showControlsOfShot() {
  const shots = otherShots().join();
  if (shots !== shotsShown) panel.show(sectionsShown());
  shotsShown = shots;
}

function cameraAt(x, y) {
  const holds = ([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom;
  return scene && sectionsShown().find((section) => section.area && holds(section.area))?.path;
}

function showProblems(lines) {
  if (!lines.length && $("problems").hidden) return;
  const paragraphs = lines.map((line) => {
    const [, place = "", message] = line.match(/^(.*?:\d+(?::\d+)?: )?(.*)$/s);
    return element("p", {}, element("b", {}, place), message);
  });
  $("problems").replaceChildren(...paragraphs);
  $("problems").hidden = !lines.length;
  $("sharpness").textContent = "";
}

function enableButtons() {
  const hasEdits = edits.values.size > 0;
  const enabled = { undo: edits.canUndo, redo: edits.canRedo, reset: hasEdits, copy: hasEdits, save: hasEdits && scene?.fileHash };
  for (const [id, isEnabled] of Object.entries(enabled)) $(id).disabled = !isEnabled;
}

async function save() {
  try {
    await askJson("save", { ...subject(), fileHash: edits.fileHash ?? "" });
    edits.forget();
    notify(`Saved ${scene.name}.`);
  } finally {
    edits.fileHash = (await askJson("describe", subject())).fileHash;
  }
}

async function copy() {
  const { flags } = await askJson("describe", subject());
  const isCopied = await navigator.clipboard.writeText(flags).then(() => true, () => false);
  notify(isCopied ? `Copied: ${flags}` : flags, { stays: true });
}

async function followRendering(request) {
  let now = await request;
  if (now?.status !== "running") return;
  notify("");
  for (; now.status === "running"; now = await askJson("progress")) {
    const isDrawing = now.done < now.total;
    $("rendering").hidden = false;
    $("render").disabled = true;
    $("rendered").textContent = isDrawing ? `Frame ${now.done} of ${now.total}` : now.total ? "Encoding" : "Starting";
    if (isDrawing) $("progress").value = now.done / now.total;
    else $("progress").removeAttribute("value");
    await new Promise((wake) => setTimeout(wake, 150));
  }
  $("rendering").hidden = true;
  $("render").disabled = false;
  const text = now.status === "cancelled" ? "Cancelled. The old outputs are as they were." : now.lines.join("\n");
  notify(text, { bad: now.status === "failed", stays: true });
}

const ACTIONS = {
  undo: () => edits.undo(),
  redo: () => edits.redo(),
  reset: () => edits.reset(),
  copy,
  save,
  render: () => followRendering(askJson("render", subject())),
  cancel: () => askJson("cancel", {}),
  dismiss: () => notify(""),
};
for (const [id, action] of Object.entries(ACTIONS)) {
  $(id).onclick = () => Promise.resolve(action()).catch((error) => notify(error.message, { bad: true }));
}
$("variant").onchange = () => {
  variant = $("variant").value;
  viewer.invalidate();
};

const SHORTCUTS = { z: "undo", Z: "redo", y: "redo", s: "save" };
const KEYS = { " ": "play", k: "play", ",": "back", ".": "forward", Home: "first", End: "last", l: "loop", m: "sound" };
addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  const isCommand = event.ctrlKey || event.metaKey;
  const hasOwnKeys = target.matches(key === " " ? "button, summary, select, [type=checkbox], [type=color]" : "aside input, select");
  const button = isCommand ? SHORTCUTS[shiftKey ? key.toUpperCase() : key] : !hasOwnKeys && KEYS[key];
  const direction = !isCommand && !hasOwnKeys && { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (event.altKey || !(button || direction)) return;
  event.preventDefault();
  if (button) $(button).click();
  else transport.step(direction * (shiftKey ? 10 : 1));
});

listenForOrbit(panel, edits, cameraAt);
viewer.run();
followRendering(askJson("progress"));
try {
  for (;;) {
    const known = revision;
    ({ revision } = await askJson(`changes?since=${known}`));
    if (revision !== known) viewer.invalidate();
  }
} catch {
  showProblems([GONE]);
}
