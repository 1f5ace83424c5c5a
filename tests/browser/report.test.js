import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folderWith, oddsmith, openBrowser } from "./support.js";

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
  return { page, errors };
}

const firstRow = (page) => page.locator("#cells-rows tr").first().locator("td").allTextContents();

test("the table sorts, filters, pages and downloads, with no error in the console", async (t) => {
  const { page, errors } = await openReport(t);
  const count = page.locator("#cells-count");
  assert.equal(await count.textContent(), "Rows 1 to 20 of 30");
  await page.getByRole("button", { name: "Next" }).click();
  assert.equal(await count.textContent(), "Rows 21 to 30 of 30");

  const heading = page.locator("#cells").getByRole("button", { name: "hit" });
  await heading.click();
  assert.deepEqual(await firstRow(page), ["plain", "1", "5.0%"]);
  await heading.press("Enter");
  assert.deepEqual(await firstRow(page), [HOSTILE, "15", "80.0%"]);

  await page.locator("#cells-filters select").nth(1).selectOption({ label: "9" });
  assert.equal(await count.textContent(), "Rows 1 to 2 of 2");
  assert.deepEqual(await firstRow(page), [HOSTILE, "9", "50.0%"]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#cells-download")]);
  const lines = ["\ufeffstyle,bonus,hit,hit_low,hit_high", `'${HOSTILE},9,0.5,0.5,0.5`, "plain,9,0.45,0.45,0.45", ""];
  assert.equal(readFileSync(await download.path(), "utf8"), lines.join("\n"));
  assert.deepEqual(errors, []);
});

test("on a phone the page fits, and its charts are laid out for that width", async (t) => {
  const { page, errors } = await openReport(t, { viewport: { width: 375, height: 700 } });
  assert.equal(await page.locator("h1").textContent(), "<script>alert(2)</script>");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  assert.equal(await page.locator("figure svg:visible").first().getAttribute("width"), "350");
  await page.getByRole("link", { name: "See the chart" }).first().click();
  assert.equal(await page.locator("figure:target").count(), 1);
  assert.deepEqual(errors, []);
});

test("a wide look-up table is printed with all its columns", async (t) => {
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
