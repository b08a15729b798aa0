// The exact frames that are ready. They are kept as PNG, and only those about to be shown are decoded.

const MOST_BYTES = 400e6;
const DECODED_AHEAD = 6;

export class Frames {
  #blobs = new Map();
  #decoded = new Map();
  #bytes = 0;

  constructor(mostBytes = MOST_BYTES) {
    this.mostBytes = mostBytes;
    this.count = 1;
  }

  has(number) {
    return this.#blobs.has(number);
  }

  numbers() {
    return this.#blobs.keys();
  }

  clear() {
    this.#blobs.clear();
    this.#bytes = 0;
    this.decodeFrom(0);
  }

  /** When the cache is full, the frames that playing on from `playhead` would reach last make room. */
  add(number, blob, playhead) {
    this.#blobs.set(number, blob);
    this.#bytes += blob.size;
    while (this.#bytes > this.mostBytes && this.#blobs.size > 1) {
      const last = this.#farthest(playhead);
      this.#bytes -= this.#blobs.get(last).size;
      this.#blobs.delete(last);
    }
  }

  /** Gives the first missing frame from `lead` frames after the playhead on, or null if none is worth fetching. */
  nextMissing(playhead, lead) {
    const isFull = this.#bytes * (1 + 2 / this.#blobs.size) > this.mostBytes;
    const reach = isFull ? this.#ahead(this.#farthest(playhead), playhead) : lead + this.count;
    for (let step = lead; step < reach; step++) {
      const number = (playhead + step) % this.count;
      if (!this.has(number)) return number;
    }
    return null;
  }

  /** Gives a promise of the frame's bitmap, if the frame is ready, and starts to decode those that follow it. */
  decodeFrom(first) {
    const wanted = Array.from({ length: DECODED_AHEAD }, (_, step) => (first + step) % this.count).filter((n) => this.has(n));
    for (const [number, bitmap] of this.#decoded) {
      if (wanted.includes(number)) continue;
      bitmap.then((made) => made.close());
      this.#decoded.delete(number);
    }
    for (const number of wanted) {
      if (!this.#decoded.has(number)) this.#decoded.set(number, createImageBitmap(this.#blobs.get(number)));
    }
    return this.#decoded.get(first);
  }

  #ahead(number, playhead) {
    return (number - playhead + this.count) % this.count;
  }

  #farthest(playhead) {
    return [...this.numbers()].reduce((one, other) => (this.#ahead(one, playhead) > this.#ahead(other, playhead) ? one : other));
  }
}
