// Opening the page, and working it as a designer does.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateRawSync } from "node:zlib";

import { openBrowser, root } from "./support.js";

export const PAGE = pathToFileURL(join(root, "web/oddsmith.html")).href;

/** The page in a browser of its own. `errors` also gathers each request. */
export async function openPage(test, { address = PAGE, before, ...options } = {}) {
  const opened = await openBrowser(test, { viewport: { width: 1400, height: 900 }, ...options });
  const { page, context, errors } = opened;
  context.setDefaultTimeout(60_000);
  context.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) errors.push(`loaded ${request.url()}`);
  });
  if (before) await context.addInitScript(before);
  await visit(page, address);
  return opened;
}

/** The page as the workbench's tests have it: on a sweep or rules among a folder's files, which are out of sight. */
export async function openInPage(test, folder, play, options) {
  const paths = globSync("**/*.{rules,toml,csv}", { cwd: folder, exclude: ["**/*.baseline.csv"] });
  const files = paths.map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
  const link = deflateRawSync(JSON.stringify({ name: "A game", files, play })).toString("base64url");
  const { page, errors } = await openPage(test, { ...options, address: `${PAGE}#link=${link}` });
  await page.$eval("#page-views [data-view=odds]", (button) => button.click());
  return { page, ui: page, errors, save: (name, text) => drop(page, { [name]: text }) };
}

export async function visit(page, address) {
  await page.goto(address);
  await page.waitForSelector("body[data-screen]");
}

export function rollsDrawn(page) {
  return page.waitForSelector("#page-rolls-odds[aria-busy=false]");
}

export function played(page) {
  return page.waitForSelector(".workbench[data-stage=done]");
}

/** Waits until an element's text matches. */
export function says(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

const EDITOR = ".cm-content:visible";

/** Replaces all the text of the editor on show, as by pasting. */
export async function write(page, text) {
  await page.locator(EDITOR).focus();
  await page.keyboard.press("Control+a");
  await page.locator(EDITOR).evaluate((editor, text) => {
    const paste = new Event("paste", { bubbles: true, cancelable: true });
    editor.dispatchEvent(Object.assign(paste, { clipboardData: { getData: (type) => (type === "text/plain" ? text : "") } }));
  }, text);
}

/** The text of the editor on show, if it is short enough to be drawn whole. */
export async function written(page) {
  return (await page.locator(`${EDITOR} .cm-line`).allTextContents()).join("\n");
}

/** Drops files, which are names and their contents. */
export function drop(page, files) {
  const dispatch = (body, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer }));
  };
  return page.$eval("body", dispatch, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
}

export function openTab(page, path) {
  return page.click(`#page-tabs [title$="${path}"]`);
}

export async function goHome(page) {
  await page.click(".page-brand");
  await page.waitForSelector("body[data-screen=home]");
}

/** Each sweep of the gallery, as its game and its path. */
export function bundledSweeps(page) {
  const named = (links) => links.map((link) => [link.closest("[data-game]").dataset.game, link.dataset.sweep]);
  return page.$$eval("[data-sweep]", named);
}

export async function openBundled(page, game, sweep) {
  await goHome(page);
  await page.$eval(`[data-game="${game}"] [data-sweep="${sweep}"]`, (link) => link.click());
}

/** Opens the menu of downloads, and gives the arguments of the command that it says gives the same figures. */
export async function exportedCommand(page) {
  await page.click("#export-open");
  await page.waitForSelector("#export:not([inert]) #command");
  return (await page.textContent("#command")).match(/"[^"]*"|\S+/g).slice(1).map((word) => word.replace(/^"|"$/g, ""));
}

/** Rules whose chance is 5% for each point of `target` under 20. */
export const check = (target) => `input bonus = 0 in 0..10\ncontest check { measure hit = d20 + bonus > ${target} }`;

/** Waits until the chosen cell has this chance. */
export function shows(page, chance) {
  return says(page, ".workbench[data-stage=done] #metrics", chance);
}

export async function newGame(page, rules) {
  await page.click("#page-new-game");
  await write(page, rules);
}
