import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { downloaded, folderWith, isFirefox, oddsmith, openBrowser } from "./support.js";

const HOSTILE = "=</script><img src=x onerror=alert(1)>";

const files = {
  "game.rules": `
    input bonus = 0
    input style = "plain" in ["plain", "${HOSTILE}"]
    contest game { measure hit = d20 + bonus + int(style != "plain") > 20 }`,
  "game.toml": `
    title = "<script>alert(2)</script>"
    rules = "game.rules"
    contest = "game"
    engine = "exact"
    [grid]
    style = ["plain", "${HOSTILE}"]
    bonus = "1..15"`,
};

/** The report of the game above, open in a browser that notes every request and dialog. */
async function openReport(t, options) {
  const folder = folderWith(t, files);
  oddsmith(folder, "run", "game.toml", "--out", "out");
  const { page, errors } = await openBrowser(t, options);
  const address = pathToFileURL(join(folder, "out/report.html")).href;
  page.on("request", (request) => request.url() !== address && errors.push(`loaded ${request.url()}`));
  page.on("dialog", (dialog) => errors.push(`ran a script: ${dialog.message()}`) && dialog.dismiss());
  await page.goto(address);
  return { page, errors, folder };
}

const firstRow = (page) => page.locator("#cells-rows tr").first().locator("td").allTextContents();

const downloadedCsv = async (page) => String(await downloaded(() => page.click("#cells-download")));

/** How far the page reaches past its window, whose scroll bar may take room. */
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

const IN_PRINT = { skip: isFirefox && "Firefox cannot be made to emulate print" };
const ACROSS_PAGES = { skip: isFirefox && "Playwright waits for ever for Firefox to come back to a page" };

test("the download is the file that `table` prints", async (t) => {
  const folder = folderWith(t, {
    "game.rules": `
      input bonus = 0
      input reach = 1 mi
      input style = "+1" in ["+1", "1/2", "épée, long"]
      contest game {
        measure damage = d6 + int(reach > 1 mi)
        measure hit = d20 + bonus + int(style != "+1") > 20
      }`,
    "game.toml": `
      rules = "game.rules"
      contest = "game"
      engine = "exact"
      headline = "hit"
      compare = { bonus = 1 }
      [grid]
      style = ["épée, long", "+1", "1/2"]
      bonus = "1..3"
      [[case]]
      name = "01"
      reach = "200 yd"`,
  });
  const { page, errors } = await openBrowser(t);
  for (const [options, mark] of [
    [[], "\ufeff"],
    [["--set", "style=1/2"], ""],
  ]) {
    oddsmith(folder, "run", "game.toml", "--out", "out", ...options);
    await page.goto(pathToFileURL(join(folder, "out/report.html")).href);
    assert.deepEqual((await firstRow(page)).slice(2), ["1", "10.0%"]);
    const csv = await downloadedCsv(page);
    assert.equal(csv, oddsmith(folder, "table", "out"));
    assert.match(csv, new RegExp(`^${mark}cell,case,.*,damage_p99,.*,hit_change_high\n0,'01,`));
  }
  assert.deepEqual(errors, []);
});

test("the table sorts, filters, pages and downloads, with no error in the console", async (t) => {
  const { page, errors, folder } = await openReport(t);
  const count = page.locator("#cells-count");
  assert.equal(await count.textContent(), "Rows 1 to 20 of 30");
  await page.getByRole("button", { name: "Next" }).click();
  assert.equal(await count.textContent(), "Rows 21 to 30 of 30");

  const heading = page.locator("#cells").getByRole("button", { name: "hit" });
  await heading.click();
  assert.deepEqual(await firstRow(page), ["Plain", "1", "5.0%"]);
  await heading.press("Enter");
  assert.deepEqual(await firstRow(page), [HOSTILE, "15", "80.0%"]);

  await page.locator("#cells-filters select").nth(1).selectOption({ label: "9" });
  assert.equal(await count.textContent(), "Rows 1 to 2 of 2");
  assert.deepEqual(await firstRow(page), [HOSTILE, "9", "50.0%"]);

  const [names, ...lines] = oddsmith(folder, "table", "out").split("\n");
  assert.equal(await downloadedCsv(page), [names, lines[15 + 8], lines[8], ""].join("\n"));
  assert.deepEqual(errors, []);
});

test("the table tells rare from rarer", async (t) => {
  const folder = folderWith(t, {
    "game.rules": "input n = 1\ncontest game { measure hit = (n)d6 == n\n measure miss = (n)d6 > n }",
    "game.toml": 'rules = "game.rules"\ncontest = "game"\nengine = "exact"\n[grid]\nn = [1, 5, 10]',
  });
  oddsmith(folder, "run", "game.toml", "--out", "out");
  const { page } = await openBrowser(t);
  await page.goto(pathToFileURL(join(folder, "out/report.html")).href);
  const shown = ["1", "16.7%", "83.3%", "5", "0.013%", "99.987%", "10", "1 in 60.5 million", "all but 1 in 60.5 million"];
  assert.deepEqual(await page.locator("#cells-rows td").allTextContents(), shown);
});

