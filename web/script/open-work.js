// The work that this tab has open, and its address: `#work=ID&play=PATH&at=STATE`.
// Every edit goes through `change`, and so is stored before anything is done with it.

import { isRolls, ROLLS } from "./files.js";
import { dismiss, notify } from "./notices.js";
import { playable } from "./plays.js";
import { fingerprint, sharedInPage, unpacked } from "./shared-work.js";
import { allWork, isStored, newWork, store, storeView, viewOf, watchOtherTabs, workWith } from "./storage.js";

const FIRST_ROLLS = "3d6\n2d10\nd20";

/**
 * What has become different: all of the work, its files or name, what is played, the workbench's state,
 * or only what else is stored.
 * @typedef {"work" | "files" | "play" | "at" | "others"} Change
 */

/** @type {((change: Change) => void)[]} */
const listeners = [];

/** Only this module assigns to it. */
export const open = { work: lastRolls(), play: "", at: "" };

/** @param {(change: Change) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Change} change */
function tell(change) {
  for (const listener of listeners) listener(change);
}

function lastRolls() {
  const first = { name: "Rolls", files: [{ path: ROLLS, text: FIRST_ROLLS }], origin: "", changed: 0 };
  return allWork().find((work) => isRolls(work) && work.origin === "") ?? newWork(first);
}

/** @param {boolean} isStep Whether Back is to undo it. */
function writeAddress(isStep) {
  const { work, play, at } = open;
  const parts = new URLSearchParams({ work: work.id, ...(isRolls(work) ? {} : { play, at }) });
  const address = workWith(work.id) === null ? "#home" : `#${parts}`;
  if (address !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", address);
  if (!isRolls(work)) storeView(work, play, at);
}

function warnIfUnstored() {
  if (isStored(open.work) || open.work.changed === 0) return dismiss("storage");
  notify(
    "storage",
    "The browser will not store this work, so it is gone when this tab closes. Keep it with Share, or make room by removing other work.",
  );
}

/**
 * @param {Work} work
 * @param {{ play?: string | null, at?: string | null, isStep: boolean }} place Whatever is left out is as it last was.
 */
export function show(work, { play, at, isStep }) {
  const [before, view] = [{ ...open }, viewOf(work)];
  open.work = work;
  open.play = playable(work.files, play ?? view.play);
  open.at = at ?? new Map(view.states).get(open.play) ?? "";
  writeAddress(isStep);
  if (work.id !== before.work.id) dismiss("work");
  warnIfUnstored();
  if (work.id !== before.work.id) return tell("work");
  if (work.revision !== before.work.revision) tell("files");
  if (open.play !== before.play) tell("play");
  else if (open.at !== before.at) tell("at");
}

/**
 * @param {Partial<Pick<Work, "files" | "name">>} edits
 * @param {string} [play] If the file that is played has a new path.
 */
export function change(edits, play = open.play) {
  const before = { ...open };
  open.work = store({ ...open.work, ...edits, changed: Date.now() });
  open.play = playable(open.work.files, play);
  if (open.work.id !== before.work.id) {
    notify("work", "Another tab changed this meanwhile. Both versions are kept under Your work, and this one is the copy.");
  }
  warnIfUnstored();
  writeAddress(false);
  tell("files");
  if (open.play !== before.play) tell("play");
}

/**
 * @param {string} at
 * @param {boolean} isStep
 */
export function moveTo(at, isStep) {
  open.at = at;
  writeAddress(isStep);
}

/**
 * Opens shared work as new work, beside all that there is.
 * @param {SharedWork} shared
 * @param {boolean} isStep
 */
export function bringIn(shared, isStep) {
  const work = store(newWork({ name: shared.name, files: shared.files, origin: fingerprint(shared), changed: Date.now() }));
  show(work, { play: shared.play, at: shared.at, isStep });
}

/**
 * An example opens with its files as they are bundled, whatever has been made of it before.
 * @param {SharedWork} example
 * @param {string} [play]
 */
export function openExample(example, play) {
  const origin = fingerprint(example);
  const unedited = allWork().find((work) => work.origin === origin && work.changed === 0);
  show(unedited ?? store(newWork({ name: example.name, files: example.files, origin, changed: 0 })), { play, isStep: true });
}

/**
 * A link or a page that is opened again goes on from where it was left.
 * @param {SharedWork} shared
 */
function receive(shared) {
  const origin = fingerprint(shared);
  const known = allWork().find((work) => work.origin === origin);
  if (!known) return bringIn(shared, false);
  show(known, { isStep: false });
  if (JSON.stringify(known.files) !== JSON.stringify(shared.files) || open.at !== (shared.at ?? "")) {
    notify("work", "You have opened this before, and it has your changes.", {
      "Open it as it was sent": () => bringIn(shared, true),
    });
  }
}

function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [link, id] = [parts.get("link"), parts.get("work")];
  const shared = link === null ? null : unpacked(link);
  const inPage = location.hash === "" ? sharedInPage(document) : null;
  const work = id === null ? null : workWith(id);
  if (shared ?? inPage) return receive(/** @type {SharedWork} */ (shared ?? inPage));
  if (work) return show(work, { play: parts.get("play"), at: parts.get("at"), isStep: false });
  show(lastRolls(), { isStep: false });
  if (link !== null) notify("work", "This link is cut short or garbled. Ask for it again, or for a saved page.");
  if (id !== null) {
    notify("work", "This address names work that this browser does not have. To pass work on, use Share.");
  }
}

export function start() {
  addEventListener("popstate", followAddress);
  watchOtherTabs((id) => {
    const theirs = id === open.work.id && isStored(open.work) ? workWith(id) : null;
    if (theirs) show(theirs, { play: open.play, at: open.at, isStep: false });
    tell("others");
  });
  const first = open.work.id;
  followAddress();
  if (open.work.id === first) tell("work");
}
