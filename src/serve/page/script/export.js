// Copying and downloading.

import { state } from "./address.js";
import { element } from "./panes.js";

/** @param {string} text */
export function say(text) {
  element("exported").textContent = text;
}

/** @param {string} id The element whose text is copied. */
export async function copy(id) {
  try {
    await navigator.clipboard.writeText(element(id).textContent ?? "");
    say(`Copied the ${id}.`);
  } catch {
    getSelection()?.selectAllChildren(element(id));
    say("The browser would not copy it. It is selected, for you to copy by hand.");
  }
}

/**
 * Fetched, and not linked, so that a refusal is read on the page and not saved as the file.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  say("Playing the whole sweep…");
  try {
    const response = await fetch(`${path}?${state}`);
    if (!response.ok) return say(await response.text());
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    say(`Downloaded ${name}.`);
  } catch {
    say("The workbench has stopped.");
  }
}
