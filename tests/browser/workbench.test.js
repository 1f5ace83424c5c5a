import assert from "node:assert/strict";
import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folderWith, oddsmith, openBrowser, program } from "./support.js";
import { serve, settled } from "./workbench.support.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const RULES = `
## The roll to reach. ${MARKUP}
## Assumed: the text gives none.
const target = 15 in 5..25
## How well she fights.
input skill = 2 in 0..10
input armour = 0 in 0..5
input luck = 0
input blessed = false
input style = "plain" in ["plain", "${MARKUP}"]
contest strike {
  let roll = d20 + skill - armour + luck + int(blessed) + 2 * int(style != "plain")
  measure hit = roll >= target
  measure error = max(target - roll, 0) * 1 mi
  measure share = 100 / (target - 5)
}`;

const HEAD = `title = "${MARKUP}"\nrules = "game.rules"\ncontest = "strike"\n`;

const SWEEP = `${HEAD}
[grid]
skill = "0..4"
armour = "0..2"
style = ["plain", "${MARKUP}"]

[[expect]]
name = "Never a sure thing"
metric = "hit"
at_most = 0.6`;

async function openWorkbench(t, { sweep = SWEEP, args = [], viewport = { width: 1400, height: 900 } } = {}) {
  const folder = folderWith(t, { "game.rules": RULES, "game.toml": sweep });
  const { address, stop } = await serve(t, program, folder, "game.toml", ...args);
  const { page, errors } = await openBrowser(t, { viewport, permissions: ["clipboard-read", "clipboard-write"] });
  page.on("dialog", (dialog) => errors.push(`ran a script: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(address) || errors.push(`loaded ${request.url()}`));
  await page.goto(address);
  await settled(page);
  const save = (text) => writeFileSync(join(folder, "game.rules"), text);
  return { page, errors, folder, address, stop, save };
}

const square = (page, skill, armour) => page.locator(`.squares [title^="skill = ${skill}, armour = ${armour}:"]`);

/** What a square says once the page has settled. */
async function reading(page, skill = 0, armour = 0) {
  await settled(page);
  return (await square(page, skill, armour).getAttribute("title")).split(": ")[1];
}

async function type(page, name, text) {
  await page.fill(`#value-${name}`, text);
  await page.keyboard.press("Enter");
}

test("a dragged slider moves the heatmap, the curves, the distribution and the verdicts", async (t) => {
  const { page, errors } = await openWorkbench(t);
  const panes = () => Promise.all(["#heatmap", "#curves", "#distribution"].map((id) => page.innerHTML(`${id} svg`)));
  const before = await panes();
  assert.equal(await reading(page), "30.0%");
  assert.match(await page.textContent("#tally"), /1 of 1 hold/);

  const { x, y, width, height } = await page.locator("#slider-target").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 8 + (width - 16) / 4, y + height / 2, { steps: 12 });
  await page.mouse.up();
  assert.equal(await reading(page), "55.0%");
  assert.equal(await page.inputValue("#value-target"), "10");
  (await panes()).forEach((svg, index) => assert.notEqual(svg, before[index]));
  assert.match(await page.textContent("#tally"), /Fails: Never a sure thing/);

  await page.getByRole("button", { name: "Undo target = 10" }).click();
  assert.equal(await reading(page), "30.0%");
  assert.equal(await page.title(), `${MARKUP} · Oddsmith workbench`);
  assert.deepEqual(errors, []);
});

test("each setting has its doc, range and assumption, and can be searched for", async (t) => {
  const { page } = await openWorkbench(t);
  const shown = () => page.locator(".control:visible label").allTextContents();
  assert.deepEqual(await shown(), ["skill", "armour", "style", "target", "luck", "blessed"]);
  assert.match(await page.innerText("[data-name=target]"), /The roll to reach.*\(5 to 25\).*assumed the text gives none/s);
  await page.fill("#search", "FIGHTS");
  assert.deepEqual(await shown(), ["skill"]);
  await page.fill("#search", "blessed");
  await page.check("#value-blessed");
  assert.equal(await reading(page), "35.0%");
  assert.deepEqual(await shown(), ["blessed"]);
});

