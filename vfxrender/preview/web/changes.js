// The list of unsaved changes. It says where each will be written, and what is wrong with any that no longer fits.

import { $, element, iconButton } from "./dom.js";

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function destination(edit, edits, name) {
  if (!edit.variant) return element("small", {}, `in ${name}`);
  const [shared, own] = ["in the shared scene", `in the variant ${edit.variant}`];
  if (edit.isShared && edit.destination) return element("small", {}, `${own}, which sets it`);
  const list = element("select", { ariaLabel: `Where ${edit.label} is written` }, new Option(shared, "shared"), new Option(own, "variant"));
  list.value = edit.isShared ? "shared" : "variant";
  list.onchange = () => edits.amend(edit.id, { isShared: list.value === "shared", destination: null });
  return list;
}

function item(edit, edits, name) {
  const value = edit.action === "set" ? [" ", element("code", {}, Array.isArray(edit.shown) ? edit.shown.join(", ") : edit.shown)] : [];
  const what = element("span", {}, element("b", {}, edit.owner), ` ${edit.label}`, ...value);
  const drop = iconButton("close", `Drop the change of ${edit.owner} ${edit.label}`, () => edits.drop([edit]));
  const row = element("li", { className: edit.trouble ? "troubled" : edit.state ?? "" }, what, drop);
  if (!edit.trouble) row.append(edit.state === "covered" ? element("small", {}, "undone by a later change") : destination(edit, edits, name));
  else row.append(element("p", { role: "alert" }, sentence(edit.trouble)));
  if (edit.trouble && edit.state === "conflict") {
    const mine = element("button", { onclick: () => edits.amend(edit.id, { was: edit.theirs }) }, "Keep mine");
    row.append(element("div", {}, mine, element("button", { onclick: drop.onclick }, "Use the file's")));
  }
  return row;
}

/** `name` is that of the scene's file. Those that need a decision come first. */
export function showChanges(edits, name) {
  const { unsaved } = edits;
  const troubled = unsaved.filter((edit) => edit.trouble);
  const count = `${unsaved.length} unsaved change${unsaved.length === 1 ? "" : "s"}`;
  const shown = JSON.stringify([name, unsaved]);
  if ($("changes").shown === shown) return;
  $("changes").shown = shown;
  $("changes").hidden = !unsaved.length;
  $("change-count").textContent = troubled.length ? `${count}, ${troubled.length} left out` : count;
  $("change-list").replaceChildren(...[...troubled, ...unsaved.filter((edit) => !edit.trouble).reverse()].map((edit) => item(edit, edits, name)));
}
