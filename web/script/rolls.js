// The first screen's rolls, side by side as they are typed.

import { EditorView, placeholder } from "@codemirror/view";

import { element, make, messageOf, onEachClick } from "./dom.js";
import { editorState, goTo, markIn, mistakeItem, setText, showMarks } from "./editor.js";
import { isRolls, ROLLS } from "./files.js";
import { rulesLanguage } from "./languages.js";
import { change, onChange, open } from "./open-work.js";
import { Newest, quickWorkers } from "./workers.js";

/** A roll is unfinished for most of the time that it is typed, so its mistake waits for a pause. */
const MISTAKE_DELAY_MS = 500;

/** @param {Vocabulary} vocabulary */
export function startRolls(vocabulary) {
  const view = new EditorView({ parent: element("rolls-editor") });
  const extensions = [rulesLanguage(vocabulary, () => []), placeholder("3d6"), EditorView.lineWrapping];
  const onEdit = (/** @type {string} */ text) => change({ files: [{ path: ROLLS, text }] });
  const [odds, chart, newest] = [element("rolls-odds"), element("rolls-chart"), new Newest()];
  let [isAtLeast, drawnWidth] = [false, 0];

  /** @param {Calls["rolls"]["answer"]["mistakes"]} mistakes */
  function showMistakes(mistakes) {
    const marks = mistakes.map(({ line, mistake }) => {
      const { text, from, to } = view.state.doc.line(line);
      return { line, ...(mistake.file === null ? { from, to, mistake } : markIn(text, from, mistake)) };
    });
    showMarks(view, marks);
    const items = marks.map((mark) => mistakeItem(mark.mistake, { label: `Line ${mark.line}`, go: () => goTo(view, mark) }));
    element("rolls-mistakes").replaceChildren(...items);
  }

  async function draw() {
    const signal = newest.signal();
    if (!isRolls(open.work) || chart.clientWidth === 0) return;
    odds.ariaBusy = "true";
    drawnWidth = chart.clientWidth;
    try {
      const answer = await quickWorkers.call("rolls", { text: view.state.doc.toString(), isAtLeast, width: drawnWidth }, signal);
      chart.innerHTML = answer.chart;
      element("rolls-table").innerHTML = answer.table;
      element("readings").innerHTML = answer.readings;
      element("totals").hidden = !answer.hasNumbers;
      showMistakes([]);
      setTimeout(() => signal.aborted || showMistakes(answer.mistakes), MISTAKE_DELAY_MS);
    } catch (error) {
      if (signal.aborted) return;
      chart.replaceChildren(make("p", { className: "page-failure" }, messageOf(error)));
      for (const name of ["rolls-table", "readings"]) element(name).replaceChildren();
    }
    odds.ariaBusy = "false";
  }

  onChange((changed) => {
    if (changed !== "work" && changed !== "files") return;
    if (isRolls(open.work)) {
      const text = open.work.files[0].text ?? "";
      if (changed === "work") view.setState(editorState(text, "Rolls, one a line", onEdit, extensions));
      else setText(view, text);
    }
    void draw();
  });
  new ResizeObserver(() => chart.clientWidth !== drawnWidth && draw()).observe(chart);
  onEachClick(element("totals"), "button", (clicked) => {
    for (const one of element("totals").children) one.ariaPressed = String(one === clicked);
    isAtLeast = clicked.dataset.total === "at-least";
    void draw();
  });
  onEachClick(element("samples"), "button", ({ textContent }) => {
    const { doc } = view.state;
    view.dispatch({ changes: { from: doc.length, insert: `${doc.line(doc.lines).length > 0 ? "\n" : ""}${textContent}` } });
  });
}
