// What the two scripts that time the workbench and the page share.
import { join, resolve } from "node:path";

import { root } from "./support.js";

/** The first argument, or else a release build. */
export const program = resolve(process.argv[2] ?? join(root, "target/release/oddsmith"));

/** Stands in for a test, as the owner of folders, servers and browsers. */
export function newOwner() {
  const cleanups = [];
  return {
    after: (cleanup) => cleanups.unshift(cleanup),
    async [Symbol.asyncDispose]() {
      for (const cleanup of cleanups) await cleanup();
    },
  };
}

export const settled = (page) => page.waitForSelector(".workbench[data-stage=done]");

/** Milliseconds from an action until the first odds, the final ones and the verdicts have been painted. */
export async function time(page, act) {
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

export function print(what, times) {
  const at = (column, share) => {
    const sorted = times.map((time) => time[column]).sort((a, b) => a - b);
    return sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  };
  const figures = (column) => `median ${at(column, 0.5)} ms, worst ${at(column, 1)} ms`;
  console.log(`${what} (${times.length} times): first odds ${figures(0)}; final odds ${figures(1)}; verdicts ${figures(2)}`);
}

export const DISRUPTION_SLIDERS = ["disrupt_default", "defender_skill", "shrug_margin", "accepted_miss", "target_bonus"];

/** Every move leads to settings that have not been seen before. */
export async function timeSliders(page, sliders) {
  const moves = [];
  for (const slider of sliders) {
    await page.focus(`#slider-${slider}`);
    for (let step = 0; step < 8; step++) moves.push(await time(page, () => page.keyboard.press("ArrowRight")));
  }
  return moves;
}
