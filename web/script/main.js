// The page: rolls and a gallery on its first screen, and a game's files beside the workbench on its second.

import { startAddingFiles } from "./adding-files.js";
import { element, messageOf, onEachClick } from "./dom.js";
import { startFileMenu } from "./file-menu.js";
import { isRolls } from "./files.js";
import { startGallery } from "./gallery.js";
import { startGame } from "./game.js";
import { notify } from "./notices.js";
import { onChange, open, start } from "./open-work.js";
import { startReference } from "./reference.js";
import { startRolls } from "./rolls.js";
import { startSharing } from "./sharing.js";
import { Tabs } from "./tabs.js";
import { quickWorkers } from "./workers.js";

/** @param {Calls["catalogue"]["answer"]} catalogue */
function begin({ games, vocabulary }) {
  // This comes first, so that a screen has its size when its parts hear of the change.
  onChange((changed) => {
    const isHome = isRolls(open.work);
    document.title = isHome ? "Oddsmith" : `${open.work.name} · Oddsmith`;
    document.body.dataset.screen = isHome ? "home" : "game";
    element("home").hidden = !isHome;
    element("game-screen").hidden = isHome;
    if (changed === "work") element("home").scrollTop = 0;
  });
  const tabs = new Tabs(vocabulary);
  startRolls(vocabulary);
  startGallery(games);
  startGame(tabs);
  startFileMenu(tabs);
  startAddingFiles((path) => tabs.select(path));
  startSharing();
  onEachClick(document, "[data-close]", (clicked) => clicked.closest("dialog")?.close());
  start();
}

startReference();
quickWorkers.call("catalogue", {}).then(begin, (error) => {
  notify("core", `Oddsmith cannot start here (${messageOf(error)}). It needs a browser of 2024 or later, with WebAssembly turned on.`);
});
