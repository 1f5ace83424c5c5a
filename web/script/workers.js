// Calls to the core, each in a worker. A busy worker hears nothing, so work is cancelled by ending its worker.

import { unpack } from "./packed.js";

/** A cancelled call gets this long to finish, since its worker has caches that the next call could use. */
const GRACE_MS = 400;
const MOST_IDLE = 3;
/** A worker never gives memory back, so one that has grown past this is not kept. */
const MOST_IDLE_BYTES = 256 << 20;

const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

const compiled = WebAssembly.compileStreaming(new Response(unpack("core").body, { headers: { "Content-Type": "application/wasm" } }));

/** Workers for one kind of work. The one that finished last is used first, as its caches are the warmest. */
export class Workers {
  #idle = [new Worker(address)];

  /**
   * Rejects with the signal's reason, or with an error whose message is for the designer.
   * @template {keyof Calls} K
   * @param {K} name
   * @param {Calls[K]["asked"]} asked
   * @param {AbortSignal} [signal]
   * @param {(update: string) => void} [onUpdate]
   * @returns {Promise<Calls[K]["answer"]>}
   */
  async call(name, asked, signal, onUpdate) {
    const core = await compiled;
    signal?.throwIfAborted();
    const worker = this.#idle.pop() ?? new Worker(address);
    return new Promise((resolve, reject) => {
      let grace = 0;
      const cancel = () => {
        reject(signal?.reason);
        grace = setTimeout(() => worker.terminate(), GRACE_MS);
      };
      const finish = (/** @type {boolean} */ isWorthKeeping) => {
        clearTimeout(grace);
        signal?.removeEventListener("abort", cancel);
        if (isWorthKeeping) this.#idle.push(worker);
        else worker.terminate();
        if (this.#idle.length > MOST_IDLE) this.#idle.shift()?.terminate();
      };
      const fail = (/** @type {string} */ cause) => {
        finish(false);
        reject(new Error(`${cause} Your text is as you left it.`));
      };
      signal?.addEventListener("abort", cancel);
      worker.onerror = () => fail("The browser stopped the work.");
      worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
        if ("failure" in data) return fail(data.failure);
        if ("update" in data) return signal?.aborted || onUpdate?.(data.update);
        finish(data.memory <= MOST_IDLE_BYTES);
        resolve(/** @type {Calls[K]["answer"]} */ (data.answer));
      };
      worker.postMessage({ core, name, asked });
    });
  }
}

/** For the first screen and the editor, which must not wait for the workbench or take its caches. */
export const quickWorkers = new Workers();

/** Of a series of calls, only the newest is wanted. */
export class Newest {
  #abort = new AbortController();

  /** Cancels the last call, and gives the signal for the next. */
  signal() {
    this.#abort.abort();
    this.#abort = new AbortController();
    return this.#abort.signal;
  }
}
