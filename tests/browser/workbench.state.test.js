// The workbench's one state: what changes it, and undo, redo and Back.
import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { program } from "./support.js";
import { MARKUP, RULES, isServed, open, serve } from "./workbench.support.js";

test("a value that is refused or cannot be played says why, and the good one stays", async (t) => {
  const { page, ui, type, reading, chips, click } = await open(t);
  await type("target", "12");
  assert.equal(await reading(), "45.0%");
  const address = page.url();
  for (const [text, reason] of [["99", /5 to 25/], ["99", /5 to 25/], ["5", /division by zero/]]) {
    await type("target", text);
    assert.deepEqual([await reading(), await chips(), await ui.inputValue("#value-target")], ["45.0%", ["target = 12"], "12"]);
    assert.match(await ui.textContent("#refusal"), reason);
    assert.equal(page.url(), address);
  }
  await click("Undo");
  assert.deepEqual([await chips(), await ui.innerText(".alerts")], [[], ""]);
});

test("on an axis a corrected value stands, and Escape cancels typing", async (t) => {
  const { page, ui, type, settled, chips } = await open(t);
  await type("skill", "three");
  await settled();
  await type("skill", "3");
  assert.deepEqual([await chips(), await ui.inputValue("#value-skill"), await ui.innerText(".alerts")], [[], "3", ""]);
  await ui.fill("#value-target", "7");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.deepEqual([await chips(), await ui.inputValue("#value-target")], [[], "15"]);
});

test("of changes that come faster than their answers, only the bad one is lost", async (t) => {
  const { ui, chips } = await open(t);
  await ui.evaluate(() => {
    for (const [name, value] of [["luck", "1"], ["target", "99"], ["armour", "1..3"]]) {
      const field = Object.assign(document.getElementById(`value-${name}`), { value });
      field.dispatchEvent(new Event("input", { bubbles: true }));
      field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    }
  });
  assert.deepEqual(await chips(), ["luck = 1", "armour = 1..3"]);
  assert.match(await ui.textContent("#refusal"), /target.*cannot be 99/);
});

test("undo, redo, Back and Forward go a step at a time, and the address keeps up", async (t) => {
  const { page, ui, errors, type, click, chips, settled } = await open(t);
  const steps = [[[], page.url()]];
  for (const [name, text] of [["target", "12"], ["luck", "1"]]) {
    await type(name, text);
    steps.push([await chips(), page.url()]);
  }
  const isAt = async (step) => {
    await ui.waitForFunction((count) => document.querySelectorAll("#changes .chip").length === count, step);
    assert.deepEqual([await chips(), await page.evaluate(() => location.href)], steps[step]);
  };
  const travel = (way) => () => page.evaluate((way) => history.go(way), way);
  const keys = (keys) => () => page.keyboard.press(keys);
  const moves = [
    [travel(-1), 1], [travel(-1), 0], [travel(1), 1], [() => click("Redo"), 2],
    [() => click("Undo"), 1], [keys("Control+z"), 0], [keys("Control+Shift+z"), 1], [keys("Control+y"), 2],
  ];
  for (const [move, step] of moves) {
    await move();
    await isAt(step);
  }

  // The address of a slider in motion is written late, and must not land on the state that Back leads to.
  await ui.focus("#slider-target");
  await page.keyboard.press("ArrowRight");
  await settled();
  await page.keyboard.press("ArrowRight");
  await page.evaluate(() => history.back());
  await page.waitForTimeout(600);
  const [shown, address] = [await chips(), await page.evaluate(() => decodeURIComponent(location.href))];
  assert.ok(shown.every((chip) => address.includes(chip.replace(" = ", "="))), `${shown} at ${address}`);
  assert.notEqual(shown[0], "target = 14");
  assert.deepEqual(errors, []);
});

test("a double click on a chip takes back one change", async (t) => {
  const { page, ui, type, chips } = await open(t);
  await type("target", "12");
  await type("luck", "1");
  await chips();
  const { x, y, height } = await ui.locator(".chip").first().boundingBox();
  const point = [x + 20, y + height / 2];
  await page.mouse.click(...point);
  assert.deepEqual(await chips(), ["luck = 1"]);
  // A driven Firefox counts clicks by the clock, so on a slow machine it would give no second half.
  const hit = await ui.evaluate((point) => {
    const target = document.elementFromPoint(...point);
    target.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
    return target.textContent;
  }, point);
  assert.deepEqual([hit, await chips()], ["luck = 1", ["luck = 1"]]);
});

test("a part that a rename leaves behind is named, and works again when the rename is undone", async (t) => {
  const { ui, save, type, reading } = await open(t);
  await type("luck", "2");
  await ui.selectOption("#metric", "error_max");
  assert.equal(await reading(), "12 mi");
  await save("game.rules", RULES.replaceAll("luck", "fortune").replace("measure error", "measure miss"));
  await ui.getByText("The change to luck is left out").waitFor();
  assert.match(await ui.textContent("#notices"), /The plotted metric is left out/);
  await save("game.rules", RULES);
  await ui.locator("#notices .notice").first().waitFor({ state: "detached" });
  assert.equal(await reading(), "12 mi");
});

test("a reload brings back the whole state, also with a stranger's part in the address", async (t) => {
  const bench = await open(t);
  const { page, type, click, square, settled } = bench;
  await click("Pin");
  await type("target", "12");
  await bench.ui.selectOption("#value-style", MARKUP);
  await bench.ui.selectOption("#metric", "error_mean");
  await settled();
  await square(3, 2).click();
  await settled();
  const before = await bench.ui.innerText("#results");
  assert.match(before, /The change in error_mean since the pin/);
  await page.evaluate(() => history.replaceState(null, "", `${location.href}&utm_source=x&try=%7B%22all%22:null%7D`));
  await page.reload();
  await settled();
  assert.equal(await bench.ui.innerText("#results"), before);
  assert.equal(await bench.ui.inputValue("#value-target"), "12");
});

test("a served page says when its server is away, and goes on when it is back", { skip: !isServed }, async (t) => {
  const { page, folder, address, stop, type, reading, stage } = await open(t);
  await type("target", "12");
  assert.equal(await reading(), "45.0%");
  await stop();
  await page.locator("#offline", { hasText: "The workbench has stopped" }).waitFor();
  await type("target", "9");
  await stage("lost");
  assert.equal(await page.inputValue("#value-target"), "12");
  assert.equal(await page.locator(".result[aria-busy=false]").count(), 0);
  await serve(t, program, folder, "game.toml", "--port", new URL(address).port);
  assert.equal(await reading(), "45.0%");

  // Many editors write a new file and rename it over the old one.
  writeFileSync(join(folder, "new"), RULES.replace("d20 +", "d20 + 1 +"));
  renameSync(join(folder, "new"), join(folder, "game.rules"));
  await page.locator('.squares [title="skill = 0, armour = 0: 50.0%"]').waitFor();
  assert.equal(await page.innerText(".alerts"), "");
});
