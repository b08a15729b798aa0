// The panel of controls. The server describes them, so this file knows kinds of section but no key of a scene.

import { ControlRow, shapeOf } from "./control.js";
import { $, arrange, element, icon, iconButton } from "./dom.js";

const spaced = (name) => name.replaceAll("_", " ");
const listOf = (section) => section.path.replace(/\.\d+$/, "");

/** Gives each section its `owner`, and each control the names by which the list of changes knows it. */
export function nameSections(sections) {
  const owners = [];
  for (const section of sections) {
    const place = [...section.path.matchAll(/\b(shot|pane)s\.(\d+)\./g)].map(([, noun, index]) => `${noun} ${+index + 1}`);
    owners[section.depth] = section.title;
    section.place = place.join(", ");
    section.owner = [...place, section.depth ? owners[section.depth - 1] : "Picture"].join(" \u203a ");
    const title = [...place, ...owners.slice(Math.max(section.depth - 1, 0), section.depth + 1)].join(" \u203a ");
    for (const control of section.controls) Object.assign(control, { title, label: spaced(control.label) });
  }
}

export class Panel {
  #sections = [];
  #blocks = new Map(); // the elements of each section, by its path, kind and title
  #opened = new Map();
  #expected = null; // the list to which an entry has just been added

  /** `onOpen` is told the path of a section that the user opens. */
  constructor(edits, onOpen) {
    Object.assign(this, { edits, onOpen });
  }

  show(sections) {
    const first = sections.find((section) => section.kind === "effect") ?? sections[0];
    const added = sections.findLast((section) => listOf(section) === this.#expected && section.address.at(-1).added);
    const blocks = new Map();
    this.#sections = sections;
    for (const section of sections) {
      const name = [section.path, section.kind, section.kind === "caption" || section.title].join();
      const block = this.#blocks.get(name) ?? (section.kind === "list" ? this.#adder(section) : this.#details(section, section === first));
      blocks.set(name, Object.assign(block, { section }));
    }
    this.#blocks = blocks;
    arrange($("sections"), [...blocks.values()].map((block) => block.whole));
    for (const block of blocks.values()) block.update?.();
    if (added) this.reveal(added.path);
  }

  refresh() {
    for (const row of this.#rows()) row.refresh();
  }

  forgetTyping() {
    for (const row of this.#rows()) row.forgetTyping();
  }

  /** Opens the section of the next entry that is added to a list. */
  expectEntry(path) {
    this.#expected = path;
  }

  /** Opens one section in place of the others, and brings it into view. */
  reveal(path) {
    this.#expected = null;
    for (const { whole, section, update } of this.#blocks.values()) {
      if (!update) continue;
      whole.open = section.path === path;
      update();
    }
    const block = [...this.#blocks.values()].find(({ section }) => section.path === path);
    if (block) $("inspector").scrollTop += block.whole.getBoundingClientRect().top - $("inspector").getBoundingClientRect().top - 72;
  }

  markSelected(path) {
    for (const { whole, section } of this.#blocks.values()) whole.classList.toggle("selected", section.path === path);
  }

  #rows() {
    return [...this.#blocks.values()].flatMap((block) => [...(block.rows?.values() ?? [])]);
  }

  #adder(section) {
    const options = section.offers.map((name) => new Option(spaced(name), name));
    const list = element("select", { ariaLabel: section.title }, element("option", { value: "", hidden: true }, section.title), ...options);
    const block = { whole: element("div", { className: "adder" }, icon("add"), list) };
    block.whole.dataset.list = section.path;
    block.whole.style.setProperty("--depth", section.depth);
    list.onchange = () => {
      this.expectEntry(section.path);
      this.edits.add(block.section.address, list.value, block.section.owner, `add ${list.value}`);
      list.value = "";
    };
    return block;
  }

  #details(section, isOpenAtFirst) {
    const [title, body] = [element("span"), element("div", { className: "controls" })];
    const summary = element("summary", {}, icon(section.kind), title, element("small", {}, section.place));
    const whole = element("details", { open: this.#opened.get(section.path) ?? isOpenAtFirst }, summary, body);
    const block = { whole, rows: new Map() };
    const buttons = this.#entryButtons(section, block);
    summary.append(...buttons.map(([button]) => button));
    whole.dataset.section = section.path;
    whole.style.setProperty("--depth", section.depth);
    block.update = () => {
      title.textContent = block.section.title;
      for (const [button, isUsable] of buttons) button.disabled = !isUsable();
      this.#opened.set(section.path, whole.open);
      const rows = (whole.open ? block.section.controls : []).map((control) => {
        const row = block.rows.get(shapeOf(control)) ?? new ControlRow(control, this.edits);
        return [shapeOf(control), Object.assign(row, { control })];
      });
      block.rows = new Map(rows);
      arrange(body, rows.map(([, row]) => row.whole));
      rows.forEach(([, row], index) => {
        const { heading } = row.control;
        row.whole.dataset.heading = heading === rows[index - 1]?.[1].control.heading ? "" : heading;
        row.refresh();
      });
    };
    whole.ontoggle = block.update;
    summary.onclick = ({ target }) => whole.open || target.closest("button") || this.onOpen(section.path);
    return block;
  }

  /** Gives the buttons that move and remove an entry of a list, each with a test of whether it can be used. */
  #entryButtons(section, block) {
    if (section.kind !== "effect" && section.kind !== "step") return [];
    const neighbour = (step) => this.#sections.find(({ path }) => path === `${listOf(section)}.${section.words.at(-1) + step}`);
    const remove = [iconButton("close", `Remove ${section.title}`, () => this.edits.remove(block.section)), () => true];
    if (section.kind === "step") return [remove];
    return [
      [iconButton("up", `Move ${section.title} up`, () => this.edits.move(block.section, neighbour(-1))), () => neighbour(-1)],
      [iconButton("down", `Move ${section.title} down`, () => this.edits.move(neighbour(1), block.section)), () => neighbour(1)],
      remove,
    ];
  }
}
