// Times the workbench in headless Chromium: node tests/browser/workbench.timing.js PROGRAM
import { appendFileSync, cpSync } from "node:fs";
import { join, resolve } from "node:path";

import { folderWith, openBrowser, root } from "./support.js";
import { serve } from "./workbench.support.js";

const cleanups = [];
const owner = { after: (cleanup) => cleanups.unshift(cleanup) };
const program = resolve(process.argv[2] ?? join(root, "target/release/oddsmith"));
const folder = folderWith(owner, {});
for (const part of ["rules", "sweeps"]) cpSync(join(root, part), join(folder, part), { recursive: true });

const settled = (page) => page.waitForSelector(".workbench[data-stage=done]");

/** Milliseconds from an action until the first odds, the final ones and the verdicts have been painted. */
async function time(page, act) {
  await page.evaluate(() => {
    const workbench = document.querySelector(".workbench");
    const now = () => performance.timeOrigin + performance.now();
    const painted = (stages) =>
      new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!stages.includes(workbench.dataset.stage)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(now())));
        });
        observer.observe(workbench, { attributeFilter: ["data-stage"] });
      });
    window.pressed = null;
    addEventListener("keydown", (event) => (window.pressed = performance.timeOrigin + event.timeStamp), { once: true });
    window.painted = Promise.all([["rough", "judging", "done"], ["judging", "done"], ["done"]].map(painted));
  });
  const acted = Date.now();
  await act();
  const [pressed, painted] = await page.evaluate(async () => [window.pressed, await window.painted]);
  await settled(page);
  return painted.map((moment) => moment - (pressed ?? acted));
}

function print(what, times) {
  const at = (column, share) => {
    const sorted = times.map((time) => time[column]).sort((a, b) => a - b);
    return sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  };
  const figures = (column) => `median ${at(column, 0.5)} ms, worst ${at(column, 1)} ms`;
  console.log(`${what} (${times.length} times): first odds ${figures(0)}; final odds ${figures(1)}; verdicts ${figures(2)}`);
}

async function measure(sweep, sliders, rules, ...options) {
  const { address } = await serve(owner, program, folder, `sweeps/${sweep}.toml`, ...options);
  const { page } = await openBrowser(owner, { viewport: { width: 1440, height: 900 } });
  await page.goto(address);
  await settled(page);
  // Every move leads to settings that have not been seen before.
  const [moves, saves] = [[], []];
  for (const slider of sliders) {
    await page.focus(`#slider-${slider}`);
    for (let step = 0; step < 8; step++) moves.push(await time(page, () => page.keyboard.press("ArrowRight")));
  }
  for (let save = 0; save < 9; save++) {
    await page.waitForTimeout(save * 17);
    saves.push(await time(page, () => appendFileSync(join(folder, `rules/${rules}.rules`), `# ${save}\n`)));
  }
  print(`${[sweep, ...options].join(" ")}, a slider`, moves);
  print(`${[sweep, ...options].join(" ")}, a saved file`, saves);
}

try {
  const sliders = ["disrupt_default", "defender_skill", "shrug_margin", "accepted_miss", "target_bonus"];
  await measure("disruption", sliders, "vasic");
  await measure("disruption", sliders, "vasic", "--engine", "simulate");
  await measure("barrier-fight", ["max_turns"], "barrier");
} finally {
  for (const cleanup of cleanups) await cleanup();
}
