// The menu for copying and downloading.

import { element, fill } from "./panes.js";
import { Task } from "./task.js";

/**
 * @param {HTMLElement} root
 * @param {import("./task.js").Ask} ask
 * @param {AbortSignal} signal Ends the listening.
 */
export function exportMenu(root, ask, signal) {
  const [menu, pane] = [element(root, "export-menu"), element(root, "export")];
  const [texts, download] = [new Task(ask, signal), new Task(ask, signal)];

  /** @param {string} text */
  function say(text) {
    element(root, "export-status").textContent = text;
  }

  /** Nothing of an earlier state may be copied in the meantime. */
  async function refresh() {
    if (!menu.matches(":popover-open")) return;
    pane.inert = true;
    const failure = await texts.run("export", ({ panes }) => {
      if (panes.export === undefined) return;
      fill(pane, panes.export);
      pane.inert = false;
    });
    if (failure !== null) say(failure);
  }

  /**
   * @param {HTMLElement} source
   * @param {string} noun
   */
  async function copy(source, noun) {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      say(`Copied the ${noun}.`);
    } catch {
      getSelection()?.selectAllChildren(source);
      say("The browser would not copy it. It is selected, for you to copy by hand.");
    }
  }

  /** @param {NonNullable<import("./workbench.js").Update["file"]>} file */
  function save({ name, media_type: type, text }) {
    const href = URL.createObjectURL(new Blob([text], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(`Downloaded ${name}.`);
  }

  /** @param {string} kind */
  async function playAndSave(kind) {
    say("Playing every cell…");
    const failure = await download.run(kind, ({ progress, file }) => {
      if (progress !== undefined) say(`Playing every cell… ${Math.round(100 * progress)}%`);
      if (file) save(file);
    });
    if (failure !== null) say(failure);
  }

  /** @param {MouseEvent} event */
  function press({ target }) {
    const data = (target instanceof Element ? target.closest("button") : null)?.dataset ?? {};
    const name = data.name ?? "";
    if (data.copy) void copy(element(root, data.copy), data.noun ?? "");
    else if (data.save) save({ name, media_type: "application/toml", text: element(root, data.save).textContent ?? "" });
    else if (data.download) void playAndSave(data.download);
  }

  menu.addEventListener("click", press, { signal });
  menu.addEventListener("beforetoggle", () => (pane.inert = true), { signal });
  menu.addEventListener("toggle", () => {
    if (!download.isRunning) say("");
    void refresh();
  }, { signal });
  return { refresh };
}
