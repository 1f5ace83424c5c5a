// Every setting that a bundled sweep offers as an axis is plotted.
import assert from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { bundledFolder, root } from "./support.js";
import { openFolder } from "./workbench.support.js";

/** What is offered does not depend on the engine, and a few trials keep hundreds of plots quick. */
function withFewTrials(sweep) {
  return `engine = "simulate"\ntrials = 64\n${sweep.replace(/^(engine|trials|precision) =.*/gm, "")}`;
}

/** In the browser, since a round trip for each step would take longer than the plots. */
async function plotEach() {
  const workbench = document.querySelector(".workbench");
  const hasOdds = async () => {
    while (workbench.dataset.stage === "begun") await new Promise((resolve) => setTimeout(resolve, 10));
  };
  const pick = (id, value) => {
    Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change", { bubbles: true }));
    return hasOdds();
  };
  await hasOdds();
  if (!document.getElementById("y").disabled) await pick("y", "");
  const plots = [];
  for (const name of [...document.querySelectorAll("#x optgroup option")].map(({ value }) => value)) {
    await pick("x", name);
    const titles = [...document.querySelectorAll(".squares button")].map(({ title }) => title);
    plots.push({ name, titles, alerts: document.querySelector(".alerts").textContent.trim() });
  }
  return plots;
}

for (const sweep of globSync("{sweeps,games}/**/*.toml", { cwd: root }).sort()) {
  test(`${sweep} plots all that it offers`, { timeout: 600_000 }, async (t) => {
    const folder = bundledFolder(t);
    writeFileSync(join(folder, sweep), withFewTrials(readFileSync(join(folder, sweep), "utf8")));
    const { ui, errors } = await openFolder(t, folder, sweep);
    await ui.waitForSelector("#x optgroup", { state: "attached" });
    const plots = await ui.evaluate(plotEach);
    for (const { name, titles, alerts } of plots) {
      assert.equal(alerts, "", name);
      assert.ok(titles.length > 1 && titles.every((title) => title.startsWith(`${name} = `)), `${name}: ${titles}`);
    }
    assert.ok(plots.length > 0);
    t.diagnostic(`${plots.length} settings`);
    assert.deepEqual(errors, []);
  });
}
