// What `check --picture` finds. It is asked for once the scene has been left alone for a moment.

import { $, element } from "./dom.js";
import { askJson } from "./server.js";

const REST = 1500; // milliseconds

export class Findings {
  #turn = 0;
  #waiting;
  #asking;

  /** `onFound` gets them all, and `onPick` one that is clicked. */
  constructor({ subject, onFound, onPick }) {
    Object.assign(this, { subject, onFound, onPick });
  }

  /** The old findings stay, dimmed, until the new have come. */
  invalidate() {
    this.#turn++;
    this.#asking?.abort();
    clearTimeout(this.#waiting);
    document.body.classList.add("unchecked");
  }

  checkSoon() {
    this.invalidate();
    this.#waiting = setTimeout(() => this.#check(this.#turn), REST);
  }

  async #check(turn) {
    this.#asking = new AbortController();
    // A fault that keeps the scene from being checked is shown over the picture already.
    const found = await askJson("findings", this.subject(), this.#asking.signal).catch(() => []);
    if (turn !== this.#turn) return;
    const item = (finding) => element("li", {}, element("button", { onclick: () => this.onPick(finding) }, element("b", {}, finding.kind), ` ${finding.message}`));
    document.body.classList.remove("unchecked");
    $("findings").replaceChildren(...found.map(item));
    $("finding-count").textContent = `${found.length} finding${found.length === 1 ? "" : "s"}`;
    $("found").hidden = !found.length;
    this.onFound(found);
  }
}
