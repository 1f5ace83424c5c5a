// What the workbench shows, in either host.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { downloaded, folderWith, oddsmith } from "./support.js";
import { HEAD, MARKUP, RULES, SWEEP, open, openFolder } from "./workbench.support.js";

test("a dragged slider moves the heatmap, the curves, the distribution and the verdicts, in one step", async (t) => {
  const { page, ui, errors, reading, click, chips } = await open(t);
  const panes = () => Promise.all(["#heatmap", "#curves", "#distribution"].map((id) => ui.innerHTML(`${id} svg`)));
  const before = await panes();
  assert.equal(await reading(), "30.0%");
  assert.match(await ui.textContent("#tally"), /1 of 1 hold/);

  const { x, y, width, height } = await ui.locator("#slider-target").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.4, y + height / 2, { steps: 3 });
  assert.notEqual(await reading(), "30.0%");
  await page.mouse.move(x + 8 + (width - 16) / 4, y + height / 2, { steps: 12 });
  await page.mouse.up();
  assert.equal(await reading(), "55.0%");
  assert.equal(await ui.inputValue("#value-target"), "10");
  (await panes()).forEach((svg, index) => assert.notEqual(svg, before[index]));
  assert.match(await ui.textContent("#tally"), /Fails: Never a sure thing/);

  await click("Undo");
  assert.deepEqual([await reading(), await chips()], ["30.0%", []]);
  assert.equal(await ui.textContent("#heading"), MARKUP);
  assert.deepEqual(errors, []);
});

test("each setting has its doc, range and assumption, and can be searched for", async (t) => {
  const { ui, reading } = await open(t);
  const shown = () => ui.locator(".control:visible label").allTextContents();
  assert.deepEqual(await shown(), ["skill", "armour", "style", "target", "luck", "blessed"]);
  assert.match(await ui.innerText("[data-name=target]"), /The roll to reach.*\(5 to 25\).*assumed the text gives none/s);
  await ui.fill("#search", "FIGHTS");
  assert.deepEqual(await shown(), ["skill"]);
  await ui.fill("#search", "blessed");
  await ui.check("#value-blessed");
  assert.equal(await reading(), "35.0%");
  assert.deepEqual(await shown(), ["blessed"]);
});

test("the pickers choose the metric and the axes, and an axis that is not plotted is a control", async (t) => {
  const { ui, errors, reading, settled, chips } = await open(t);
  await ui.selectOption("#value-style", MARKUP);
  assert.equal(await reading(), "40.0%");
  await ui.selectOption("#metric", "error_max");
  assert.equal(await reading(), "12 mi");
  await ui.selectOption("#x", "armour");
  await settled();
  assert.match(await ui.textContent("#heatmap h3"), /by armour and skill/);
  await ui.selectOption("#x", "luck");
  await settled();
  assert.equal(await ui.locator(".squares button").count(), 13 * 5);
  await ui.click('.squares [title^="luck = -3, skill = 1:"]');
  assert.deepEqual([await chips(), await ui.inputValue("#value-luck")], [["luck = -3"], "-3"]);
  assert.deepEqual(errors, []);
});

test("a pin shows the difference that a slider or a saved rule makes", async (t) => {
  const { ui, errors, save, type, click, reading } = await open(t);
  await type("luck", "1");
  await click("Pin");
  assert.equal(await reading(), "35.0%");
  await type("target", "13");
  assert.equal(await reading(), "45.0% (+10.0 points)");
  assert.equal(await ui.textContent("#since"), "target 15 → 13");
  assert.match(await ui.textContent("#curves svg"), /now.*pinned/);

  await click("Back to the pin");
  assert.equal(await reading(), "35.0%");
  await save("game.rules", RULES.replace("d20 +", "d20 - 3 +"));
  await ui.getByText("the files were edited").waitFor();
  assert.equal(await reading(), "20.0% (-15.0 points)");
  await click("Unpin");
  assert.equal(await reading(), "20.0%");
  assert.deepEqual(errors, []);
});

test("a clicked cell shows its distribution and a contest played out, which its seed brings back", async (t) => {
  const { page, ui, errors, square, settled, click } = await open(t);
  await square(4, 1).click();
  await settled();
  assert.equal(await ui.textContent("#place"), "skill = 4, armour = 1, style = plain");
  assert.match(await ui.textContent("#distribution"), /median 1 mi.*90th percentile 9 mi/);
  const rolled = async () => Number(/rolls d20: (\d+)/.exec(await ui.innerText("#story"))[1]);
  const rolls = [];
  for (let seed = 1; seed <= 4; seed++) {
    assert.equal(await ui.inputValue("#seed"), String(seed));
    rolls.push(await rolled());
    assert.ok((await ui.innerText("#story")).includes(`hit = ${rolls.at(-1) + 3 >= 15}`));
    await click("Play another");
    await settled();
  }
  assert.ok(new Set(rolls).size > 1);
  await ui.fill("#seed", "2");
  await page.keyboard.press("Enter");
  await settled();
  assert.equal(await rolled(), rolls[1]);
  assert.deepEqual(errors, []);
});

