// Asks the host for the updates of the present state. Proposals are put to it one at a time, and only its
// answer changes the state.

/**
 * @typedef {import("./workbench.js").Update} Update
 * @typedef {{ parts: Record<string, string | null>, gesture: number | null }} Proposal
 * @typedef {object} Request
 * @property {AbortController} abort
 * @property {number} started
 * @property {boolean} hasOdds
 * @property {Proposal | undefined} proposal Until it is accepted or refused.
 */

/** A slider in motion would cancel every answer before it came, so each gets this long to show something. */
const LEAST_REQUEST_MS = 150;
/** A rough answer waits until this long after the request, so that a quick final one comes with no flicker. */
const ROUGH_DELAY_MS = 70;

export class Updater {
  /** @type {Request | null} */
  #request = null;
  /** @type {Proposal[]} Those that are not yet accepted or refused, the oldest first. */
  #waiting = [];
  /** Whether anything has changed since the request was made. */
  #isBehind = false;
  #timer = 0;
  /** @type {string | null} The last version of the files that was played to the end. */
  #good = null;
  #host;
  #state;
  #view;

  /**
   * @param {import("./workbench.js").Host} host
   * @param {import("./state.js").State} state
   * @param {import("./view.js").View} view
   */
  constructor(host, state, view) {
    this.#host = host;
    this.#state = state;
    this.#view = view;
  }

  /**
   * @param {Proposal["parts"]} parts
   * @param {Proposal["gesture"]} gesture
   */
  propose(parts, gesture) {
    const keys = (/** @type {Proposal["parts"]} */ own) => Object.keys(own).join();
    const last = this.#waiting.at(-1);
    if (last && keys(last.parts) === keys(parts) && keys(parts).startsWith("value.")) this.#waiting.pop();
    this.#waiting.push({ parts, gesture });
    this.#view.showRefusal("");
    if (this.#request?.proposal === this.#waiting[0]) this.#fallBehind();
    else this.refresh();
  }

  /** A proposal that is still waiting is the latest step. */
  undo() {
    const last = this.#waiting.pop();
    if (!last || this.#state.isFrom(last.gesture)) this.#state.undo();
    this.#askAnew();
  }

  redo() {
    if (this.#waiting.length > 0) return;
    this.#state.redo();
    this.#askAnew();
  }

  followAddress() {
    if (!this.#state.follow()) return;
    this.#waiting = [];
    this.#askAnew();
  }

  refresh() {
    this.#fallBehind();
    clearTimeout(this.#timer);
    const wait = this.#request?.hasOdds === false ? this.#request.started + LEAST_REQUEST_MS - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.#ask(), wait);
    else void this.#ask();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#request?.abort.abort();
    this.#request = null;
  }

  #fallBehind() {
    this.#isBehind = true;
    this.#view.outdate();
    this.#showHistory();
  }

  /** At once, since the answer in hand is of a state that is gone. */
  #askAnew() {
    this.#view.showRefusal("");
    this.#fallBehind();
    void this.#ask();
  }

  #showHistory() {
    const isWaiting = this.#waiting.length > 0;
    this.#view.showHistory(this.#state.canUndo || isWaiting, this.#state.canRedo && !isWaiting);
  }

  async #ask() {
    this.stop();
    const room = this.#view.room();
    if (!room) return;
    /** @type {Request} */
    const request = { abort: new AbortController(), started: performance.now(), hasOdds: false, proposal: this.#waiting[0] };
    this.#request = request;
    this.#isBehind = this.#waiting.length > 1;
    const query = new URLSearchParams([...this.#state.query(), ...Object.entries(room)]);
    if (this.#good !== null) query.set("good", this.#good);
    if (request.proposal) query.set("try", JSON.stringify(request.proposal.parts));
    try {
      await this.#follow(request, this.#host.ask("updates", query, request.abort.signal));
    } catch (error) {
      if (this.#request !== request) return;
      const message = error instanceof Error ? error.message : String(error);
      if (request.proposal) this.#refuse(request, message);
      else this.#view.showTrouble(message);
    }
  }

  /**
   * @param {Request} request
   * @param {AsyncIterable<Update>} updates
   */
  async #follow(request, updates) {
    /** @type {Update} What has come and is not yet drawn. */
    const held = { stage: "begun", panes: {} };
    let holding = 0;
    const draw = () => {
      if (this.#request !== request) return;
      this.#view.draw(held, !this.#isBehind);
      held.panes = {};
      request.hasOdds = held.stage !== "begun";
      if (request.hasOdds && this.#isBehind) void this.#ask();
    };
    for await (const update of updates) {
      if (this.#request !== request) return;
      this.#view.showTrouble(null);
      this.#good = update.good ?? this.#good;
      if (update.state) this.#settle(request, update);
      else if (update.stage === "working") this.#view.showProgress(update.progress ?? 0);
      else if (update.stage === "failed" && request.proposal) return this.#refuse(request, update.message ?? "");
      else {
        held.stage = update.stage;
        Object.assign(held.panes, update.panes);
        clearTimeout(holding);
        const wait = request.started + ROUGH_DELAY_MS - performance.now();
        if (wait > 0 && (update.stage === "begun" || update.stage === "rough")) holding = setTimeout(draw, wait);
        else draw();
      }
    }
  }

  /**
   * @param {Request} request
   * @param {Update} update
   */
  #settle(request, { state = [], panes: { refusal } }) {
    const { proposal } = request;
    if (!proposal) return;
    if (refusal === undefined) this.#state.accept(state, proposal.gesture);
    else if (this.#waiting.includes(proposal)) this.#view.showRefusal(refusal);
    this.#forget(request);
  }

  /**
   * The proposal got no answer, so the page goes on with the state as it was.
   * @param {Request} request
   * @param {string} message
   */
  #refuse(request, message) {
    this.#forget(request);
    this.#view.showUnanswered(message);
    void this.#ask();
  }

  /** @param {Request} request */
  #forget(request) {
    this.#waiting = this.#waiting.filter((proposal) => proposal !== request.proposal);
    request.proposal = undefined;
    this.#showHistory();
  }
}
