// The changes that are not saved yet, with their history. They survive a reload of the page.
// `edits.py` says what an edit holds. The server places each in the files as they are now, and `adopt` takes its word.

const STORED = `vfxrender:${location.pathname}`;

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const isInside = (inner, outer) => inner.length > outer.length && same(inner.slice(0, outer.length), outer);

/** Writes a control's value as `--set` reads it. */
function yaml(control, value) {
  if (control.type === "text") return JSON.stringify(value);
  return Array.isArray(value) ? `[${value.join(", ")}]` : String(value);
}

export class Edits {
  /** Where the next edit is meant to go: into the shared scene, or only into the variant that shows. */
  isShared = true;
  #past = [];
  #future = [];
  #gesture = null;
  #saving = new Set();
  #variant = null; // of the controls that the page shows
  #lists;
  #flippedBack = new Map(); // by path, what switches show until the next description

  constructor(onChange) {
    ({ edits: this.all = [], lists: this.#lists = {} } = JSON.parse(sessionStorage.getItem(STORED)) ?? {});
    this.onChange = onChange;
  }

  get unsaved() {
    return this.all.filter((edit) => !edit.isSaved);
  }

  get isSaving() {
    return this.#saving.size > 0;
  }

  get canUndo() {
    return this.#past.length > 0 && !this.isSaving;
  }

  get canRedo() {
    return this.#future.length > 0 && !this.isSaving;
  }

  /** Gives them as the server takes them, with the sketches of the lists that they name. */
  toJSON() {
    const names = this.all.flatMap((edit) => [...edit.address, ...(edit.before ?? [])]).map((word) => word.list);
    return { edits: this.all, lists: Object.fromEntries(names.filter(Boolean).map((name) => [name, this.#lists[name]])) };
  }

  /** Takes in a description that was made with exactly these edits. */
  adopt(scene) {
    this.#variant = scene.variant;
    this.#flippedBack.clear();
    Object.assign(this.#lists, scene.lists);
    this.#store(this.all.map((edit) => ({ ...edit, ...scene.edits[edit.id] })).filter((edit) => edit.state !== "idle"));
  }

  /** Gives the unsaved edits of a control that show in this variant. */
  of(control) {
    const shows = (edit) => edit.variant === this.#variant || !edit.destination;
    return this.unsaved.filter((edit) => edit.action === "set" && same(edit.address, control.address) && shows(edit));
  }

  valueOf(control) {
    const own = this.all.findLast((edit) => this.#isOwn(edit, control));
    return own && !own.trouble ? own.shown : (this.#flippedBack.get(control.path) ?? control.value);
  }

  /** Takes pairs of a control and its value. Calls with one `gesture`, such as a drag, undo as one. */
  set(pairs, gesture = null) {
    let edits = this.all;
    for (const [control, shown] of pairs) {
      const earlier = edits.find((edit) => this.#isOwn(edit, control) && this.#isOpen(edit));
      if (earlier?.flips && !earlier.trouble) {
        edits = this.#without(edits, [earlier]);
        this.#flippedBack.set(control.path, shown);
        continue;
      }
      const { address, was, seed, title, label } = control;
      const flips = control.type === "switch" && this.valueOf(control) === !shown;
      const edit = this.#new("set", address, { value: yaml(control, shown), shown, was, seed, flips, owner: title, label });
      edits = [...edits.filter((one) => one !== earlier), { ...edit, destination: earlier?.destination ?? edit.destination }];
    }
    this.#record(edits, gesture);
  }

  /** Adds an entry, written as YAML, to the end of a list. */
  add(list, value, owner, label) {
    this.#record([...this.all, this.#new("add", list, { value, owner, label })]);
  }

  /** Removes the entry that a section stands for. One that was only added here goes without a trace. */
  remove({ address, was, title, owner }) {
    const adding = this.all.find((edit) => edit.id === address.at(-1).added && this.#isOpen(edit));
    if (adding) this.drop([adding]);
    else this.#record([...this.all, this.#new("remove", address, { was, owner, label: `remove ${title}` })]);
  }

  move({ address, title, owner }, before) {
    const label = `move ${title} before ${before.title}`;
    this.#record([...this.all, this.#new("move", address, { before: before.address, owner, label })]);
  }

  drop(dropped) {
    this.#record(this.#without(this.all, dropped));
  }

  /** Changes an edit's own fields, such as where it is meant to go. */
  amend(id, fields) {
    this.#record(this.all.map((edit) => (edit.id === id ? { ...edit, ...fields, trouble: "" } : edit)));
  }

  endGesture() {
    this.#gesture = null;
  }

  undo() {
    if (this.canUndo) this.#travel(this.#past, this.#future);
  }

  redo() {
    if (this.canRedo) this.#travel(this.#future, this.#past);
  }

  /** From now until `endSave` these edits stay as they are, and any change becomes a new edit. */
  beginSave() {
    this.#saving = new Set(this.unsaved.map((edit) => edit.id));
    this.onChange();
  }

  /** Those that were saved stay until the next description, since later edits may build on them. */
  endSave(saved) {
    this.#saving = new Set();
    if (saved.length) [this.#past, this.#future] = [[], []];
    this.#become(this.all.map((edit) => (saved.includes(edit.id) ? { ...edit, isSaved: true } : edit)));
  }

  #new(action, address, fields) {
    const [variant, isShared] = [this.#variant, this.isShared];
    return { id: crypto.randomUUID().slice(0, 13), action, address, variant, isShared, destination: isShared ? null : variant, ...fields };
  }

  #isOwn(edit, control) {
    return edit.action === "set" && edit.variant === this.#variant && same(edit.address, control.address);
  }

  #isOpen(edit) {
    return !edit.isSaved && !this.#saving.has(edit.id);
  }

  /** What builds on a dropped edit goes with it: the keys under a switch, or all that concerns an added entry. */
  #without(edits, dropped) {
    const buildsOn = (edit, base) =>
      edit.id === base.id ||
      [...edit.address, ...(edit.before ?? [])].some((word) => word.added === base.id) ||
      (base.action === "set" && edit.variant === base.variant && isInside(edit.address, base.address) && edits.indexOf(edit) > edits.indexOf(base));
    return edits.filter((edit) => !this.#isOpen(edit) || !dropped.some((base) => this.#isOpen(base) && buildsOn(edit, base)));
  }

  #record(edits, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.all);
    this.#gesture = gesture;
    this.#future = [];
    this.#become(edits);
  }

  #travel(from, to) {
    this.endGesture();
    to.push(this.all);
    this.#become(from.pop());
  }

  #become(edits) {
    this.#store(edits);
    this.onChange();
  }

  #store(edits) {
    this.all = edits;
    sessionStorage.setItem(STORED, JSON.stringify(this));
  }
}
