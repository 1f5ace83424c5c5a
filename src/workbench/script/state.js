// The one state, with what came before and after it. It lives in the page's address, as a query string.

/** Browsers ignore or refuse a page that changes its address much more often. */
const BETWEEN_WRITES_MS = 350;
/** Keys of a request that are no part of the state, and that a link must not be able to give. */
const REQUEST_KEYS = ["try", "good", "first", "width", "cell_width"];

export class State {
  #address;
  #now;
  /** @type {string[]} The latest last. */
  #past = [];
  /** @type {string[]} The nearest last. */
  #future = [];
  /** @type {number | null} The gesture that led to the present state. */
  #gesture = null;
  #lastWritten = -Infinity;
  /** @type {number | null} Set while the address is behind the state. */
  #timer = null;

  /** @param {import("./workbench.js").Host["address"]} address */
  constructor(address) {
    this.#address = address;
    this.#now = this.#read();
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  query() {
    return new URLSearchParams(this.#now);
  }

  /** @param {number | null} gesture */
  isFrom(gesture) {
    return gesture !== null && gesture === this.#gesture;
  }

  /**
   * All that one gesture accepts, such as a drag, is one step for undo and for Back.
   * @param {string[][]} parts
   * @param {number | null} gesture
   */
  accept(parts, gesture) {
    const next = String(new URLSearchParams(parts));
    if (next === this.#now) return;
    this.#future = [];
    if (this.isFrom(gesture)) return this.#amend(next);
    this.#past.push(this.#now);
    this.#step(next);
    this.#gesture = gesture;
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /** Takes the state from the address, after Back or Forward. It tells whether that is another one. */
  follow() {
    this.stopWriting();
    const next = this.#read();
    if (next === this.#now) return false;
    if (next === this.#past.at(-1)) {
      this.#past.pop();
      this.#future.push(this.#now);
    } else {
      if (next !== this.#future.pop()) this.#future = [];
      this.#past.push(this.#now);
    }
    this.#now = next;
    this.#gesture = null;
    return true;
  }

  stopWriting() {
    if (this.#timer !== null) clearTimeout(this.#timer);
    this.#timer = null;
  }

  #read() {
    const parts = new URLSearchParams(this.#address.read());
    for (const key of REQUEST_KEYS) parts.delete(key);
    return String(parts);
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #move(from, to) {
    const next = from.pop();
    if (next === undefined) return;
    to.push(this.#now);
    this.#step(next);
    this.#gesture = null;
  }

  /** @param {string} next */
  #step(next) {
    if (this.#timer !== null) this.#write(false);
    this.#now = next;
    this.#write(true);
  }

  /** @param {string} next */
  #amend(next) {
    this.#now = next;
    // A gesture that comes back to its start is no step.
    if (next === this.#past.at(-1)) {
      this.#past.pop();
      this.#gesture = null;
    }
    this.#timer ??= setTimeout(() => this.#write(false), this.#lastWritten + BETWEEN_WRITES_MS - performance.now());
  }

  /** @param {boolean} isStep */
  #write(isStep) {
    this.stopWriting();
    this.#lastWritten = performance.now();
    this.#address.write(this.#now, isStep);
  }
}
