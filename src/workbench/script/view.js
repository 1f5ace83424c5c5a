// What the workbench shows: its panes, and how far each can be trusted.

import { beingEdited, element, fill } from "./panes.js";

export class View {
  #root;
  #onForm;
  /** @type {Record<string, string>} The markup that the panes with fields last got. */
  #fields = {};
  #askedRoom = "";

  /**
   * @param {HTMLElement} root
   * @param {(title: string) => void} onForm Called when the controls have been drawn for a state.
   */
  constructor(root, onForm) {
    this.#root = root;
    this.#onForm = onForm;
  }

  /** The keys of a request that tell of the page; null while it is hidden. */
  room() {
    const [width, cell_width] = this.#widths();
    this.#askedRoom = String([width, cell_width]);
    return width === "0" ? null : { width, cell_width, ...("controls" in this.#fields ? {} : { first: "" }) };
  }

  hasOtherRoom() {
    return this.#askedRoom !== String(this.#widths());
  }

  outdate() {
    this.#root.dataset.stage = "begun";
    this.#element("status-progress").textContent = "";
    for (const pane of this.#root.querySelectorAll(".result")) pane.setAttribute("aria-busy", "true");
  }

  /**
   * An update of an earlier state may still keep the charts moving, but they stay marked as stale.
   * @param {import("./workbench.js").Update} update
   * @param {boolean} isCurrent
   */
  draw({ stage, panes }, isCurrent) {
    for (const [id, html] of Object.entries(panes)) {
      const pane = this.#element(id);
      const isResult = pane.classList.contains("result");
      if (isCurrent || isResult) fill(pane, html);
      if (isCurrent && isResult) pane.setAttribute("aria-busy", "false");
      if (isCurrent && (id === "controls" || id === "pickers")) this.#fields[id] = html;
    }
    if (!isCurrent) return;
    this.#root.dataset.stage = stage;
    this.#element("status-progress").textContent = "";
    this.#root.querySelector("#set-pin")?.toggleAttribute("disabled", stage === "failed");
    if (!("controls" in panes)) return;
    this.filter();
    this.#onForm(this.#element("heading").textContent ?? "");
    const open = this.#root.querySelector("#tabs [aria-current]")?.getAttribute("data-view");
    for (const tab of this.#root.querySelectorAll("[data-tab]")) {
      tab.toggleAttribute("hidden", tab.getAttribute("data-tab") !== open);
    }
  }

  /** Puts every field back to the state, unless a newer one is on its way. */
  resetFields() {
    if (this.#root.dataset.stage === "begun") return;
    for (const [id, html] of Object.entries(this.#fields)) fill(this.#element(id), html);
    this.filter();
  }

  /** Hides the controls that lack some word of the search, in their name, doc or choices. */
  filter() {
    const plain = (/** @type {string} */ text) => text.toLowerCase().replaceAll("_", " ");
    const { value } = /** @type {HTMLInputElement} */ (this.#element("search"));
    const words = plain(value).split(" ");
    for (const control of this.#root.querySelectorAll(".control")) {
      const text = plain(control.textContent ?? "");
      control.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
    }
    this.#element("search-no-match").hidden = value === "" || this.#root.querySelector(".control:not([hidden])") !== null;
  }

  /**
   * @param {boolean} canUndo
   * @param {boolean} canRedo
   */
  showHistory(canUndo, canRedo) {
    // A button that is truly disabled would drop the keyboard's focus.
    this.#element("history-undo").setAttribute("aria-disabled", String(!canUndo));
    this.#element("history-redo").setAttribute("aria-disabled", String(!canRedo));
  }

  /** @param {number} share */
  showProgress(share) {
    this.#element("status-progress").textContent = `${Math.round(100 * share)}%`;
  }

  /** @param {string} html */
  showRefusal(html) {
    fill(this.#element("refusal"), html);
  }

  /** @param {string} message Why a proposal got no answer. */
  showUnanswered(message) {
    const notice = Object.assign(document.createElement("pre"), { className: "notice" });
    notice.textContent = `Nothing has changed.\n${message}`;
    this.showRefusal(notice.outerHTML);
  }

  /** @param {string | null} trouble Why the host gives no answers. */
  showTrouble(trouble) {
    const notice = this.#element("offline");
    notice.hidden = trouble === null;
    if (trouble === null) return;
    if (notice.textContent !== trouble) notice.textContent = trouble;
    this.#root.dataset.stage = "lost";
    this.showRefusal("");
    beingEdited.clear();
    this.resetFields();
  }

  #widths() {
    return [...this.#root.querySelectorAll(".ruler")].map((ruler) => String(ruler.clientWidth));
  }

  /** @param {string} id */
  #element(id) {
    return element(this.#root, id);
  }
}
