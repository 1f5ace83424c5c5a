// The workbench, put into an element of a page by its host.

import { exportMenu } from "./export.js";
import { listen } from "./gestures.js";
import { SHELL } from "./shell.js";
import { State } from "./state.js";
import { tuning } from "./tuning.js";
import { Updater } from "./updates.js";
import { View } from "./view.js";

/**
 * One message of an answer, as `update.rs` describes it.
 * @typedef {object} Update
 * @property {"begun" | "rough" | "judging" | "working" | "done" | "failed"} stage
 * @property {Record<string, string>} panes
 * @property {string} [version]
 * @property {string} [good]
 * @property {string[][]} [state]
 * @property {number} [progress]
 * @property {{ file: string, start: number, end: number, cause: string, remedy: string | null }} [mistake]
 * @property {string} [message]
 * @property {{ name: string, media_type: string, text: string }} [file]
 */

/**
 * @typedef {object} Host
 * @property {(kind: string, query: URLSearchParams, signal: AbortSignal) => AsyncIterable<Update>} ask
 *   Hands a request to `Workbench::answer`. If the work dies, it throws an error whose message is for the designer.
 * @property {{ read(): string, write(query: string, isStep: boolean): void }} address
 *   Where the state lives. A step is a new entry of the browser's history.
 * @property {(title: string) => void} [showTitle]
 */

/**
 * @param {HTMLElement} root It needs a height.
 * @param {Host} host
 */
export function mount(root, host) {
  let session = open(root, host);
  return {
    /** The files have changed. */
    refresh: () => session.refresh(),
    /** The address has changed, as by Back. */
    followAddress: () => session.followAddress(),
    /** Other files are open, so all is forgotten. */
    restart() {
      session.close();
      session = open(root, host);
    },
    unmount: () => session.close(),
  };
}

/**
 * @param {HTMLElement} root
 * @param {Host} host
 */
function open(root, host) {
  root.classList.add("workbench");
  root.innerHTML = SHELL;
  const ending = new AbortController();
  const state = new State(host.address);
  const ask = (/** @type {string} */ kind, /** @type {AbortSignal} */ signal) => host.ask(kind, state.query(), signal);
  const [menu, search] = [exportMenu(root, ask, ending.signal), tuning(root, ask, ending.signal)];
  const view = new View(root, (title) => {
    host.showTitle?.(title);
    void menu.refresh();
  });
  const updater = new Updater(host, state, view);
  listen(root, updater, view, ending.signal);
  // Its first call, which comes once the element has a size, asks for the first updates.
  const sizes = new ResizeObserver(() => view.hasOtherRoom() && updater.refresh());
  for (const ruler of root.querySelectorAll(".ruler")) sizes.observe(ruler);
  view.outdate();
  return {
    refresh() {
      search.noteNewFiles();
      updater.refresh();
    },
    followAddress: () => updater.followAddress(),
    close() {
      ending.abort();
      sizes.disconnect();
      updater.stop();
      state.stopWriting();
      root.replaceChildren();
    },
  };
}
