// The progress of Render.

import { $, notify } from "./dom.js";
import { askJson } from "./server.js";

/** `request` is a promise of the server's first word on it. */
export async function followRendering(request) {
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
