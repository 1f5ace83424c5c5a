// What the browser tests share: the program, scratch folders and a watched page.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

import { chromium, firefox } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const program = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/oddsmith");

/** A folder that holds `files` (names and texts) until the test ends. */
export function folderWith(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** The same with a copy of the bundled games. */
export function bundledFolder(test) {
  const folder = folderWith(test, {});
  for (const part of ["rules", "sweeps", "games"]) cpSync(join(root, part), join(folder, part), { recursive: true });
  return folder;
}

/** Runs the program in `folder` and returns its output. Throws if it fails. */
export function oddsmith(folder, ...args) {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** `ODDSMITH_BROWSER=firefox` runs the tests in Firefox, which cannot emulate print. */
export const isFirefox = process.env.ODDSMITH_BROWSER === "firefox";

/** Starts the browser that `ODDSMITH_BROWSER` names. Playwright turns off the background networking of both. */
function launch(isDark) {
  const name = isFirefox ? "firefox-esr" : "chromium";
  const executablePath = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
  if (!isFirefox) return chromium.launch({ executablePath, downloadsPath });
  // This channel is a stock Firefox, over WebDriver BiDi. Playwright is held at 1.64, since later ones open no
  // context without `emulation.setMediaFeaturesOverride`, which ESR 153 lacks.
  const firefoxUserPrefs = { "ui.systemUsesDarkTheme": Number(isDark) };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs, downloadsPath });
}

/** Starting a browser takes seconds, so the tests of a file share one for each colour scheme. */
const browsers = new Map();
const downloadsPath = mkdtempSync(join(tmpdir(), "oddsmith-downloads-"));
process.on("exit", () => rmSync(downloadsPath, { recursive: true, force: true }));

let openContexts = 0;

/** An open browser would keep the process alive after the last test. */
async function closeBrowsersIfIdle() {
  await setTimeout(1000);
  if (openContexts > 0) return;
  const idle = [...browsers.values()];
  browsers.clear();
  for (const browser of idle) await (await browser).close();
}

/**
 * A page with a storage of its own, which closes when the test ends. `errors` gathers what the consoles of
 * `context` report.
 */
export async function openBrowser(test, options = {}) {
  const isDark = isFirefox && options.colorScheme === "dark";
  if (!browsers.has(isDark)) browsers.set(isDark, launch(isDark));
  openContexts += 1;
  const context = await (await browsers.get(isDark)).newContext(options);
  test.after(async () => {
    await context.close();
    openContexts -= 1;
    void closeBrowsersIfIdle();
  });
  const errors = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error())));
  return { page: await context.newPage(), context, errors };
}

/** The bytes of the file that `action` makes the browser save. Firefox sends no event for it. */
export async function downloaded(action) {
  const before = readdirSync(downloadsPath);
  await action();
  for (let waited = 0; waited < 120_000; waited += 50) {
    const added = readdirSync(downloadsPath).filter((name) => !before.includes(name));
    if (added.length === 1 && !/\.(part|crdownload)$/.test(added[0])) {
      const bytes = readFileSync(join(downloadsPath, added[0]));
      if (bytes.length > 0) return bytes;
    }
    await setTimeout(50);
  }
  throw new Error("nothing was downloaded");
}
