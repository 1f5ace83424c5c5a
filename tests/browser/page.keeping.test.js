// Work in the page is never lost, and is passed on as text.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { check, goHome, newGame, openBundled, openPage, PAGE, says, shows, visit, write, written } from "./page.support.js";
import { downloaded, folderWith, oddsmith } from "./support.js";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";

async function link(page) {
  await page.click("#page-show-share");
  const address = await page.inputValue("#page-link");
  await page.keyboard.press("Escape");
  return address;
}

test("work, sliders and a pin of older rules outlast a reload and a closed tab", async (t) => {
  const { page, context, errors } = await openPage(t);
  await write(page, "7d4");
  await newGame(page, check(15));
  await shows(page, "25");
  await page.click("#set-pin");
  await says(page, ".workbench[data-stage=done] #changes", "Unpin");
  await write(page, check(11));
  await shows(page, /45.*\+20/);
  await page.reload();
  await shows(page, /45.*\+20/);
  await page.fill("#value-bonus", "2");
  await page.keyboard.press("Enter");
  await shows(page, "55");
  await page.waitForFunction(() => location.hash.includes("bonus"));
  await page.close();

  const later = await context.newPage();
  await visit(later, PAGE);
  assert.equal(await written(later), "7d4");
  await later.click("#page-works .page-link");
  await shows(later, /55.*\+20/);
  assert.equal(await written(later), check(11));
  assert.deepEqual(errors, []);
});

test("two tabs keep each other's edits", async (t) => {
  // With this name, a tab hears nothing of the others, like one that the browser has put to sleep.
  const before = () => addEventListener("storage", (event) => window.name === "asleep" && event.stopImmediatePropagation());
  const { page, context, errors } = await openPage(t, { before });
  await newGame(page, check(1));
  const other = await context.newPage();
  await visit(other, page.url());
  await write(other, check(2));
  await page.bringToFront();
  await says(page, ".cm-content:visible", "> 2");

  await page.evaluate(() => (window.name = "asleep"));
  await other.bringToFront();
  await write(other, check(3));
  await page.bringToFront();
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("> 3"));
  await write(page, check(4));
  await says(page, "#page-notices", "Both versions are kept");
  for (const [name, target] of [["My game", 3], ["My game (copy)", 4]]) {
    await goHome(page);
    await page.click(`#page-works >> text="${name}"`);
    assert.equal(await written(page), check(target));
  }
  assert.deepEqual(errors, []);
});

test("neither a link nor an example replaces work", async (t) => {
  const { page, errors } = await openPage(t);
  await newGame(page, check(1));
  const sent = await link(page);
  await write(page, check(2));
  const follow = (address) => page.evaluate((address) => (location.href = address), address);
  await follow(sent);
  await says(page, ".cm-content:visible", "> 1");
  await write(page, check(3));
  await follow(sent);
  await page.click("#page-notices >> text=as it was sent");
  assert.equal(await written(page), check(1));
  await follow(sent.slice(0, -30));
  await says(page, "#page-notices", "cut short");

  await page.click("#page-new-game");
  assert.match(await written(page), /knight/);
  await openBundled(page, "cards", "gear.toml");
  await write(page, check(4));
  await openBundled(page, "cards", "gear.toml");
  assert.match(await written(page), /Pearl Diver/);
  const kept = [];
  for (let position = 0; position < 4; position++) {
    await goHome(page);
    await page.locator("#page-works .page-link").nth(position).click();
    kept.push(await written(page));
  }
  assert.deepEqual(kept, [4, 1, 3, 2].map(check));
  assert.deepEqual(errors, []);
});

test("it says so when the browser will not store the work, and goes on", async (t) => {
  const before = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const { page } = await openPage(t, { before });
  await newGame(page, check(15));
  await says(page, "#page-notices", "will not store");
  await shows(page, "25");
  await goHome(page);
  await page.click("#page-works .page-link");
  assert.equal(await written(page), check(15));
});

test("a link, a saved page and `share` carry a game to another browser, as text", async (t) => {
  const rules = `## ${HOSTILE}\ninput style = "${HOSTILE}" in ["plain", "${HOSTILE}"]\n${check('15 + int(style == "plain")')}`;
  const folder = folderWith(t, { "game.rules": rules });
  const { page, errors } = await openPage(t);
  await newGame(page, rules);
  await page.fill("#page-name", HOSTILE);
  await shows(page, "25");
  const linked = await link(page);
  await page.click("#page-show-share");
  writeFileSync(join(folder, "saved.html"), await downloaded(() => page.click("#page-save")));
  oddsmith(folder, "share", "game.rules", "--out", "shared.html");
  for (const address of [linked, ...["saved.html", "shared.html"].map((name) => pathToFileURL(join(folder, name)).href)]) {
    const { page: theirs, errors } = await openPage(t, { address });
    await shows(theirs, "25");
    assert.equal(await written(theirs), rules);
    assert.equal(await theirs.locator("img").count(), 0);
    await write(theirs, check(11));
    await shows(theirs, "45");
    await theirs.goto("about:blank");
    await visit(theirs, address);
    assert.equal(await written(theirs), check(11));
    assert.deepEqual(errors, []);
  }
  assert.deepEqual(errors, []);
});

test("its policy lets no script run but its own", async (t) => {
  const { page } = await openPage(t);
  const refused = await page.evaluate(async () => {
    const violation = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve));
    document.body.append(Object.assign(document.createElement("script"), { textContent: "window.hasRun = true" }));
    return [(await violation).originalPolicy.split(";")[0], window.hasRun];
  });
  assert.deepEqual(refused, ["default-src 'none'", undefined]);
});