test("a mistake in the files, also one met only in play, shows over the last good result", async (t) => {
  const { ui, errors, save, reading, type } = await open(t);
  for (const [wrong, message, luck, odds] of [
    ["roll >= targte", "did you mean `target`", "1", "35.0%"],
    ["roll / (d2 - 1) >= target", "division by zero", "2", "40.0%"],
  ]) {
    await save("game.rules", RULES.replace("roll >= target", wrong));
    await ui.locator(".mistake", { hasText: message }).waitFor();
    await type("luck", luck);
    assert.equal(await reading(), odds);
    assert.match(await ui.textContent("#status"), /Last good version/);
  }
  await save("game.rules", RULES.replace("target = 15", "target = 11"));
  await ui.locator(".mistake").waitFor({ state: "detached" });
  assert.equal(await reading(), "60.0%");
  assert.equal(await ui.inputValue("#value-target"), "11");
  assert.deepEqual(errors, []);
});

test("a slow answer is marked as rough, and a newer change takes its place", async (t) => {
  const files = { "game.rules": RULES, "game.toml": `engine = "simulate"\ntrials = 1e12\n${SWEEP}` };
  const { ui, stage, square } = await openFolder(t, folderWith(t, files), "game.toml");
  await stage("rough");
  assert.match(await ui.textContent("#quality"), /Rough/);
  assert.equal(await ui.locator("#heatmap .rough").count(), 1);

  const stale = await ui.evaluate(() => {
    const slider = document.querySelector("#slider-target");
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return document.querySelector("#heatmap").getAttribute("aria-busy");
  });
  assert.equal(stale, "true");
  await ui.waitForSelector("#heatmap[aria-busy=false]");
  assert.equal(await square(0, 0).getAttribute("data-value"), "0");
  assert.equal(await ui.getAttribute("#verdicts", "aria-busy"), "true");
});

test("the copied command and the downloaded sweep repeat the downloaded CSV, and no file is written", async (t) => {
  const sweep = `engine = "simulate"\ntrials = 20_000\n${SWEEP}`;
  const { ui, errors, folder, type, settled, click } = await open(t, { sweep });
  await type("target", "12");
  await settled();
  await click("Copy or download");
  await ui.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  const copied = async (what) => {
    await click(`Copy the ${what}`);
    await ui.getByText(`Copied the ${what}.`).waitFor();
    return ui.evaluate(() => window.copied);
  };
  const file = async (what) => String(await downloaded(() => click(`Download ${what}`)));
  assert.equal(await copied("flags"), "--set target=12");
  const [command, changed, csv] = [await copied("command"), await file("game.toml"), await file("the CSV")];
  assert.equal(await copied("sweep"), changed);
  assert.match(await file("the report"), /Balance report.*--set target=12/s);
  assert.deepEqual(readdirSync(folder), ["game.rules", "game.toml"]);
  assert.equal(readFileSync(join(folder, "game.toml"), "utf8"), sweep);
  assert.deepEqual(errors, []);

  writeFileSync(join(folder, "changed.toml"), changed);
  for (const [out, args] of [["a", command.split(" ").slice(1)], ["b", ["run", "changed.toml"]]]) {
    oddsmith(folder, ...args, "--no-report", "--out", out);
    assert.equal(csv, oddsmith(folder, "table", out, "--format", "csv"));
  }
});

test("rankings follow a slider", async (t) => {
  const { ui, errors, click, type, settled } = await open(t, { sweep: `${SWEEP}\n[[rank]]\nname = "Styles"\nof = "style"` });
  await click("Rankings");
  await settled();
  assert.match(await ui.innerText("#answers"), /Styles.*onerror.*45\.0%.*35\.0%/s);
  await type("luck", "2");
  await settled();
  assert.match(await ui.innerText("#answers"), /55\.0%.*45\.0%/s);
  await ui.click("#tally button");
  await settled();
  assert.ok(await ui.isVisible("#verdicts"));
  assert.deepEqual(errors, []);
});

test("a strategy follows a slider, and a player can be set to play otherwise", async (t) => {
  const rules = `input sure = 3 in 0..9
player hero wants highest gold
contest offer { measure gold = if choose(hero, ["take", "gamble"]) == "take" { sure } else { d6 } }`;
  const { ui, errors, click, type, settled, chips } = await openFolder(t, folderWith(t, { "game.rules": rules }), "game.rules");
  await click("Strategy");
  await settled();
  assert.match(await ui.innerText("#strategy"), /3\.5.*gamble/is);
  await type("sure", "5");
  await settled();
  assert.match(await ui.innerText("#strategy"), /\b5\b.*take/is);
  await click("Odds");
  await ui.selectOption("#value-hero", "random");
  assert.deepEqual(await chips(), ["sure = 5", "hero = random"]);
  assert.match(await ui.innerText("#metrics"), /4\.25/);
  assert.deepEqual(errors, []);
});

