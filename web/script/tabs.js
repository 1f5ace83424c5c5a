// A game's files: a tab for each, the editor, and the mistakes under it.

import { lintGutter } from "@codemirror/lint";
import { EditorView, highlightActiveLine, lineNumbers } from "@codemirror/view";

import { button, element, messageOf } from "./dom.js";
import { editorState, goTo, mistakeItem, setText, showMarks } from "./editor.js";
import { baseName, inOrder, isRolls, kindOf } from "./files.js";
import { rulesLanguage, sweepLanguage, tableLanguage } from "./languages.js";
import { placeOf } from "./mistakes.js";
import { change, onChange, open, show } from "./open-work.js";
import { showSheets } from "./sheets.js";
import { Newest, quickWorkers } from "./workers.js";

/** A pause in typing. */
export const PAUSE_MS = 250;

export class Tabs {
  /** The open file's. */
  path = "";
  #view = new EditorView({ parent: element("editor") });
  /** @type {Map<string, import("@codemirror/state").EditorState>} Those of the other tabs, with their undo. */
  #states = new Map();
  /** @type {Map<string, Name[]>} */
  #names = new Map();
  /** @type {{ read?: Mistake, played?: Mistake }} In the open file, and in what the workbench plays. */
  #mistakes = {};
  #inspection = new Newest();
  #vocabulary;

  /** @param {Vocabulary} vocabulary */
  constructor(vocabulary) {
    this.#vocabulary = vocabulary;
    onChange((changed) => {
      if (isRolls(open.work)) return;
      if (changed === "work") {
        this.#states.clear();
        this.#names.clear();
        this.path = "";
      }
      if (changed === "work" || changed === "files") {
        this.#mistakes = {};
        this.#load(this.path, changed === "files" ? PAUSE_MS : 0);
      }
      if (changed === "play" && kindOf(this.path) === "sweep") this.#load(open.play, 0);
    });
    element("tabs").onkeydown = ({ key, target }) => {
      const { previousElementSibling, nextElementSibling } = /** @type {Element} */ (target);
      const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[key];
      if (next instanceof HTMLElement) next.focus();
    };
  }

  /**
   * A sweep is played when its tab is opened.
   * @param {string} path
   */
  select(path) {
    this.#load(path, 0);
    if (kindOf(path) === "sweep" && path !== open.play) show(open.work, { play: path, isStep: true });
  }

  /** @param {Mistake | undefined} mistake */
  showPlayedMistake(mistake) {
    if (JSON.stringify(mistake) === JSON.stringify(this.#mistakes.played)) return;
    this.#mistakes.played = mistake;
    this.#showMistakes();
  }

  /**
   * @param {string} wanted
   * @param {number} delay Until the file is inspected.
   */
  #load(wanted, delay) {
    const { files } = open.work;
    const file = files.find(({ path }) => path === wanted) ?? inOrder(files).at(0);
    const signal = this.#inspection.signal();
    if (file?.path !== this.path) {
      this.#states.set(this.path, this.#view.state);
      this.path = file?.path ?? "";
      this.#mistakes.read = undefined;
      this.#view.setState((file && this.#states.get(this.path)) ?? this.#stateOf(this.path, file?.text ?? ""));
      this.#view.dispatch({ effects: EditorView.scrollIntoView(this.#view.state.selection.main.head, { y: "center" }) });
      element("sheet").replaceChildren();
    }
    setText(this.#view, file?.text ?? "");
    element("editor").hidden = file?.text === undefined;
    element("sheet").hidden = kindOf(this.path) !== "table";
    this.#drawTabs();
    if (delay === 0) this.#showMistakes();
    if (file) setTimeout(() => this.#inspect(file, signal), delay);
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  #stateOf(path, text) {
    const names = () => this.#names.get(path) ?? [];
    const language = { rules: rulesLanguage, sweep: sweepLanguage, table: () => tableLanguage }[kindOf(path) ?? "table"];
    const onEdit = (/** @type {string} */ text) =>
      change({ files: open.work.files.map((file) => (file.path === path ? { path, text } : file)) });
    const wrapping = kindOf(path) === "table" ? [] : EditorView.lineWrapping;
    return editorState(text, path, onEdit, [lintGutter(), lineNumbers(), highlightActiveLine(), wrapping, language(this.#vocabulary, names)]);
  }

  /**
   * @param {GameFile} file
   * @param {AbortSignal} signal
   */
  async #inspect(file, signal) {
    const { files } = open.work;
    try {
      if (kindOf(file.path) === "table") await showSheets(file, files, signal);
      if (kindOf(file.path) !== "table" || file.text !== undefined) {
        const { names, mistake } = await quickWorkers.call("inspect", { files, path: file.path }, signal);
        if (names) this.#names.set(file.path, names);
        this.#mistakes.read = mistake;
      }
    } catch (error) {
      if (signal.aborted) return;
      this.#mistakes.read = { file: null, start: 0, end: 0, cause: messageOf(error) };
    }
    this.#showMistakes();
  }

  #drawTabs() {
    const [tabs, files] = [element("tabs"), inOrder(open.work.files)];
    const paths = JSON.stringify(files.map(({ path }) => path));
    if (tabs.dataset.paths !== paths) {
      tabs.dataset.paths = paths;
      const tab = (/** @type {GameFile} */ { path }) => {
        const isAlone = files.filter((other) => baseName(other.path) === baseName(path)).length === 1;
        const made = button(`page-${kindOf(path)}`, () => this.select(path), isAlone ? baseName(path) : path);
        return Object.assign(made, { role: "tab", title: path });
      };
      tabs.replaceChildren(...files.map(tab));
    }
    for (const tab of tabs.querySelectorAll("button")) {
      const isOpen = tab.title === this.path;
      if (isOpen && tab.ariaSelected !== "true") tab.scrollIntoView({ block: "nearest", inline: "nearest" });
      Object.assign(tab, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
    }
  }

  #showMistakes() {
    const byCause = new Map(Object.values(this.#mistakes).flatMap((mistake) => (mistake ? [[mistake.cause, mistake]] : [])));
    const all = [...byCause.values()].map((mistake) => ({ mistake, place: placeOf(mistake, open.work.files) }));
    showMarks(this.#view, all.flatMap(({ place }) => (place?.path === this.path ? place : [])));
    for (const tab of element("tabs").querySelectorAll("button")) {
      tab.classList.toggle("page-faulty", all.some(({ place }) => place?.path === tab.title));
    }
    const item = (/** @type {typeof all[number]} */ { mistake, place }) => {
      if (!place) return mistakeItem(mistake, null);
      const go = () => {
        this.select(place.path);
        goTo(this.#view, place);
      };
      return mistakeItem(mistake, { label: `${place.path === this.path ? "Line" : `${baseName(place.path)}, line`} ${place.line}`, go });
    };
    element("mistakes").replaceChildren(...all.map(item));
  }
}
