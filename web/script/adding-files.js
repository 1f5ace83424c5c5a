// Files that are dropped on the page or picked: they join the open game, or make a new one.

import { unzipSync } from "fflate";

import { element, messageOf, onEachClick } from "./dom.js";
import { baseName, directPath, fileOf, isPlayable, isRolls, kindOf, stem } from "./files.js";
import { notify } from "./notices.js";
import { bringIn, change, open } from "./open-work.js";
import { sharedInPage } from "./shared-work.js";
import { rulesFor } from "./templates.js";

/** The core's limit for a table. */
const MOST_BYTES = 16 << 20;
const MOST_FILES = 200;

/** @typedef {{ path: string, file: File }} Given */

/**
 * Of a folder or an archive, only a game's files are wanted.
 * @param {string} path
 */
function isWanted(path) {
  return kindOf(path) !== undefined && !/(^|\/)(\.|~\$|__MACOSX)|\.baseline\.csv$/.test(path);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Given[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const path = directPath(entry.fullPath);
    if (!isWanted(path)) return [];
    return [{ path, file: await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return found;
    for (const inner of some) found.push(...(await filesUnder(inner)));
    if (found.length > MOST_FILES) throw new Error(`\`${entry.name}\` holds more than ${MOST_FILES} files.`);
  }
}

/**
 * @param {Given} given
 * @returns {Promise<GameFile[]>}
 */
async function read({ path, file }) {
  if (file.size > MOST_BYTES) throw new Error(`\`${path}\` is over the limit of 16 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (kindOf(path)) return [fileOf(path, bytes)];
  if (!/\.zip$/i.test(path)) {
    throw new Error(`\`${path}\` is no rules (.rules), sweep (.toml) or table (.csv, .xlsx, .ods), nor a .zip of them.`);
  }
  let room = MOST_BYTES;
  const filter = (/** @type {import("fflate").UnzipFileInfo} */ { name, originalSize }) => {
    if (isWanted(name) && (room -= originalSize) < 0) throw new Error(`\`${path}\` unpacks to over 16 MB.`);
    return isWanted(name);
  };
  return Object.entries(unzipSync(bytes, { filter })).map(([name, contents]) => fileOf(directPath(name), contents));
}

/**
 * A file takes the place of the only one with its name, and otherwise goes beside the rules.
 * @param {GameFile[]} added
 * @returns The path of the first.
 */
function join(added) {
  const { id, files: before } = open.work;
  const rules = before.find((file) => kindOf(file.path) === "rules")?.path ?? "";
  const placed = added.map((file) => {
    const namesakes = before.filter(({ path }) => baseName(path).toLowerCase() === baseName(file.path).toLowerCase());
    const beside = kindOf(file.path) === "sweep" ? open.play : rules;
    const fresh = file.path.includes("/") ? file.path : beside.slice(0, beside.lastIndexOf("/") + 1) + file.path;
    return { ...file, path: namesakes.length === 1 ? namesakes[0].path : fresh };
  });
  const byPath = (/** @type {GameFile[]} */ files) => [...new Map(files.map((file) => [file.path, file])).values()];
  const replaced = before.filter((file) => placed.some(({ path }) => path === file.path));
  change({ files: byPath([...before, ...placed]) });
  if (replaced.length > 0) {
    const undo = () => open.work.id === id && change({ files: byPath([...open.work.files, ...replaced]) });
    notify("work", `Replaced ${replaced.map(({ path }) => `\`${path}\``).join(", ")}.`, { Undo: undo });
  }
  return placed[0].path;
}

/**
 * @param {Promise<Given[]>} coming
 * @param {(path: string) => void} showFile
 */
async function take(coming, showFile) {
  try {
    const given = await coming;
    if (given.length === 1 && /\.html?$/i.test(given[0].path)) {
      // A parsed document runs no script and loads nothing.
      const shared = sharedInPage(new DOMParser().parseFromString(await given[0].file.text(), "text/html"));
      if (!shared) throw new Error(`\`${given[0].path}\` holds no game.`);
      return bringIn(shared, true);
    }
    const files = (await Promise.all(given.map(read))).flat();
    if (files.length === 0) throw new Error("There are no rules, sweeps or tables in that.");
    if (!isRolls(open.work)) return showFile(join(files));
    const main = files.find(({ path }) => kindOf(path) === "rules") ?? files[0];
    const playable = isRolls({ files }) || files.some(({ path }) => isPlayable(path)) ? files : [rulesFor(files), ...files];
    bringIn({ name: stem(main.path), files: playable }, true);
  } catch (error) {
    notify("work", `Nothing was opened. ${messageOf(error)}`);
  }
}

/** @param {(path: string) => void} showFile */
export function startAddingFiles(showFile) {
  const picker = element("picker", HTMLInputElement);
  const alone = (/** @type {File} */ file) => ({ path: directPath(file.name), file });
  onEachClick(document, "[data-pick-files]", () => picker.click());
  picker.onchange = () => {
    void take(Promise.resolve([...(picker.files ?? [])].map(alone)), showFile);
    picker.value = "";
  };
  const holdsFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files") ?? false;
  const highlight = (/** @type {boolean} */ isOn) => document.body.classList.toggle("page-dropping", isOn);
  addEventListener("dragover", (event) => highlight(holdsFiles(event)) && event.preventDefault());
  addEventListener("dragleave", () => highlight(false));
  // It is caught on its way down, or the editor would paste the file's text.
  const drop = (/** @type {DragEvent} */ event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    highlight(false);
    const each = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : file ? [alone(file)] : [];
    });
    void take(Promise.all(each).then((lists) => lists.flat()), showFile);
  };
  addEventListener("drop", drop, { capture: true });
}
