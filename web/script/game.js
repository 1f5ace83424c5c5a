// A game's screen: its files beside the workbench, of which this page is the host.

import { mount } from "../../src/workbench/script/workbench.js";
import { element, make, onEachClick } from "./dom.js";
import { isRolls } from "./files.js";
import { change, moveTo, onChange, open, show } from "./open-work.js";
import { offeredPlays } from "./plays.js";
import { updatesOf } from "./requests.js";
import { chosenLayout, pinsOf, storeLayout, storePin } from "./storage.js";
import { PAUSE_MS } from "./tabs.js";

const MOST_VERSIONS = 50;
/** Narrower than this, the files and the odds are shown one at a time. */
const ROOMY = matchMedia("(width >= 900px)");

/**
 * The versions of the files that were last played or asked for, by their names. Any worker can be handed them.
 * @type {Map<string, Version>}
 */
const versions = new Map();

/**
 * @param {string} name
 * @param {Version} version
 */
function remember(name, version) {
  versions.delete(name);
  versions.set(name, version);
  for (const old of [...versions.keys()].slice(0, -MOST_VERSIONS)) versions.delete(old);
}

/**
 * The earlier versions that a query names.
 * @param {URLSearchParams} query
 */
function earlierVersions(query) {
  return ["pin", "good"].flatMap((key) => {
    const name = query.get(key);
    const version = name === null ? undefined : (versions.get(name) ?? new Map(pinsOf(open.work)).get(name));
    if (name === null || !version) return [];
    remember(name, version);
    if (key === "pin") storePin(open.work, name, version);
    return [/** @type {[string, Version]} */ ([name, version])];
  });
}

/** @param {import("./tabs.js").Tabs} tabs */
function mountWorkbench(tabs) {
  return mount(element("workbench"), {
    async *ask(kind, query, signal) {
      const present = { files: open.work.files, play: open.play };
      /** @type {Mistake | undefined} */
      let mistake;
      for await (const line of updatesOf({ present, earlier: earlierVersions(query), kind, query: [...query] }, signal)) {
        const update = JSON.parse(line);
        if (update.version) remember(update.version, present);
        mistake = update.mistake ?? mistake;
        if (kind === "updates" && present.files === open.work.files) tabs.showPlayedMistake(mistake);
        yield update;
      }
    },
    address: { read: () => open.at, write: moveTo },
  });
}

function showBar() {
  const name = element("name", HTMLInputElement);
  if (document.activeElement !== name) name.value = open.work.name;
  const option = (/** @type {{ play: string, label: string }} */ { play, label }) =>
    make("option", { value: play, selected: play === open.play }, label);
  const groups = Object.entries(offeredPlays(open.work.files, open.play)).filter(([, plays]) => plays.length > 0);
  element("play").replaceChildren(...groups.map(([label, plays]) => make("optgroup", { label }, ...plays.map(option))));
}

function layOut() {
  const fitting = chosenLayout() === "both" && !ROOMY.matches ? "odds" : chosenLayout();
  element("game-screen").dataset.view = fitting;
  for (const one of element("views").querySelectorAll("button")) one.ariaPressed = String(one.dataset.view === fitting);
}

/** Brings the files into sight, if they are not. */
export function showFiles() {
  if (element("game-screen").dataset.view === "odds") storeLayout(ROOMY.matches ? "both" : "files");
  layOut();
}

/** @param {import("./tabs.js").Tabs} tabs */
export function startGame(tabs) {
  /** @type {ReturnType<typeof mount> | null} */
  let workbench = null;
  let typing = 0;

  onChange((changed) => {
    if (changed === "others") return;
    if (changed === "work") {
      clearTimeout(typing);
      workbench?.unmount();
      workbench = isRolls(open.work) ? null : mountWorkbench(tabs);
    }
    if (changed === "files") {
      clearTimeout(typing);
      typing = setTimeout(() => workbench?.refresh(), PAUSE_MS);
    }
    if (changed === "play") workbench?.restart();
    if (changed === "at") workbench?.followAddress();
    showBar();
  });

  const [name, play] = [element("name", HTMLInputElement), element("play", HTMLSelectElement)];
  name.oninput = () => change({ name: name.value.trim() || "My game" });
  name.onblur = showBar;
  play.onchange = () => show(open.work, { play: play.value, isStep: true });
  onEachClick(element("views"), "button", ({ dataset }) => {
    storeLayout(dataset.view);
    layOut();
  });
  ROOMY.onchange = layOut;
  layOut();
}
