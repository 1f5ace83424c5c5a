// What the browser tests share: the program, scratch folders and a watched page.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const program = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/oddsmith");

/** A folder that holds `files` (names and texts) until the test ends. */
export function folderWith(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Runs the program in `folder` and returns its output. Throws if it fails. */
export function oddsmith(folder, ...args) {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** A page in a browser that closes when the test ends. `errors` gathers what its console reports. */
export async function openBrowser(test, options = {}) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  test.after(() => browser.close());
  const page = await browser.newPage(options);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  return { page, errors };
}
