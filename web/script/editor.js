// CodeMirror, as the rolls and the files both have it.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { button, make, prose } from "./dom.js";

/** @typedef {{ from: number, to: number, mistake: Mistake }} Mark */

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.propertyName], class: "page-keyword" },
  { tag: tags.standard(tags.variableName), class: "page-function" },
  { tag: tags.atom, class: "page-dice" },
  { tag: tags.number, class: "page-number" },
  { tag: tags.string, class: "page-label" },
  { tag: tags.docComment, class: "page-doc" },
  { tag: tags.comment, class: "page-comment" },
]);

/** Marks a change that was not typed here. */
const FROM_ELSEWHERE = Annotation.define();

/**
 * Tab takes a completion if one is offered, and else leaves the editor, so the keyboard is never trapped.
 * Enter takes none, so that it always starts a line.
 * @param {string} text
 * @param {string} label
 * @param {(text: string) => void} onEdit
 * @param {import("@codemirror/state").Extension} more
 */
export function editorState(text, label, onEdit, more) {
  const completing = [{ key: "Tab", run: acceptCompletion }, ...completionKeymap.filter(({ key }) => key !== "Enter")];
  return EditorState.create({
    doc: text,
    extensions: [
      history(),
      closeBrackets(),
      bracketMatching(),
      indentOnInput(),
      autocompletion({ defaultKeymap: false, icons: false }),
      syntaxHighlighting(COLOURS),
      keymap.of([...completing, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(FROM_ELSEWHERE))) onEdit(state.doc.toString());
      }),
      more,
    ],
  });
}

/**
 * Changes only the stretch that differs, so that the cursor and the undo history keep their places.
 * @param {EditorView} view
 * @param {string} text
 */
export function setText(view, text) {
  const old = view.state.doc.toString();
  if (old === text) return;
  let [from, kept] = [0, 0];
  while (old[from] === text[from]) from += 1;
  while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept += 1;
  view.dispatch({
    changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
    annotations: [FROM_ELSEWHERE.of(true), Transaction.addToHistory.of(false)],
  });
}

/**
 * @param {string} text
 * @param {number} offset Where `text` starts in its editor.
 * @param {Mistake} mistake
 * @returns {Mark}
 */
export function markIn(text, offset, mistake) {
  const bytes = new TextEncoder().encode(text);
  const position = (/** @type {number} */ count) => offset + new TextDecoder().decode(bytes.subarray(0, count)).length;
  return { from: position(mistake.start), to: position(mistake.end), mistake };
}

/**
 * @param {EditorView} view
 * @param {Mark[]} marks
 */
export function showMarks(view, marks) {
  const diagnostics = marks.map(({ from, to, mistake }) => ({
    from,
    to,
    severity: /** @type {const} */ ("error"),
    message: [mistake.cause, mistake.remedy ?? []].flat().join("; "),
    renderMessage: () => make("span", {}, ...words(mistake)),
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** @param {Mistake} mistake */
function words({ cause, remedy }) {
  return [make("b", {}, ...prose(cause)), ...(remedy ? [make("br", {}), ...prose(remedy)] : [])];
}

/**
 * An entry for the list under an editor, which is read without a pointer.
 * @param {Mistake} mistake
 * @param {{ label: string, go: () => void } | null} place
 */
export function mistakeItem(mistake, place) {
  return make("li", {}, ...(place ? [button("page-link", place.go, place.label)] : []), make("span", {}, ...words(mistake)));
}

/**
 * @param {EditorView} view
 * @param {Mark} mark
 */
export function goTo(view, { from }) {
  const anchor = Math.min(from, view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}