test("tune finds candidates, and taking one is a change that can be undone", async (t) => {
  const sweep = `${SWEEP.replace("0.6", "0.5")}\n[tune]\ntarget = "6..25"`;
  const { ui, errors, click, chips } = await open(t, { sweep });
  assert.match(await ui.textContent("#tally"), /0 of 1 hold/);
  await click("Tune");
  await click("Start");
  await click("Take 1");
  assert.deepEqual(await chips(), ["target = 17"]);
  assert.match(await ui.textContent("#tally"), /1 of 1 hold/);
  await click("Undo");
  assert.deepEqual(await chips(), []);
  assert.deepEqual(errors, []);
});

test("a long search shows its progress, leaves the sliders working, and keeps its best when it is stopped", async (t) => {
  const wish = '[[expect]]\nmetric = "hit"\nbetween = [0.51, 0.52]\n[tune]\ntarget = "6..25"\nluck = "-2000..2000"';
  const { ui, errors, click, type, reading, chips } = await open(t, { sweep: `${SWEEP}\n${wish}` });
  await click("Tune");
  await click("Start");
  await ui.getByText("Best so far").waitFor();
  await type("luck", "1");
  assert.equal(await reading(), "35.0%");
  await click("Stop");
  assert.match(await ui.textContent("#tune-status"), /Stopped/);
  const best = (await ui.textContent("#tune-result")).match(/\w+ = -?\d+/g) ?? [];
  await click("Take these values");
  assert.deepEqual((await chips()).sort(), best.sort());
  assert.deepEqual(errors, []);
});

test("rules with no sweep have sliders and charts at once", async (t) => {
  const { page, ui, errors, chips } = await open(t, { path: "game.rules" });
  assert.equal(await ui.locator(".squares button").count(), 11);
  await ui.focus("#slider-skill");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await chips(), ["skill = 3"]);
  assert.equal(await ui.getAttribute(".squares [aria-checked=true]", "title"), "skill = 3: 45.0%");
  assert.deepEqual(errors, []);
});

test("it works by keyboard alone", async (t) => {
  const { page, ui, reading, settled } = await open(t);
  const focused = () => ui.evaluate(() => document.activeElement.id || document.activeElement.title);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled();
  };
  await ui.focus("#history-undo");
  await press("/");
  await page.keyboard.type("target");
  await press("Tab", "Tab", "ArrowLeft", "ArrowLeft");
  assert.equal(await focused(), "slider-target");
  assert.equal(await reading(), "40.0%");

  for (let stop = 0; stop < 16 && !(await focused()).startsWith("skill ="); stop++) await press("Tab");
  await press("ArrowRight", "ArrowDown");
  assert.equal(await focused(), "skill = 3, armour = 1: 50.0%");
  assert.equal(await ui.textContent("#place"), "skill = 3, armour = 1, style = plain");
});

test("the arrow keys follow the axes of a heatmap that is drawn in pieces", async (t) => {
  const sweep = `${HEAD}[grid]\nluck = "-12..12"\narmour = "0..2"`;
  const { page, ui, settled } = await open(t, { sweep, viewport: { width: 375, height: 740 } });
  await ui.focus(".squares [aria-checked=true]");
  for (const key of ["ArrowDown", "End", "ArrowLeft"]) await page.keyboard.press(key);
  await settled();
  assert.equal(await ui.textContent("#place"), "luck = 11, armour = 1");
});

test("on a phone in the dark, a sweep with no axis offers settings to plot, and nothing is cut off", async (t) => {
  const { ui, errors, settled } = await open(t, { sweep: HEAD, viewport: { width: 375, height: 740 }, colorScheme: "dark" });
  assert.equal(await ui.textContent(".lone"), "40.0%");
  await ui.locator("#heatmap").getByRole("button", { name: "skill" }).click();
  await settled();
  assert.equal(await ui.locator(".squares button").count(), 11);
  const overflows = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName);
  assert.deepEqual(await ui.locator("html, .workbench :is(header, aside, #results)").evaluateAll(overflows), []);
  const lightness = (all) =>
    all.flatMap((one) => ["backgroundColor", "color"].map((key) => getComputedStyle(one)[key].match(/\d+/)[0] > 128));
  assert.deepEqual(await ui.locator(".workbench, #metric").evaluateAll(lightness), [false, true, false, true]);
  assert.deepEqual(errors, []);
});
