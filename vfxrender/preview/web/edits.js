// The changes that are not saved yet, with their history. They survive a reload of the page.

const STORED = `vfxrender:${location.pathname}`;

/** Writes a value as `--set` reads it. */
const yaml = (value) => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));

export class Edits {
  #past = [];
  #future = [];
  #gesture = null;

  constructor(onChange) {
    const stored = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
    this.values = new Map(stored.values);
    /** The hash of the scene's file when the first of the changes was made. */
    this.fileHash = stored.fileHash;
    this.onChange = onChange;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  asPairs() {
    return [...this.values].map(([path, value]) => [path, yaml(value)]);
  }

  /** Sets values by their paths; `undefined` drops a change. Calls with one `gesture`, such as a drag, undo as one. */
  set(changes, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.values);
    this.#gesture = gesture;
    this.#future = [];
    const values = new Map(this.values);
    for (const [path, value] of Object.entries(changes)) {
      for (const inner of values.keys()) if (inner.startsWith(`${path}.`)) values.delete(inner);
      if (value === undefined) values.delete(path);
      else values.set(path, value);
    }
    this.#become(values);
  }

  endGesture() {
    this.#gesture = null;
  }

  reset() {
    this.set(Object.fromEntries([...this.values.keys()].map((path) => [path, undefined])));
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** After a save the file has the changes, so there is nothing left to undo. */
  forget() {
    this.#past = [];
    this.#future = [];
    this.#become(new Map());
  }

  #travel(from, to) {
    if (!from.length) return;
    this.endGesture();
    to.push(this.values);
    this.#become(from.pop());
  }

  #become(values) {
    this.values = values;
    sessionStorage.setItem(STORED, JSON.stringify({ values: [...values], fileHash: this.fileHash }));
    this.onChange();
  }
}
