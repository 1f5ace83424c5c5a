// One request at a time of some kind, beside the updates.

/**
 * @typedef {import("./workbench.js").Update} Update
 * @typedef {(kind: string, signal: AbortSignal) => AsyncIterable<Update>} Ask It asks about the present state.
 */

export class Task {
  /** @type {AbortController | null} */
  #abort = null;
  #ask;

  /**
   * @param {Ask} ask
   * @param {AbortSignal} signal Stops it for good.
   */
  constructor(ask, signal) {
    this.#ask = ask;
    signal.addEventListener("abort", () => this.stop());
  }

  get isRunning() {
    return this.#abort !== null;
  }

  stop() {
    this.#abort?.abort();
    this.#abort = null;
  }

  /**
   * Takes the place of any earlier request. It gives why it failed, or null if it ended or was stopped.
   * @param {string} kind
   * @param {(update: Update) => void} take
   */
  async run(kind, take) {
    this.stop();
    const abort = (this.#abort = new AbortController());
    try {
      for await (const update of this.#ask(kind, abort.signal)) {
        if (abort.signal.aborted) break;
        if (update.stage === "failed") return update.message ?? "";
        take(update);
      }
      return null;
    } catch (error) {
      if (abort.signal.aborted) return null;
      return error instanceof Error ? error.message : String(error);
    } finally {
      if (this.#abort === abort) this.#abort = null;
    }
  }
}
