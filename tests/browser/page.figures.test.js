// The committed page must give the figures of the program as it is now. If this fails, run web/build.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { bundledSweeps, drop, exportedCommand, openBundled, openPage } from "./page.support.js";
import { downloaded, folderWith, oddsmith } from "./support.js";

/** With more than one core, the long sweeps are played in parts. */
const before = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });

/** Every cell of the open sweep, against the program's in a copy of its game. */
async function assertSameFigures(page, folder, args) {
  const ours = String(await downloaded(() => page.click("[data-download=csv]"))).split("\n");
  await page.keyboard.press("Escape");
  oddsmith(folder, ...args, "--no-report", "--out", "out");
  const theirs = oddsmith(folder, "table", "out", "--format", "csv").split("\n");
  assert.ok(theirs.length > 2);
  theirs.forEach((line, number) => assert.equal(ours[number], line, `line ${number + 1}`));
  assert.equal(ours.length, theirs.length);
}

function copyOf(t, game) {
  const folder = folderWith(t, {});
  oddsmith(folder, "init", game, "--from", game);
  return join(folder, game);
}

test("every bundled sweep gives the program's figures", async (t) => {
  const { page, errors } = await openPage(t, { before });
  const [folder, sweeps] = [folderWith(t, {}), await bundledSweeps(page)];
  oddsmith(folder, "init", "all");
  assert.equal(sweeps.length, globSync("all/**/*.toml", { cwd: folder }).length);
  for (const [game, sweep] of sweeps) {
    await t.test(`${game}: ${sweep}`, async (t) => {
      await openBundled(page, game, sweep);
      await assertSameFigures(page, copyOf(t, game), await exportedCommand(page));
    });
  }
  assert.deepEqual(errors, []);
});

// The workbench solves these exactly, where `run` simulates them.
for (const [game, sweep] of [["vasic", "sweeps/disruption.toml"], ["barrier", "sweeps/barrier-fight.toml"]]) {
  test(`${sweep} gives the tallies of a plain \`run\` when it is simulated`, async (t) => {
    const { page, errors } = await openPage(t, { before });
    const folder = copyOf(t, game);
    await openBundled(page, game, sweep);
    await drop(page, { [basename(sweep)]: `engine = "simulate"\n${readFileSync(join(folder, sweep), "utf8")}` });
    await page.locator("#page-notices", { hasText: "Replaced" }).waitFor();
    await exportedCommand(page);
    await assertSameFigures(page, folder, ["run", sweep]);
    assert.deepEqual(errors, []);
  });
}
