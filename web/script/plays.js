// What a game can play. A *play* is the path of a sweep or of rules. For any contest of the rules but their first,
// a colon and its number follow: unlike its name, that stays the same while the name is retyped.

import { baseName, isPlayable, kindOf } from "./files.js";

const NUMBER = /:(\d+)$/;

/** @param {string} play */
export function pathOf(play) {
  return play.replace(NUMBER, "");
}

/**
 * Those that the file itself declares. The core is not asked, since the list must outlast a mistake.
 * @param {GameFile | undefined} file
 */
function contestsIn(file) {
  if (kindOf(file?.path ?? "") !== "rules") return [];
  return [...(file?.text ?? "").matchAll(/^[ \t]*contest +([\p{L}\p{N}_]+)/gimu)].map(([, name]) => name);
}

/** @param {Version} version */
export function contestOf({ files, play }) {
  const contests = contestsIn(files.find(({ path }) => path === pathOf(play)));
  return contests[Number(NUMBER.exec(play)?.[1] ?? 1) - 1] ?? contests.at(-1);
}

/**
 * The play that is wanted if its file is there, or else the first sweep, or else the first rules that have a contest.
 * @param {GameFile[]} files
 * @param {string | null | undefined} wanted
 */
export function playable(files, wanted) {
  if (wanted && files.some(({ path }) => isPlayable(path) && path === pathOf(wanted))) return wanted;
  const file =
    files.find(({ path }) => kindOf(path) === "sweep") ??
    files.find((file) => contestsIn(file).length > 0) ??
    files.find(({ path }) => isPlayable(path));
  return file?.path ?? "game.rules";
}

/**
 * Under their headings.
 * @param {GameFile[]} files
 * @param {string} present It is among them, whatever its file now holds.
 */
export function offeredPlays(files, present) {
  const sweeps = files.filter(({ path }) => kindOf(path) === "sweep").map(({ path }) => ({ play: path, label: baseName(path) }));
  const contests = files.flatMap((file) =>
    contestsIn(file).map((label, position) => ({ play: position === 0 ? file.path : `${file.path}:${position + 1}`, label })),
  );
  if (![...sweeps, ...contests].some(({ play }) => play === present)) {
    contests.push({ play: present, label: contestOf({ files, play: present }) ?? baseName(pathOf(present)) });
  }
  return { Sweeps: sweeps, "Contests, with no sweep": contests };
}
