// A table as the rules read it, with the name of each column's field.

import { element, make, prose } from "./dom.js";
import { baseName, kindOf } from "./files.js";
import { tableDeclaration } from "./templates.js";
import { quickWorkers } from "./workers.js";

/**
 * @param {GameFile} table
 * @param {GameFile[]} files
 * @param {AbortSignal} signal
 */
export async function showSheets(table, files, signal) {
  const rules = files.flatMap(({ path, text }) => (kindOf(path) === "rules" ? (text ?? []) : [])).join("\n");
  const uses = [...rules.matchAll(/\bfrom\s+"([^"\n]+)"(?:\s+sheet\s+"([^"\n]+)")?/gi)].filter(
    ([, path]) => baseName(path).toLowerCase() === baseName(table.path).toLowerCase(),
  );
  const names = [...new Set(uses.flatMap(([, , sheet]) => sheet ?? []))];
  const note = [
    uses.length > 0 ? "This is how the rules read it." : `To use it, add \`${tableDeclaration(baseName(table.path))}\` to the rules.`,
    table.text === undefined ? "To change it, edit it in your spreadsheet program and drop it here again." : "",
  ];
  element("sheet").innerHTML = await quickWorkers.call("sheets", { file: table, names }, signal);
  element("sheet").prepend(make("p", { className: "note" }, ...prose(note.join(" "))));
}
