// Colouring and completion for rules, sweeps and tables. The words come from the core.

import { completeAnyWord } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxTree } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { hoverTooltip } from "@codemirror/view";

import { make, prose } from "./dom.js";

/** @typedef {import("@codemirror/autocomplete").Completion} Completion */

const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;
const DICE = /^\d*d(?:\d+\w*|f\b|%|(?=[([]))!*/i;

/**
 * @param {Vocabulary} vocabulary
 * @param {() => Name[]} names Those that the file may use, as of when it last had no mistake.
 */
export function rulesLanguage(vocabulary, names) {
  const keywords = new Set(vocabulary.keywords);
  const functions = new Set(vocabulary.functions.map(({ name }) => name));
  const language = StreamLanguage.define({
    startState: () => ({ depth: 0 }),
    indent: ({ depth }, textAfter, { unit }) => unit * Math.max(depth - Number(/^[)\]}]/.test(textAfter)), 0),
    token(stream, state) {
      if (stream.eatSpace()) return null;

      if (stream.match(/^##.*/)) return "docComment";
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(DICE)) return "atom";
      if (stream.match(/^\d[\d_]*(\.\d+)?(e-?\d+)?/i)) return "number";
      if (!stream.match(NAME)) stream.next();
      const word = stream.current();
      state.depth += Number("([{".includes(word)) - Number(")]}".includes(word));
      if (stream.peek() === "(" && functions.has(word)) return "variableName.standard";
      return keywords.has(word.toLowerCase()) ? "keyword" : null;
    },
    languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[)\]}]$/ },
  });
  /** @type {Completion[]} */
  const fixed = [
    ...vocabulary.functions.map((builtin) => ({ label: builtin.name, detail: builtin.example, info: meaning(builtin) })),
    ...vocabulary.keywords.map((label) => ({ label })),
  ];
  const words = () => [...names().map(offer), ...fixed];
  return [language, language.data.of({ autocomplete: completing(words, /comment|string/i) }), explaining(words)];
}

/**
 * @param {Vocabulary} vocabulary
 * @param {() => Name[]} names
 */
export function sweepLanguage({ settings, sections }, names) {
  const language = StreamLanguage.define(toml);
  /** @type {Completion[]} */
  const fixed = [
    ...settings.map((label) => ({ label, detail: "setting" })),
    ...sections.map((label) => ({ label, detail: "section" })),
  ];
  const words = () => [...names().map(offer), ...fixed];
  return [language, language.data.of({ autocomplete: completing(words, /comment/i) }), explaining(words)];
}

export const tableLanguage = StreamLanguage.define({
  startState: () => ({ lines: 0 }),
  token(stream, state) {
    if (stream.sol()) state.lines += 1;
    if (stream.eat(/[,;\t]/)) return "comment";
    stream.match(/^("[^"]*"?|[^,;\t])+/);
    if (state.lines === 1) return "keyword";
    const cell = stream.current().trim();
    return DICE.test(cell) ? "atom" : /^[-+]?[\d.]+%?$/.test(cell) ? "number" : null;
  },
});

/**
 * @param {Name} name
 * @returns {Completion}
 */
function offer({ name, kind, doc }) {
  return { label: name, detail: kind, info: doc || undefined, boost: 1 };
}

/**
 * Its example in words: `highest(p, 2)` is "the 2 highest of p".
 * @param {Vocabulary["functions"][number]} builtin
 */
function meaning({ example, words }) {
  const all = example.slice(example.indexOf("(") + 1, -1);
  const values = all.split(", ");
  return `${example} is ${words.replace(/\{(\w+)\}/g, (_, key) => (key === "all" ? all : (values[key] ?? "…")))}.`;
}

/**
 * Offers `words`, and the other names that stand in the file.
 * @param {() => Completion[]} words
 * @param {RegExp} unwanted The tokens in which nothing is offered.
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
function completing(words, unwanted) {
  return async (context) => {
    const typed = context.matchBefore(/[\p{L}\p{N}_]+/u);
    const isWord = typed !== null && !/^(\d|d\d|d$)/i.test(typed.text);
    if (!context.explicit && (!isWord || unwanted.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))) return null;
    const known = words();
    const labels = new Set(known.map(({ label }) => label));
    const code = context.state.doc.toString().replace(/#.*/g, "");
    const isOther = (/** @type {Completion} */ { label }) => !labels.has(label) && !/^\d/.test(label) && code.includes(label);
    const others = (await completeAnyWord(context))?.options.filter(isOther).map(({ label }) => ({ label })) ?? [];
    return { from: typed?.from ?? context.pos, options: [...known, ...others], validFor: /^[\p{L}\p{N}_]*$/u };
  };
}

/**
 * Shows the doc of the name under the pointer.
 * @param {() => Completion[]} words
 */
function explaining(words) {
  return hoverTooltip(({ state }, position) => {
    const word = state.wordAt(position);
    const info = word && words().find(({ label }) => label === state.sliceDoc(word.from, word.to))?.info;
    if (!word || typeof info !== "string" || /comment/i.test(syntaxTree(state).resolveInner(position, 1).name)) return null;
    return { pos: word.from, end: word.to, above: true, create: () => ({ dom: make("div", { className: "page-hint" }, ...prose(info)) }) };
  });
}
