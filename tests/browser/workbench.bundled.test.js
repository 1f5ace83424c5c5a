// Every setting that a bundled sweep offers as an axis is plotted.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { test } from "node:test";

import { bundledFolder, root } from "./support.js";
import { openFolder } from "./workbench.support.js";

const sweeps = globSync("{sweeps,games}/**/*.toml", { cwd: root });

for (const sweep of sweeps.sort()) {
  test(`${sweep} plots all that it offers`, async (t) => {
    const { ui, errors } = await openFolder(t, bundledFolder(t), sweep);
    const hasOdds = () => ui.waitForSelector(".workbench:not([data-stage=begun])", { timeout: 300_000 });
    await hasOdds();
    await ui.waitForSelector("#x optgroup", { state: "attached" });
    if (await ui.isEnabled("#y")) await ui.selectOption("#y", "");
    await hasOdds();
    const names = await ui.locator("#x optgroup option").allTextContents();
    for (const name of names) {
      await ui.selectOption("#x", name);
      await hasOdds();
      const titles = await ui.locator(".squares button").evaluateAll((all) => all.map((square) => square.title));
      assert.equal(await ui.innerText(".alerts"), "", name);
      assert.ok(titles.length > 1 && titles.every((title) => title.startsWith(`${name} = `)), `${name}: ${titles}`);
    }
    t.diagnostic(`${names.length} settings`);
    assert.deepEqual(errors, []);
  });
}
