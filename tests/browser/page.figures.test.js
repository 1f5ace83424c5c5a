// The committed page must give the figures of the program as it is now. If this fails, run web/build.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { bundledSweeps, exportedCommand, openBundled, openPage } from "./page.support.js";
import { downloaded, folderWith, oddsmith } from "./support.js";

test("every bundled sweep gives the program's figures", async (t) => {
  // With more than one core, the long sweeps are played in parts.
  const before = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
  const { page, errors } = await openPage(t, { before });
  const [folder, sweeps] = [folderWith(t, {}), await bundledSweeps(page)];
  oddsmith(folder, "init", "all");
  const bundled = globSync("all/**/*.toml", { cwd: folder });
  assert.equal(sweeps.length, bundled.length);
  for (const [game, sweep] of sweeps) {
    await t.test(`${game}: ${sweep}`, async () => {
      await openBundled(page, game, sweep);
      const command = await exportedCommand(page);
      const csv = String(await downloaded(() => page.click("[data-download=csv]")));
      await page.keyboard.press("Escape");
      oddsmith(folder, "init", game, "--from", game);
      oddsmith(join(folder, game), ...command, "--out", "out");
      const lines = oddsmith(join(folder, game), "table", "out", "--format", "csv").split("\n");
      assert.ok(lines.length > 2);
      csv.split("\n").forEach((line, number) => assert.equal(line, lines[number], `line ${number + 1}`));
      assert.equal(csv.split("\n").length, lines.length);
    });
  }
  assert.deepEqual(errors, []);
});
