// Turns what the designer does into proposals.

import { beingEdited, element } from "./panes.js";

/** Key presses on one control that follow each other more closely than this are one gesture. */
const PAUSE_MS = 700;

/**
 * @param {HTMLElement} root
 * @param {import("./updates.js").Updater} updater
 * @param {import("./view.js").View} view
 * @param {AbortSignal} signal Ends the listening.
 */
export function listen(root, updater, view, signal) {
  const search = /** @type {HTMLInputElement} */ (element(root, "search"));
  const gesture = { number: 0, control: "", time: 0 };

  /** @param {string} control */
  function gestureOn(control) {
    const goesOn = dragged() !== undefined || performance.now() - gesture.time < PAUSE_MS;
    if (control !== gesture.control || !goesOn) gesture.number += 1;
    return Object.assign(gesture, { control, time: performance.now() }).number;
  }

  /** @param {HTMLInputElement} slider */
  function slide(slider) {
    const { key = "", stops = "[]", field = "" } = slider.dataset;
    const value = JSON.parse(stops)[Number(slider.value)];
    slider.setAttribute("aria-valuetext", value);
    /** @type {HTMLInputElement} */ (element(root, field)).value = value;
    updater.propose({ [key]: value }, gestureOn(key));
  }

  /** @param {HTMLInputElement | HTMLSelectElement} field */
  function take(field) {
    const value = isInput(field, "checkbox") ? String(field.checked) : field.value.trim();
    if (field.dataset.key) updater.propose({ [field.dataset.key]: value }, null);
  }

  /** @param {HTMLInputElement} field */
  function endTyping(field) {
    if (beingEdited.delete(field)) take(field);
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {number} clicks
   */
  function press(button, clicks) {
    const { change, then, show } = button.dataset;
    // A button with `data-then` goes when it is pressed, so a double click's second half would hit another.
    if (clicks > 1 && (then || button.id === "set-pin")) return;
    if (change) updater.propose(JSON.parse(change), null);
    else if (show) reveal(element(root, show));
    else if (button.getAttribute("aria-disabled") === "true") return;
    else if (button.id === "history-undo") updater.undo();
    else if (button.id === "history-redo") updater.redo();
    if (then) element(root, then).focus({ preventScroll: true });
  }

  /** @param {HTMLElement} pane */
  function reveal(pane) {
    const tab = /** @type {HTMLElement} */ (pane.closest("[data-tab]"));
    if (tab.hidden) element(root, `tab-${tab.dataset.tab}`).click();
    for (const each of root.querySelectorAll("[data-tab]")) each.toggleAttribute("hidden", each !== tab);
    pane.scrollIntoView();
    pane.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  function pressKey(event) {
    const { target, key } = event;
    if (!(target instanceof HTMLElement) || !(root.contains(target) || target === document.body)) return;
    if (root.clientWidth === 0 || event.altKey || event.isComposing) return;
    const isTyping = target === search || (isInput(target, "text") && beingEdited.has(target));
    const shortcut = event.ctrlKey || event.metaKey ? key.toLowerCase() : "";
    if (!isTyping && (shortcut === "z" || shortcut === "y")) {
      element(root, shortcut === "y" || event.shiftKey ? "history-redo" : "history-undo").click();
    } else if (isInput(target, "text") && key === "Enter") {
      endTyping(target);
    } else if (isInput(target, "text") && key === "Escape") {
      beingEdited.delete(target);
      target.value = target.defaultValue;
    } else if (key === "/" && target !== search && !isInput(target, "text")) {
      search.select();
    } else if (target.matches(".squares button") && key in MOVES) {
      const next = neighbour(target, key);
      next.focus();
      updater.propose(JSON.parse(next.dataset.change ?? "{}"), gestureOn("squares"));
    } else return;
    event.preventDefault();
  }

  // A slider with no range gets new stops around where it was let go.
  function letGo() {
    const slider = dragged();
    if (!slider) return;
    beingEdited.delete(slider);
    gesture.control = "";
    view.resetFields();
  }

  /** @type {{ [Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => void }} */
  const listeners = {
    input({ target }) {
      if (target === search) view.filter();
      else if (isInput(target, "range")) slide(target);
      else if (isInput(target, "text")) beingEdited.add(target);
    },
    change({ target }) {
      if (target instanceof HTMLSelectElement || isInput(target, "checkbox")) take(target);
    },
    focusout({ target }) {
      if (isInput(target, "text")) endTyping(target);
    },
    click({ target, detail }) {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) press(button, detail);
    },
    pointerdown({ target }) {
      if (!isInput(target, "range")) return;
      beingEdited.add(target);
      gesture.control = "";
    },
  };
  for (const [type, listener] of Object.entries(listeners)) {
    root.addEventListener(type, /** @type {EventListener} */ (listener), { signal });
  }
  document.addEventListener("keydown", pressKey, { signal });
  for (const ending of ["pointerup", "pointercancel"]) document.addEventListener(ending, letGo, { signal });
}

/**
 * @template {string} Type
 * @param {EventTarget | null} target
 * @param {Type} type
 * @returns {target is HTMLInputElement & { type: Type }}
 */
function isInput(target, type) {
  return target instanceof HTMLInputElement && target.type === type;
}

function dragged() {
  return [...beingEdited].find((field) => isInput(field, "range"));
}

/** @type {Record<string, (column: number, columns: number) => number>} How many squares on each key leads. */
const MOVES = {
  ArrowLeft: (column) => (column > 0 ? -1 : 0),
  ArrowRight: (column, columns) => (column < columns - 1 ? 1 : 0),
  ArrowUp: (_, columns) => -columns,
  ArrowDown: (_, columns) => columns,
  Home: (column) => -column,
  End: (column, columns) => columns - 1 - column,
};

/**
 * @param {HTMLElement} square
 * @param {string} key
 */
function neighbour(square, key) {
  const squares = [...(square.parentElement?.querySelectorAll("button") ?? [])];
  const [index, columns] = [squares.findIndex((own) => own === square), Number(square.parentElement?.dataset.columns)];
  return squares[index + MOVES[key](index % columns, columns)] ?? square;
}