test("the pickers choose the metric and the axes, and an axis that is not plotted is a control", async (t) => {
  const { page, errors } = await openWorkbench(t);
  await page.selectOption("#value-style", MARKUP);
  assert.equal(await reading(page), "40.0%");
  await page.selectOption("#metric", "error_max");
  assert.equal(await reading(page), "12 mi");
  await page.selectOption("#x", "armour");
  await settled(page);
  assert.match(await page.textContent("#heatmap h3"), /by armour and skill/);
  await page.selectOption("#x", "luck");
  await settled(page);
  assert.equal(await page.locator(".squares button").count(), 13 * 5);
  assert.match(await page.textContent("#tally"), /1 of 1 hold/);
  assert.deepEqual(errors, []);
});

test("a pin shows the difference that a slider or a saved rule makes", async (t) => {
  const { page, errors, save } = await openWorkbench(t);
  await type(page, "luck", "1");
  await page.getByRole("button", { name: "Pin", exact: true }).click();
  assert.equal(await reading(page), "35.0%");
  await type(page, "target", "13");
  assert.equal(await reading(page), "45.0% (+10.0 points)");
  assert.match(await page.textContent("#changes"), /Since the pintarget 15 → 13$/);
  assert.match(await page.textContent("#curves svg"), /now.*pinned/);

  await page.getByRole("button", { name: "Back to the pin" }).click();
  assert.equal(await reading(page), "35.0%");
  save(RULES.replace("d20 +", "d20 - 3 +"));
  await page.getByText("the files were edited").waitFor();
  assert.equal(await reading(page), "20.0% (-15.0 points)");
  await page.getByRole("button", { name: "Unpin" }).click();
  assert.equal(await reading(page), "20.0%");
  assert.deepEqual(errors, []);
});

test("a clicked cell shows its distribution and a contest played out", async (t) => {
  const { page, errors } = await openWorkbench(t);
  await square(page, 4, 1).click();
  await settled(page);
  assert.equal(await page.textContent("#place"), "skill = 4, armour = 1, style = plain");
  assert.match(await page.textContent("#distribution"), /median 1 mi.*90th percentile 9 mi/);
  const rolls = new Set();
  for (let contest = 0; contest < 4; contest++) {
    const story = await page.innerText("#story");
    const roll = Number(/rolls d20: (\d+)/.exec(story)[1]);
    assert.ok(story.includes(`hit = ${roll + 3 >= 15}`), story);
    rolls.add(roll);
    await page.getByRole("button", { name: "Play another" }).click();
    await settled(page);
  }
  assert.ok(rolls.size > 1);
  assert.deepEqual(errors, []);
});

test("a broken rules file shows its message over the last good result, until it is mended", async (t) => {
  const { page, errors, folder, save } = await openWorkbench(t);
  save(RULES.replace("roll >= target", "roll >= targte"));
  await page.locator(".mistake").waitFor();
  assert.match(await page.textContent(".mistake"), /game\.rules:13.*did you mean `target`/s);
  assert.equal(await reading(page), "30.0%");
  assert.match(await page.textContent("#status"), /Last good version/);

  // Many editors write a new file and rename it over the old one.
  writeFileSync(join(folder, "new"), RULES.replace("target = 15", "target = 11"));
  renameSync(join(folder, "new"), join(folder, "game.rules"));
  await page.locator(".mistake").waitFor({ state: "detached" });
  assert.equal(await reading(page), "50.0%");
  assert.equal(await page.inputValue("#value-target"), "11");
  assert.deepEqual(errors, []);
});

test("a value that is refused or cannot be played says why, and passes off no result as its own", async (t) => {
  const { page } = await openWorkbench(t);
  await type(page, "target", "99");
  await settled(page);
  assert.match(await page.textContent("#notices"), /The change to target is left out.*5 to 25/);
  await type(page, "target", "5");
  await page.waitForSelector("body[data-stage=failed]");
  assert.match(await page.textContent("#failure"), /division by zero/);
  assert.equal(await page.locator(".result[aria-busy=false]").count(), 0);
  await type(page, "target", "6");
  assert.equal(await reading(page), "75.0%");
  assert.equal(await page.innerText(".alerts"), "");
});