test("the table calls no simulated rate certain", async (t) => {
  const folder = folderWith(t, {
    "game.rules": "input n = 1\ncontest game { measure hit = 20d6 > n }",
    "game.toml": 'rules = "game.rules"\ncontest = "game"\ntrials = 10_000\n[grid]\nn = [20, 119]',
  });
  oddsmith(folder, "run", "game.toml", "--out", "out");
  const { page } = await openBrowser(t);
  await page.goto(pathToFileURL(join(folder, "out/report.html")).href);
  assert.deepEqual(await page.locator("#cells-rows td").allTextContents(), ["20", ">99.96%", "119", "<0.04%"]);
  assert.match(await page.locator(".masthead").textContent(), /from <0\.\d+% at 119 to >99\.\d+% at 20/);
});

test("on a phone the page fits, and its charts are laid out for that width", async (t) => {
  const { page, errors } = await openReport(t, { viewport: { width: 375, height: 700 } });
  assert.equal(await page.locator("h1").textContent(), "<script>alert(2)</script>");
  assert.equal(await overflow(page), 0);
  assert.equal(await page.locator("figure svg:visible").first().getAttribute("width"), "350");
  await page.getByRole("link", { name: "See the chart" }).first().click();
  assert.equal(await page.locator("figure:target").count(), 1);
  assert.deepEqual(errors, []);
});

test("a wide look-up table is printed with all its columns", IN_PRINT, async (t) => {
  const folder = folderWith(t, files);
  oddsmith(folder, "run", "game.toml", "--out", "out", "--no-report", "--set", "bonus=1..40", "--set", "style=plain");
  // The width of A4 paper inside the page's margins.
  const { page } = await openBrowser(t, { viewport: { width: 688, height: 900 } });
  await page.emulateMedia({ media: "print" });
  await page.setContent(oddsmith(folder, "table", "out", "--rows", "style", "--columns", "bonus", "--format", "html"));
  const edges = await page.locator("td").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  assert.equal(edges.length, 40);
  assert.ok(Math.max(...edges) <= 688, String(edges));
});

const LONG = ["masterwork", "rusty", "enchanted"].map((kind) => `Longsword, two-handed, of the northern marches (${kind})`);

/** A report of 60 rows, with long names and 30 columns. */
function wideReport(t) {
  const measures = Array.from({ length: 28 }, (_, at) => `measure location_${at} = d100 + skill + int(weapon == "${LONG[0]}") > ${at + 40}`);
  const folder = folderWith(t, {
    "game.rules": `input skill = 1\ninput weapon = "${LONG[0]}" in ${JSON.stringify(LONG)}\ncontest game {\n${measures.join("\n")}\n}`,
    "game.toml": `rules = "game.rules"\ncontest = "game"\nengine = "exact"\n[grid]\nweapon = ${JSON.stringify(LONG)}\nskill = "1..20"`,
  });
  oddsmith(folder, "run", "game.toml", "--out", "out");
  return { folder, address: pathToFileURL(join(folder, "out/report.html")).href };
}

test("on paper the table has every row and column", IN_PRINT, async (t) => {
  const { page } = await openBrowser(t, { viewport: { width: 688, height: 900 } });
  await page.goto(wideReport(t).address);
  await page.emulateMedia({ media: "print" });
  await page.locator("#cells-paper table").first().waitFor();
  const figures = page.locator("#cells-paper td:not(.words)");
  const edges = await figures.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  assert.equal(edges.length, 60 * 28);
  assert.ok(Math.max(...edges) <= 688);
});

test("on a phone a long label does not widen the page, and a table's row names stay in sight", async (t) => {
  const { folder, address } = wideReport(t);
  const { page } = await openBrowser(t, { viewport: { width: 375, height: 700 } });
  await page.goto(address);
  assert.equal(await overflow(page), 0);
  await page.setContent(oddsmith(folder, "table", "out", "--rows", "weapon", "--columns", "skill", "--format", "html"));
  assert.equal(await overflow(page), 0);
  const scroller = page.locator(".scroll").first();
  assert.ok((await scroller.evaluate((one) => ((one.scrollLeft = 1000), one.scrollLeft))) > 100);
  assert.ok((await page.locator("tbody th").first().boundingBox()).x >= 0);
});

test("after Back, the filters that show are applied", ACROSS_PAGES, async (t) => {
  const { page } = await openReport(t);
  await page.locator("#cells-filters select").nth(1).selectOption({ label: "9" });
  await page.goto("about:blank");
  await page.goBack();
  await page.getByText("Rows 1 to 2 of 2").waitFor({ timeout: 5000 });
});

test("a sampled table does not deny a situation that it leaves out", async (t) => {
  const folder = folderWith(t, {
    "game.rules": "input a = 1\ninput b = 1\ncontest game { measure total = d6 + a + b }",
    "game.toml": 'rules = "game.rules"\ncontest = "game"\ntrials = 2\n[grid]\na = "1..150"\nb = "1..150"',
  });
  oddsmith(folder, "run", "game.toml", "--out", "out");
  const { page } = await openBrowser(t);
  await page.goto(pathToFileURL(join(folder, "out/report.html")).href);
  await page.locator("#cells-filters select").nth(0).selectOption({ label: "1" });
  await page.locator("#cells-filters select").nth(1).selectOption({ label: "2" });
  assert.match(await page.textContent("#cells-count"), /this sample; cells.parquet has them/);
});
