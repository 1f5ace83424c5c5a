// The page's own screens. The workbench's tests run in it too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { check, drop, goHome, newGame, openBundled, openPage, openTab, PAGE, played, rollsDrawn, says, shows, write, written } from "./page.support.js";
import { downloaded, oddsmith, root } from "./support.js";

test("the file is small, and tells nothing of where it was built", () => {
  const page = readFileSync(new URL(PAGE), "utf8");
  assert.ok(Buffer.byteLength(page) < 4_000_000);
  const core = gunzipSync(Buffer.from(/id="page-packed-core">([^<]+)/.exec(page)[1], "base64")).toString("latin1");
  assert.match(core, /crates\/indexmap-/);
  for (const text of [page.replace(/id="page-packed-core">[^<]+/, ""), core]) {
    assert.equal(/\/(home|root|Users|work)\/|\.cargo|\.rustup|index\.crates\.io/.exec(text)?.[0], undefined);
  }
});

test("rolls are set side by side as they are typed, with the program's figures", async (t) => {
  const { page, errors } = await openPage(t);
  await rollsDrawn(page);
  assert.equal(await page.locator("#page-rolls-chart polyline[stroke='#0062a3']").count() > 0, true);
  await write(page, "2d6\n");
  await page.keyboard.type("4d6kh3");
  await page.keyboard.press("Enter");
  await page.keyboard.type("10d10>=8");
  await page.click("[data-total=at-least]");
  await says(page, "#page-rolls-mistakes", /Line 3.*count\(10d10 >= 8\)/);
  await rollsDrawn(page);
  const rows = await page.$$eval("#page-rolls-table tbody tr", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  const printed = oddsmith(root, "odds", "2d6", "4d6kh3", "--at-least").split("\n").map((line) => line.trim().split(/\s+/).join(" "));
  assert.equal(rows.length, 17 + 3);
  for (const row of rows) assert.ok(printed.includes(row.join(" ")), row.join(" "));

  await write(page, "d20 >= 12\nd4");
  await says(page, "#page-rolls-table table:first-child", /d20 >= 12true45/);
  assert.doesNotMatch(await page.textContent("#page-rolls-chart svg"), /d20/);
  assert.deepEqual(errors, []);
});

test("rules get sliders, colours, completion and marked mistakes, with the reference at hand", async (t) => {
  const { page, errors } = await openPage(t);
  await newGame(page, check(15));
  await shows(page, "25");
  assert.deepEqual(await page.locator(".page-dice:visible").allTextContents(), ["d20"]);
  await write(page, `# é → ü\n${check(15).replace("+ bonus", "+ bonsu")}`);
  await says(page, "#page-mistakes", /Line 3.*did you mean bonus/);
  assert.equal(await page.textContent(".cm-lintRange-error"), "bonsu");
  await page.click("#page-mistakes button");
  for (let letter = 0; letter < 5; letter++) await page.keyboard.press("Delete");
  await page.keyboard.type("2 + bo");
  await says(page, ".cm-tooltip-autocomplete [aria-selected]", "bonus");
  // For a moment after it opens, the list takes no key.
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  await shows(page, "35");
  assert.equal(await page.locator("#page-mistakes li, .cm-lintRange-error").count(), 0);
  await write(page, "contest check ");
  await page.keyboard.type("{\nif true {\nmeasure n = 1");
  assert.equal(await written(page), "contest check {\n  if true {\n    measure n = 1\n  }\n}");

  await page.click("#page-show-manual");
  await page.keyboard.type("largest_set most common");
  await page.click("#page-found button");
  assert.match(await page.textContent(".page-sought"), /most common value/);
  assert.deepEqual(errors, []);
});

test("each contest of some rules can be played, and stays in play while it is renamed", async (t) => {
  const { page, errors } = await openPage(t);
  const rules = (name) => `${check(15)}\ncontest ${name} { measure safe = d20 + bonus > 4 }`;
  await newGame(page, rules("dodge"));
  await shows(page, "25");
  await page.selectOption("#page-play", { label: "dodge" });
  await shows(page, /safe.*80/s);
  await write(page, rules("parry").replace("> 4", "> 6"));
  await shows(page, /safe.*70/s);
  await page.reload();
  await shows(page, /safe.*70/s);
  assert.equal(await page.textContent("#page-play :checked"), "parry");
  assert.deepEqual(errors, []);
});

test("a new sweep plays as it stands, and a removed file can be brought back", async (t) => {
  const { page, errors } = await openPage(t);
  await newGame(page, check(15));
  const choose = async (entry) => {
    await page.click("[popovertarget=page-file-menu]");
    await page.click(`#page-file-menu >> text=${entry}`);
  };
  await choose("New sweep");
  await page.keyboard.type("bonuses");
  await page.keyboard.press("Enter");
  await says(page, ".workbench[data-stage=done] #heading", "bonuses");
  await openTab(page, "game.rules");
  await choose("Remove this file");
  await says(page, "#page-mistakes", "game.rules");
  await page.click("#page-notices >> text=Undo");
  assert.equal(await written(page), check(15));
  await choose("Rename this file");
  await page.fill("#page-file-name", "game");
  await page.keyboard.press("Enter");
  assert.deepEqual(await page.locator("#page-tabs button").allTextContents(), ["game.rules", "bonuses.toml"]);
  assert.deepEqual(errors, []);
});

test("dropped files make a game or join it, spreadsheets among them", async (t) => {
  const { page, errors } = await openPage(t);
  const fixture = (name) => readFileSync(join(root, "tests/fixtures/spreadsheets", name));
  await drop(page, { "My units.ods": fixture("one-sheet.ods") });
  await played(page);
  await drop(page, { "units.xlsx": fixture("one-sheet.xlsx"), "foes.csv": "\ufeffName,Armour\r\nOrc,15\r\n" });
  await says(page, "#page-sheet", /table units from "units.xlsx".*hit_points.*Ogre/s);
  await openTab(page, "game.rules");
  await write(page, 'table foes from "foes.csv"\ninput foe in foes\ncontest check { measure hit = d20 > foe.armour }');
  await shows(page, "25");
  await drop(page, { "Foes.csv": "Name,Armour\nOrc,9\n" });
  await shows(page, "55");
  await page.click("#page-notices >> text=Undo");
  await shows(page, "25");
  await write(page, "Name,Armour\nOrc,15\nOrc,16\n");
  await says(page, "#page-mistakes", /Line 3.*name of row 2/);
  await drop(page, { "map.png": "", "more.rules": "" });
  await says(page, "#page-notices", /Nothing was opened.*map.png/);

  await page.click("#page-show-share");
  const archive = await downloaded(() => page.click("#page-download"));
  await page.keyboard.press("Escape");
  await goHome(page);
  await drop(page, { "game.zip": archive });
  await page.waitForSelector("body[data-screen=game]");
  assert.deepEqual(await page.locator("#page-tabs button").allTextContents(), ["game.rules", "My units.ods", "units.xlsx", "foes.csv"]);
  assert.deepEqual(errors, []);
});

test("it fits a phone, and is dark in the dark", async (t) => {
  const { page, errors } = await openPage(t, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  const overflows = () =>
    page.$$eval("html, #page-home, .page-bar, #results, dialog[open]", (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.id));
  await rollsDrawn(page);
  assert.deepEqual(await overflows(), []);
  const lightness = await page.$eval("body", (body) => Math.max(...getComputedStyle(body).backgroundColor.match(/\d+/g)));
  assert.ok(lightness < 64);
  await openBundled(page, "cards", "gear.toml");
  await played(page);
  assert.deepEqual(await overflows(), []);
  await page.click("[data-view=files]");
  assert.match(await written(page), /Pearl Diver/);
  await page.click("#page-show-share");
  assert.deepEqual(await overflows(), []);
  assert.deepEqual(errors, []);
});

test("a game is opened, edited and left by keyboard", async (t) => {
  const { page, errors } = await openPage(t);
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.evaluate((selector) => document.activeElement.matches(selector), selector)); presses++) {
      assert.ok(presses < 60, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#page-new-game");
  await page.keyboard.press("Enter");
  await played(page);
  await tabTo("#page-editor .cm-content");
  await page.keyboard.type("# mine\n");
  await tabTo("#controls [type=range]");
  await page.keyboard.press("ArrowRight");
  await page.waitForSelector(".workbench[data-stage=done] #changes button");
  assert.match(await written(page), /^# mine/);
  assert.deepEqual(errors, []);
});
