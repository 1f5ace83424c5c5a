// Turns what the designer does into changes of the address, and updates into the page.

import { copySettings, state, setParts } from "./address.js";
import { copy, download, say } from "./export.js";
import { Updater } from "./updates.js";
import { element, fill, beingEdited } from "./panes.js";

const search = /** @type {HTMLInputElement} */ (element("search"));
const updater = new Updater({ query, outdate, draw, showTrouble });
let askedWidths = "";
/** @type {string | null} The controls' markup for the present state, once it has come. */
let controls = null;

function widths() {
  return { width: String(element("heatmap").clientWidth), cell_width: String(element("cell").clientWidth) };
}

function query() {
  askedWidths = JSON.stringify(widths());
  return new URLSearchParams([...state, ...Object.entries(widths())]);
}

function outdate() {
  controls = null;
  document.body.dataset.stage = "begun";
  for (const pane of document.querySelectorAll(".result")) pane.ariaBusy = "true";
}

/**
 * An update of an earlier state may still keep the charts moving, but they stay marked as stale.
 * @param {import("./updates.js").Update} update
 * @param {boolean} isCurrent
 */
function draw(update, isCurrent) {
  for (const [id, html] of Object.entries(update.panes)) {
    const pane = element(id);
    const isResult = pane.classList.contains("result");
    if (isCurrent && id === "controls") drawControls(html);
    else if (isCurrent || isResult) fill(pane, html);
    if (isCurrent && isResult) pane.ariaBusy = "false";
  }
  if (!isCurrent) return;
  document.body.dataset.stage = update.stage;
  if ("heading" in update.panes) document.title = `${element("heading").textContent} · Oddsmith workbench`;
}

/** @param {string} html */
function drawControls(html) {
  controls = html;
  fill(element("controls"), html);
  filter();
}

/** @param {string | null} trouble */
function showTrouble(trouble) {
  element("offline").hidden = trouble === null;
  if (trouble === null) return;
  if (element("trouble").textContent !== trouble) element("trouble").textContent = trouble;
  document.body.dataset.stage = "lost";
}

/** @param {Record<string, string | null>} parts */
function change(parts) {
  setParts(parts);
  updater.refresh();
}

/** Hides the controls that lack some word of the search, in their name, doc or choices. */
function filter() {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replaceAll("_", " ");
  const words = plain(search.value).split(" ");
  for (const control of element("controls").querySelectorAll("div[data-name]")) {
    const text = plain(control.textContent ?? "");
    control.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
  }
  element("no-match").hidden = search.value === "" || document.querySelector(".control:not([hidden])") !== null;
}

/** @param {HTMLInputElement | HTMLSelectElement} field */
function take(field) {
  const { key, usual, stopKey, stops = "[]", field: textField } = field.dataset;
  if (key === undefined) return;
  let value = field.value.trim();
  if (field instanceof HTMLInputElement && field.type === "checkbox") value = String(field.checked);
  if (textField !== undefined) {
    value = JSON.parse(stops)[Number(field.value)];
    field.ariaValueText = value;
    /** @type {HTMLInputElement} */ (element(textField)).value = value;
  }
  // On an axis, one of its own values moves along it, and anything else replaces it.
  if (stopKey !== undefined && JSON.parse(stops).includes(value)) change({ [stopKey]: value });
  else change({ [key]: value === usual || value === "" ? null : value });
}

/**
 * Picking the other picker's axis swaps the two.
 * @param {HTMLSelectElement} picker
 */
function pickAxis(picker) {
  const other = /** @type {HTMLSelectElement} */ (element(picker.id === "x" ? "y" : "x"));
  if (other.value === picker.value && picker.value !== "") other.value = picker.dataset.was ?? "";
  change({ [picker.id]: picker.value, [other.id]: other.value });
}

/** @param {HTMLButtonElement} button */
function press(button) {
  const data = button.dataset;
  if (data.change) change(JSON.parse(data.change));
  else if (data.pin) change({ ...copySettings("pin.", ""), pin: data.pin });
  else if (button.id === "back-to-pin") change(copySettings("", "pin."));
  else if (button.id === "unpin") change({ ...copySettings("pin."), pin: null, show: null });
  else if (data.copy) void copy(data.copy);
  else if (data.download) void download(data.download, data.name ?? "");
  else if (button.id === "show-export") say("");
  // The button is about to go, and the keyboard must not be left nowhere.
  if (data.then) element(data.then).focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} square
 * @param {KeyboardEvent} event
 */
function moveFrom(square, event) {
  const squares = [...(square.parentElement?.querySelectorAll("button") ?? [])];
  const [index, columns] = [squares.findIndex((own) => own === square), Number(square.parentElement?.dataset.columns)];
  const column = index % columns;
  /** @type {Record<string, number>} */
  const steps = {
    ArrowLeft: column > 0 ? -1 : 0,
    ArrowRight: column < columns - 1 ? 1 : 0,
    ArrowUp: -columns,
    ArrowDown: columns,
    Home: -column,
    End: columns - 1 - column,
  };
  if (!(event.key in steps) || event.altKey) return;
  event.preventDefault();
  const next = squares[index + steps[event.key]];
  next?.focus();
  next?.click();
}

document.addEventListener("input", ({ target }) => {
  if (target === search) filter();
  else if (target instanceof HTMLInputElement && target.type === "range") take(target);
  else if (target instanceof HTMLInputElement && target.type === "text") beingEdited.add(target);
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && "axis" in target.dataset) pickAxis(target);
  else if (target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type !== "range")) {
    beingEdited.delete(target);
    take(target);
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button) press(button);
});

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.matches(".squares button")) moveFrom(target, event);
  else if (event.key === "/" && !target.matches("[type=text], [type=search]")) {
    event.preventDefault();
    search.select();
  }
});

document.addEventListener("pointerdown", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range") beingEdited.add(target);
});

document.addEventListener("focusout", ({ target }) => target instanceof Element && beingEdited.delete(target));

// A slider with no range gets new stops around where it was let go.
for (const ending of ["pointerup", "pointercancel"]) {
  document.addEventListener(ending, () => {
    const slider = [...beingEdited].find((field) => field.matches("[type=range]"));
    if (!slider) return;
    beingEdited.delete(slider);
    if (controls !== null) drawControls(controls);
  });
}

// The first call, which comes at once, asks for the first updates.
new ResizeObserver(() => askedWidths !== JSON.stringify(widths()) && updater.refresh()).observe(element("results"));
void updater.watch();
