// The first screen's lists: the designer's own work, and the bundled games.

import { button, element, make } from "./dom.js";
import { baseName, isRolls } from "./files.js";
import { showFiles } from "./game.js";
import { notify } from "./notices.js";
import { onChange, open, openExample, show } from "./open-work.js";
import { allWork, remove, workWith } from "./storage.js";
import { NEW_GAME } from "./templates.js";

/** A card shows this many sweeps, and folds the rest away. */
const SHOWN_SWEEPS = 3;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Example} example */
function card({ name, about, sweeps, files }) {
  const title = name[0].toUpperCase() + name.slice(1);
  const item = (/** @type {Example["sweeps"][number]} */ sweep) => {
    const link = button("page-link", () => openExample({ name: title, files }, sweep.path), sweep.title);
    link.dataset.sweep = sweep.path;
    return make("li", {}, link);
  };
  const [first, rest] = [sweeps.slice(0, SHOWN_SWEEPS), sweeps.slice(SHOWN_SWEEPS)];
  const more = make("details", {}, make("summary", {}, `${rest.length} more`), make("ul", {}, ...rest.map(item)));
  const parts = [make("h3", {}, title), make("p", {}, about), make("ul", {}, ...first.map(item))];
  const made = make("article", { className: "page-card" }, ...parts, rest.length > 0 ? more : "");
  made.dataset.game = name;
  return made;
}

/** @param {Work} work */
function row(work) {
  const contents = isRolls(work) ? work.files[0].text?.trim().split("\n") : work.files.map((file) => baseName(file.path));
  const discard = () => {
    const bringBack = remove(work);
    const undo = () => {
      bringBack();
      listWork();
    };
    listWork();
    notify("work", `Removed ${work.name}.`, { Undo: undo });
  };
  return make(
    "li",
    {},
    button("page-link", () => show(workWith(work.id) ?? work, { isStep: true }), work.name),
    make("span", { className: "page-holds" }, contents?.join(", ") ?? ""),
    make("span", { className: "note" }, WHEN.format(work.changed)),
    Object.assign(button("button", discard, "Remove"), { ariaLabel: `Remove ${work.name}` }),
  );
}

function listWork() {
  const own = allWork().filter((work) => work.changed > 0 && work.id !== open.work.id);
  element("own").hidden = own.length === 0;
  element("works").replaceChildren(...own.map(row));
}

/** @param {Example[]} examples */
export function startGallery(examples) {
  element("gallery").append(...examples.map(card));
  element("new-game").onclick = () => {
    openExample(NEW_GAME);
    showFiles();
  };
  onChange((changed) => (changed === "work" || changed === "others") && isRolls(open.work) && listWork());
}