test("the address brings back the whole state, also after a restart", async (t) => {
  const { page, folder, address, stop } = await openWorkbench(t);
  await page.click("#set-pin");
  await type(page, "target", "12");
  await page.selectOption("#value-style", MARKUP);
  await page.selectOption("#metric", "error_mean");
  await square(page, 3, 2).click();
  await page.waitForURL(/roll=1/);
  await settled(page);
  const before = await page.innerText("main");
  assert.match(before, /The change in error_mean since the pin/);
  await page.reload();
  await settled(page);
  assert.equal(await page.innerText("main"), before);
  assert.equal(await page.inputValue("#value-target"), "12");

  await stop();
  await page.getByText("The workbench has stopped").waitFor();
  assert.equal(await page.locator(".result[aria-busy=false]").count(), 0);
  await serve(t, program, folder, "game.toml", "--port", new URL(address).port);
  await settled(page);
  assert.equal(await page.innerText("main"), before);
});

test("a slow answer is marked as rough, and a newer change takes its place", async (t) => {
  const { page } = await openWorkbench(t);
  const slow = await serve(t, program, folderWith(t, { "game.rules": RULES, "game.toml": SWEEP }), "game.toml",
    "--engine", "simulate", "--trials", "1e12");
  await page.goto(slow.address);
  await page.waitForSelector("body[data-stage=rough]");
  assert.match(await page.textContent("#quality"), /Rough/);
  assert.equal(await page.locator("#heatmap .rough").count(), 1);

  const stale = await page.evaluate(() => {
    const slider = document.querySelector("#slider-target");
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return document.querySelector("#heatmap").ariaBusy;
  });
  assert.equal(stale, "true");
  await page.waitForSelector("#heatmap[aria-busy=false]");
  assert.equal(await square(page, 0, 0).getAttribute("data-value"), "0");
  assert.equal(await page.getAttribute("#verdicts", "aria-busy"), "true");
});

test("the copied command repeats the downloaded CSV, and the page writes no file", async (t) => {
  const { page, errors, folder } = await openWorkbench(t, { args: ["--engine", "simulate", "--trials", "20000"] });
  await type(page, "target", "12");
  await settled(page);
  await page.click("#show-export");
  const copied = async (what) => {
    await page.getByRole("button", { name: `Copy the ${what}` }).click();
    await page.getByText(`Copied the ${what}.`).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const downloaded = async (what) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(`Download the ${what}`).click()]);
    return readFileSync(await download.path(), "utf8");
  };
  assert.equal(await copied("flags"), "--set target=12");
  assert.equal(await copied("lines"), "[set]\ntarget = 12\n");
  const [command, csv] = [await copied("command"), await downloaded("CSV")];
  assert.match(await downloaded("report"), /Balance report.*--set target=12/s);
  assert.deepEqual(readdirSync(folder), ["game.rules", "game.toml"]);
  assert.equal(readFileSync(join(folder, "game.toml"), "utf8"), SWEEP);
  assert.deepEqual(errors, []);

  oddsmith(folder, ...command.split(" ").slice(1), "--no-report");
  assert.equal(csv, oddsmith(folder, "table", "reports/game", "--format", "csv"));
});

test("it works by keyboard alone", async (t) => {
  const { page } = await openWorkbench(t);
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.title);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
  };
  await press("/");
  await page.keyboard.type("target");
  await press("Tab", "Tab", "ArrowLeft", "ArrowLeft");
  assert.equal(await focused(), "slider-target");
  assert.equal(await reading(page), "40.0%");

  for (let stop = 0; stop < 12 && !(await focused()).startsWith("skill ="); stop++) await press("Tab");
  await press("ArrowRight", "ArrowDown");
  assert.equal(await focused(), "skill = 3, armour = 1: 50.0%");
  assert.equal(await page.textContent("#place"), "skill = 3, armour = 1, style = plain");
});

test("a sweep with no axis shows its odds and offers settings to plot, and fits a tablet", async (t) => {
  const { page, errors } = await openWorkbench(t, { sweep: HEAD, viewport: { width: 768, height: 1024 } });
  assert.equal(await page.textContent(".lone"), "40.0%");
  await page.locator("#heatmap").getByRole("button", { name: "skill" }).click();
  await settled(page);
  assert.equal(await page.locator(".squares button").count(), 11);
  const overflows = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName);
  assert.deepEqual(await page.locator("html, main, aside").evaluateAll(overflows), []);
  assert.deepEqual(errors, []);
});
