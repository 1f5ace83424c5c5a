// Making, renaming, downloading and removing a game's files.

import { download, element, onEachClick } from "./dom.js";
import { baseName, directPath, kindOf, savedBytes } from "./files.js";
import { notify } from "./notices.js";
import { change, open } from "./open-work.js";
import { pathOf } from "./plays.js";
import { NEW_RULES, NEW_TABLE, newSweep } from "./templates.js";
import { quickWorkers } from "./workers.js";

/**
 * Asks for a path that no other file has.
 * @param {string} offered Its ending is added to a name that lacks it.
 * @param {string | null} own
 * @param {(path: string) => void} use
 */
function askForPath(offered, own, use) {
  const [dialog, field] = [element("naming", HTMLDialogElement), element("file-name", HTMLInputElement)];
  const ending = /\.\w+$/.exec(offered)?.[0] ?? "";
  const refuse = (/** @type {string} */ cause) => element("naming-refusal").replaceChildren(cause);
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const typed = directPath(field.value.trim());
    const path = kindOf(typed) === kindOf(offered) ? typed : typed + ending;
    if (baseName(path) === ending || /["*:<>?|]/.test(path)) return refuse('Type a name, with none of " * : < > ? |');
    if (open.work.files.some((file) => file.path !== own && file.path.toLowerCase() === path.toLowerCase())) {
      return refuse(`There is a ${path} already.`);
    }
    dialog.close();
    use(path);
  };
  refuse("");
  field.value = offered;
  dialog.showModal();
  field.setSelectionRange(offered.length - baseName(offered).length, offered.length - ending.length);
}

/** @param {string} path */
async function startingText(path) {
  if (kindOf(path) !== "sweep") return kindOf(path) === "rules" ? NEW_RULES : NEW_TABLE;
  const { files } = open.work;
  const rules = [pathOf(open.play), ...files.map((file) => file.path)].find((path) => kindOf(path) === "rules") ?? "game.rules";
  return newSweep(path, rules, (await quickWorkers.call("inspect", { files, path: rules })).names ?? []);
}

/** @param {import("./tabs.js").Tabs} tabs */
export function startFileMenu(tabs) {
  const menu = element("file-menu");
  const add = (/** @type {GameFile} */ file) => {
    change({ files: [...open.work.files, file] });
    tabs.select(file.path);
  };
  /**
   * @param {string} name
   * @param {(file: GameFile) => void} act
   */
  const forOpenFile = (name, act) => {
    element(name).onclick = () => open.work.files.filter(({ path }) => path === tabs.path).forEach(act);
  };

  menu.addEventListener("beforetoggle", () => {
    const { bottom, right } = /** @type {Element} */ (menu.previousElementSibling).getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${document.documentElement.clientWidth - right}px auto auto`;
  });
  menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
  onEachClick(menu, "[data-new]", ({ dataset }) =>
    askForPath(`new.${dataset.new}`, null, async (path) => add({ path, text: await startingText(path) })),
  );
  forOpenFile("download-file", (file) => download(baseName(file.path), savedBytes(file)));
  forOpenFile("rename", ({ path: old }) =>
    askForPath(old, old, (path) => {
      const files = open.work.files.map((file) => (file.path === old ? { ...file, path } : file));
      change({ files }, pathOf(open.play) === old ? path + open.play.slice(old.length) : open.play);
      tabs.select(path);
    }),
  );
  forOpenFile("remove", (file) => {
    change({ files: open.work.files.filter((other) => other !== file) });
    const isTaken = () => open.work.files.some(({ path }) => path === file.path);
    const undo = () => add(isTaken() ? { ...file, path: file.path.replace(/(\.\w+)?$/, "-removed$1") } : file);
    notify("work", `Removed \`${file.path}\`.`, { Undo: undo });
  });
}
