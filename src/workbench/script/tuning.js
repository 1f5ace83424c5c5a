// Starts and stops `tune`. What it has found stays on show while its candidates are tried.

import { element, fill } from "./panes.js";
import { Task } from "./task.js";

/**
 * @param {HTMLElement} root
 * @param {import("./task.js").Ask} ask
 * @param {AbortSignal} signal Ends the listening.
 */
export function tuning(root, ask, signal) {
  const [button, status, result] = ["button", "status", "result"].map((part) => element(root, `tune-${part}`));
  const bar = /** @type {HTMLProgressElement} */ (element(root, "tune-progress"));
  const search = new Task(ask, signal);

  /** @param {boolean} isRunning */
  function show(isRunning) {
    button.textContent = isRunning ? "Stop" : "Start";
    bar.hidden = !isRunning;
    bar.removeAttribute("value");
    fill(element(root, "tune-doing"), "");
  }

  async function start() {
    show(true);
    fill(result, "");
    status.textContent = "";
    const failure = await search.run("tune", ({ progress, panes }) => {
      if (progress !== undefined) bar.value = progress;
      for (const [id, html] of Object.entries(panes)) fill(element(root, id), html);
    });
    if (failure !== null) status.textContent = failure;
    if (!search.isRunning) show(false);
  }

  function stop() {
    search.stop();
    show(false);
    status.textContent = result.hasChildNodes() ? "Stopped. Better values may exist." : "Stopped.";
  }

  button.addEventListener("click", () => (search.isRunning ? stop() : void start()), { signal });
  return {
    noteNewFiles() {
      if (search.isRunning || result.hasChildNodes()) status.textContent = "The files have changed since this started.";
    },
  };
}
