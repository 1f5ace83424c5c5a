// Answers a request of the workbench, on several workers where it is long. See src/web/parts.rs.

import { Workers } from "./workers.js";

const MOST_WORKERS = 8;
const MOST_SILENT_MS = 120_000;
const STUCK =
  "This was stopped after two minutes with no progress. Look for a loop that never ends, or lower `max_passes` or `trials`. Your text is as you left it.";

/** @type {Workers | undefined} */
let workers;

/**
 * @param {Omit<Calls["workbench"]["asked"], "plan">} request
 * @param {AbortSignal} signal
 * @param {(update: string) => void} onUpdate
 */
async function answer(request, signal, onUpdate) {
  /** @type {Plan} */
  const plan = { workers: Math.min(navigator.hardwareConcurrency, MOST_WORKERS), known: [], part: null };
  const attempt = (/** @type {Plan["part"]} */ part) =>
    (workers ??= new Workers()).call("workbench", { ...request, plan: { ...plan, part } }, signal, onUpdate);
  for (let ending = await attempt(null); ending.is === "long"; ending = await attempt(null)) {
    const batch = ending.of;
    const parts = await Promise.allSettled(Array.from({ length: plan.workers }, (_, number) => attempt([batch, number])));
    const played = parts.flatMap((part) => (part.status === "fulfilled" && part.value.is === "part" ? part.value.of : []));
    plan.known.push([batch, played]);
  }
}

/**
 * The updates of a request, each as its JSON.
 * @param {Omit<Calls["workbench"]["asked"], "plan">} request
 * @param {AbortSignal} signal
 */
export async function* updatesOf(request, signal) {
  const stuck = new AbortController();
  let watchdog = 0;
  const waitAfresh = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => stuck.abort(new Error(STUCK)), MOST_SILENT_MS);
  };
  /** @type {ReadableStream<string>} */
  const updates = new ReadableStream({
    start(stream) {
      waitAfresh();
      const pass = (/** @type {string} */ update) => {
        waitAfresh();
        stream.enqueue(update);
      };
      answer(request, AbortSignal.any([signal, stuck.signal]), pass)
        .then(() => stream.close(), (error) => stream.error(error))
        .finally(() => clearTimeout(watchdog));
    },
  });
  const reader = updates.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}
