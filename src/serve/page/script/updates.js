// Asks the server for the updates of the present state, and watches for saved files.

/**
 * @typedef {object} Update
 * @property {"begun" | "rough" | "judging" | "done" | "failed"} stage
 * @property {string | null} stamp
 * @property {Record<string, string>} panes
 */

/** A slider in motion would cancel every answer before it came, so each gets this long to show something. */
const LEAST_REQUEST_MS = 150;
/** A rough answer waits until this long after the request, so that a quick final one comes with no flicker. */
const ROUGH_DELAY_MS = 70;
const BETWEEN_POLLS_MS = 200;

export class Updater {
  /** @type {{ abort: AbortController, started: number, hasOdds: boolean } | null} */
  #request = null;
  /** Whether the state has changed since the request was made. */
  #isBehind = false;
  #timer = 0;
  /** @type {string | null} */
  #stamp = null;
  #isLost = false;

  /**
   * @param {object} page
   * @param {() => URLSearchParams} page.query
   * @param {() => void} page.outdate Marks all results as stale.
   * @param {(update: Update, isCurrent: boolean) => void} page.draw
   * @param {(trouble: string | null) => void} page.showTrouble
   */
  constructor(page) {
    this.page = page;
  }

  refresh() {
    this.page.outdate();
    this.#isBehind = true;
    clearTimeout(this.#timer);
    const wait = this.#request?.hasOdds === false ? this.#request.started + LEAST_REQUEST_MS - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.#ask(), wait);
    else void this.#ask();
  }

  /** Polls, where a stream would hold one of the browser's six connections for each tab. */
  async watch() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, this.#isLost ? 1000 : BETWEEN_POLLS_MS));
      try {
        const stamp = await (await fetch("stamp")).text();
        if (this.#isLost || (this.#stamp !== null && stamp !== this.#stamp)) {
          this.#stamp = stamp;
          this.#isLost = false;
          this.refresh();
        }
      } catch {
        this.#lose();
      }
    }
  }

  #lose() {
    this.#isLost = true;
    this.page.outdate();
    this.page.showTrouble("The workbench has stopped. This page goes on when oddsmith serve is started again.");
  }

  async #ask() {
    clearTimeout(this.#timer);
    this.#request?.abort.abort();
    const request = { abort: new AbortController(), started: performance.now(), hasOdds: false };
    this.#request = request;
    this.#isBehind = false;
    /** @type {Update} What has come and is not yet drawn. */
    const held = { stage: "begun", stamp: null, panes: {} };
    let holding = 0;
    const draw = () => {
      if (this.#request !== request) return;
      this.page.draw(held, !this.#isBehind);
      held.panes = {};
      request.hasOdds = held.stage !== "begun";
      if (request.hasOdds && this.#isBehind) void this.#ask();
    };
    try {
      const response = await fetch(`updates?${this.page.query()}`, { signal: request.abort.signal });
      this.page.showTrouble(response.ok ? null : await response.text());
      if (!response.ok || !response.body) return;
      for await (const update of updates(response.body)) {
        this.#stamp = update.stamp ?? this.#stamp;
        held.stage = update.stage;
        Object.assign(held.panes, update.panes);
        clearTimeout(holding);
        const wait = request.started + ROUGH_DELAY_MS - performance.now();
        if (wait > 0 && (update.stage === "begun" || update.stage === "rough")) holding = setTimeout(draw, wait);
        else draw();
      }
    } catch (error) {
      if (request.abort.signal.aborted) return;
      this.#lose();
      console.warn(error);
    }
  }
}

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 * @returns {AsyncGenerator<Update>}
 */
async function* updates(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
