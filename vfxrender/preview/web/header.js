// What the page says about the scene as a whole: its name, variants and rows, its warnings and its mistakes.

import { $, element } from "./dom.js";

function showChoices(noun, names, chosen) {
  $(`${noun}s`).hidden = !names.length;
  if ([...$(noun).options].map((option) => option.value).join("\n") !== names.join("\n")) {
    $(noun).replaceChildren(...names.map((name) => new Option(name, name)));
  }
  $(noun).value = chosen;
}

export function showHeader(scene) {
  document.title = `${scene.name} \xb7 vfxrender`;
  document.body.style.setProperty("--aspect", scene.size[0] / scene.size[1]);
  $("name").textContent = scene.name;
  $("facts").textContent = `${scene.size.join("\xd7")} \xb7 ${Number(scene.fps.toFixed(3))} fps`;
  $("save").textContent = scene.isSceneFile ? "Save" : "Save as scene";
  $("scope").hidden = !scene.variants.length;
  showChoices("variant", scene.variants, scene.variant);
  showChoices("row", scene.rows, scene.row);
  $("warnings").hidden = !scene.warnings.length;
  $("warnings").replaceChildren(...scene.warnings.map((line) => element("li", {}, line)));
}

export function showProblems(lines) {
  if (!lines.length && $("problems").hidden) return;
  const paragraphs = lines.map((line) => {
    const [, place = "", message] = line.match(/^(.*?:\d+(?::\d+)?: )?(.*)$/s);
    return element("p", {}, element("b", {}, place), message);
  });
  $("problems").replaceChildren(...paragraphs);
  $("problems").hidden = !lines.length;
  $("sharpness").textContent = "";
}
