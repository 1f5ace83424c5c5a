// A game's files: their paths, their kinds and their bytes.

import { strFromU8, strToU8 } from "fflate";

/** Rolls are kept as a game with only this file. */
export const ROLLS = "rolls.txt";

/** @typedef {"rules" | "table" | "sweep"} Kind */

/** @type {Map<string, Kind>} */
const KINDS = new Map([
  ["rules", "rules"],
  ["toml", "sweep"],
  ...["csv", "tsv", "txt", "xlsx", "xlsm", "ods"].map((ending) => /** @type {const} */ ([ending, "table"])),
]);

/** @param {string} path */
export function kindOf(path) {
  return KINDS.get(/\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "");
}

/** @param {string} path */
export function isPlayable(path) {
  return kindOf(path) === "rules" || kindOf(path) === "sweep";
}

/** @param {{ files: GameFile[] }} work */
export function isRolls({ files }) {
  return files.length === 1 && files[0].path === ROLLS && files[0].text !== undefined;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function stem(path) {
  return baseName(path).replace(/\.\w+$/, "");
}

/**
 * The direct way to a file, which never leads out of the game's folder.
 * @param {string} path
 */
export function directPath(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.normalize().split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/**
 * Rules, then tables, then sweeps, each in the order given.
 * @param {GameFile[]} files
 */
export function inOrder(files) {
  const rank = (/** @type {GameFile} */ file) => ["rules", "table", "sweep"].indexOf(kindOf(file.path) ?? "table");
  return [...files].sort((one, other) => rank(one) - rank(other));
}

/**
 * As the core reads it, so that the places of its mistakes fit.
 * @param {string} text
 */
export function tidied(text) {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").normalize();
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 * @returns {GameFile}
 */
export function fileOf(path, bytes) {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\0") || text.includes("\ufffd") ? { path, base64: toBase64(bytes) } : { path, text: tidied(text) };
}

/** @param {GameFile} file */
export function bytesOf(file) {
  return file.text === undefined ? fromBase64(file.base64) : new TextEncoder().encode(file.text);
}

/**
 * For a download. Without a byte-order mark, a spreadsheet program garbles a table's accents.
 * @param {GameFile} file
 */
export function savedBytes(file) {
  const needsMark = kindOf(file.path) === "table" && /\P{ASCII}/u.test(file.text ?? "");
  return bytesOf(needsMark ? { path: file.path, text: `\ufeff${file.text}` } : file);
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  return btoa(strFromU8(bytes, true));
}

/** @param {string} base64 */
export function fromBase64(base64) {
  // The first is far quicker, and browsers have had it since 2025.
  return Uint8Array.fromBase64?.(base64) ?? /** @type {Uint8Array<ArrayBuffer>} */ (strToU8(atob(base64), true));
}
