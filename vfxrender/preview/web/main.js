// Joins the page's parts.

import { showChanges } from "./changes.js";
import { $, notify } from "./dom.js";
import { Edits } from "./edits.js";
import { Findings } from "./findings.js";
import { showHeader, showProblems } from "./header.js";
import { nameSections, Panel } from "./panel.js";
import { followRendering } from "./rendering.js";
import { Saving } from "./saving.js";
import { askJson, GONE } from "./server.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Sound } from "./sound.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";
import { Viewer } from "./viewer.js";

const CHOSEN = `vfxrender:chosen:${location.pathname}`;
const DRAG_REFRESH = 250; // milliseconds

let { revision, ...chosen } = await askJson("changes");
Object.assign(chosen, JSON.parse(sessionStorage.getItem(CHOSEN)));
let scene = null;
let shotsShown = null;
let refreshing = null;

const subject = () => ({ variant: chosen.variant, row: chosen.row, ...edits.toJSON() });
const edits = new Edits(() => {
  invalidate();
  // Laying out the panel at each move of the pointer would hold up the picture.
  if (viewer.isDragging) refreshing ??= setTimeout(refresh, DRAG_REFRESH);
  else refresh();
});
const panel = new Panel(edits, (path) => stage.selection.select(isLayer(path) ? path : null, { reveals: false }));
const viewer = new Viewer({
  subject,
  onScene: showScene,
  onBoxes: (boxes) => stage.show(boxes),
  onReady: () => transport.shadeReadyFrames(),
  onProblems: showProblems,
});
const stage = new Stage({ edits, viewer, sections: sectionsShown, onSelect: showSelected, onStep: (list) => panel.expectEntry(list) });
const timeline = new Timeline(edits, goToMarker);
const sound = new Sound();
const transport = new Transport({ viewer, timeline, sound, onSeek: followPlayhead });
const saving = new Saving({ edits, viewer, subject });
const findings = new Findings({
  subject,
  onFound: (found) => timeline.showFindings(found),
  onPick: ({ time, end }) => transport.step(Math.floor((scene.fps * (time + end)) / 2) - viewer.frame),
});

const isLayer = (path) => scene.markers.some((marker) => marker.kind === "layer" && marker.path === path);

function invalidate() {
  viewer.invalidate();
  findings.invalidate();
}

function refresh() {
  refreshing = null;
  panel.refresh();
  showEdits();
}

function choose(choice) {
  sessionStorage.setItem(CHOSEN, JSON.stringify(Object.assign(chosen, choice)));
}

function showScene(described) {
  const before = scene;
  scene = described;
  nameSections(scene.sections);
  edits.adopt(scene);
  showHeader(scene);
  showScope();
  showEdits();
  timeline.show(scene);
  sound.prepare(scene, subject(), revision);
  shotsShown = null;
  transport.show(scene, before);
  findings.checkSoon();
}

/** Changes go into the shared scene while the first variant shows, and into any other variant alone. */
function showScope() {
  $("only").checked = chosen.only?.[scene.variant] ?? scene.variants.indexOf(scene.variant) > 0;
  edits.isShared = !$("only").checked;
}

function showEdits() {
  const hasEdits = edits.unsaved.length > 0;
  const enabled = { undo: edits.canUndo, redo: edits.canRedo, reset: hasEdits && !edits.isSaving, copy: hasEdits, save: saving.isPossible };
  for (const [id, isEnabled] of Object.entries(enabled)) $(id).disabled = !isEnabled;
  showChanges(edits, scene?.isSceneFile === false ? "the new scene" : (scene?.name ?? "the scene"));
}

/** Gives the paths of the shots that the playhead is not in. During a transition it counts as in the later one. */
function otherShots() {
  const shots = scene.markers.filter((marker) => marker.kind === "shot");
  const current = shots.findLast((shot) => shot.start <= viewer.frame) ?? shots[0];
  return shots.map((shot) => `${shot.path}.`).filter((prefix) => !`${current.path}.`.startsWith(prefix));
}

function sectionsShown() {
  const others = scene ? otherShots() : [];
  return scene?.sections.filter((section) => !others.some((prefix) => section.path.startsWith(prefix))) ?? [];
}

function followPlayhead() {
  const shots = otherShots().join();
  if (shots !== shotsShown) {
    panel.show(sectionsShown());
    panel.markSelected(stage.selection.path);
  }
  shotsShown = shots;
  if (viewer.isPlaying) stage.selection.show([]);
}

function showSelected(path, reveals) {
  timeline.markSelected(path);
  panel.markSelected(path);
  if (path && reveals) panel.reveal(path);
}

/** Goes to a step, or to a layer unless that shows already or has only been dragged. */
function goToMarker({ kind, path, start, end }, wasDragged) {
  const shows = start <= viewer.frame && viewer.frame < end;
  if (!shows && !wasDragged) transport.step(Math.floor((start + end) / 2) - viewer.frame);
  if (kind === "layer") stage.selection.select(path);
  else panel.reveal(path);
}

async function copy() {
  const { flags } = await askJson("describe", subject());
  const isCopied = await navigator.clipboard.writeText(flags).then(() => true, () => false);
  notify(isCopied ? `Copied: ${flags}` : flags, { stays: true });
}

const ACTIONS = {
  undo: () => edits.undo(),
  redo: () => edits.redo(),
  reset: () => edits.drop(edits.unsaved),
  copy,
  save: () => saving.save(),
  render: () => followRendering(askJson("render", subject())),
  cancel: () => askJson("cancel", {}),
  dismiss: () => notify(""),
};
for (const [id, action] of Object.entries(ACTIONS)) {
  $(id).onclick = () => {
    if (id === "undo" || id === "redo") panel.forgetTyping();
    Promise.resolve(action()).catch((error) => notify(error.message, { bad: true }));
  };
}
for (const noun of ["variant", "row"]) {
  $(noun).onchange = () => {
    choose({ [noun]: $(noun).value });
    invalidate();
  };
}
$("only").onchange = () => {
  choose({ only: { ...chosen.only, [scene.variant]: $("only").checked } });
  showScope();
};

$("found").open = !matchMedia("(max-width: 52rem)").matches;
listenForShortcuts((frames) => transport.step(frames));
showEdits();
viewer.run();
followRendering(askJson("progress"));
try {
  for (;;) {
    const known = revision;
    ({ revision } = await askJson(`changes?since=${known}`));
    if (revision !== known) invalidate();
  }
} catch {
  showProblems([GONE]);
}
