// Where in a game's files a mistake lies.

import { markIn } from "./editor.js";
import { directPath } from "./files.js";

/**
 * A mistake in a table names its row, and is marked there rather than where the rules declare the table.
 * @param {Mistake} mistake
 * @param {GameFile[]} files
 * @returns {import("./editor.js").Mark & { path: string, line: number } | null}
 */
export function placeOf(mistake, files) {
  const textAt = (/** @type {string} */ name) => files.find(({ path }) => path === directPath(name))?.text;
  const [, table = "", row] = /^(.+?), row (\d+)\b/.exec(mistake.cause) ?? [];
  const lines = textAt(table)?.split("\n") ?? [];
  const line = Number(row);
  if (line <= lines.length) {
    const to = lines.slice(0, line).join("\n").length;
    return { path: directPath(table), line, from: to - lines[line - 1].length, to, mistake };
  }
  const text = textAt(mistake.file ?? "");
  if (text === undefined) return null;
  const mark = markIn(text, 0, mistake);
  return { path: directPath(mistake.file ?? ""), line: text.slice(0, mark.from).split("\n").length, ...mark };
}
