// Times the workbench in headless Chromium: node tests/browser/workbench.timing.js [PROGRAM]
import { appendFileSync } from "node:fs";
import { join } from "node:path";

import { bundledFolder, openBrowser } from "./support.js";
import { DISRUPTION_SLIDERS, newOwner, print, program, settled, time, timeSliders } from "./timing.support.js";
import { serve } from "./workbench.support.js";

async function measure(sweep, sliders, rules, ...options) {
  await using owner = newOwner();
  const folder = bundledFolder(owner);
  const { address } = await serve(owner, program, folder, `sweeps/${sweep}.toml`, ...options);
  const { page } = await openBrowser(owner, { viewport: { width: 1440, height: 900 } });
  await page.goto(address);
  await settled(page);
  const [moves, saves] = [await timeSliders(page, sliders), []];
  for (let save = 0; save < 9; save++) {
    await page.waitForTimeout(save * 17);
    saves.push(await time(page, () => appendFileSync(join(folder, `rules/${rules}.rules`), `# ${save}\n`)));
  }
  print(`${[sweep, ...options].join(" ")}, a slider`, moves);
  print(`${[sweep, ...options].join(" ")}, a saved file`, saves);
}

await measure("disruption", DISRUPTION_SLIDERS, "vasic");
await measure("disruption", DISRUPTION_SLIDERS, "vasic", "--engine", "simulate");
await measure("barrier-fight", ["max_turns"], "barrier");
