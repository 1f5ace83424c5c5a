// Opening a workbench in either host, and reading it. ODDSMITH_HOST=page picks the page, and else it is served.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { folderWith, openBrowser, program } from "./support.js";

export const isServed = process.env.ODDSMITH_HOST !== "page";

export const MARKUP = "<img src=x onerror=alert(1)>";

export const RULES = `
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

export const HEAD = `title = "${MARKUP}"\nrules = "game.rules"\ncontest = "strike"\n`;

export const SWEEP = `${HEAD}
[grid]
skill = "0..4"
armour = "0..2"
style = ["plain", "${MARKUP}"]

[[expect]]
name = "Never a sure thing"
metric = "hit"
at_most = 0.6`;

/** Serves a sweep until `owner` ends. It gives the address, and a way to stop sooner. */
export async function serve(owner, program, folder, ...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(program, ["serve", "--quiet", ...port, ...args], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  const stop = () => server.kill() && ended;
  owner.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  throw new Error("the workbench did not start");
}

async function openServed(t, folder, path, options) {
  const { address, stop } = await serve(t, program, folder, path);
  const { page, errors } = await openBrowser(t, options);
  const isOwn = (url) => [address, "data:", "blob:"].some((start) => url.startsWith(start));
  page.on("request", (request) => isOwn(request.url()) || errors.push(`loaded ${request.url()}`));
  await page.goto(address);
  return { page, ui: page, errors, address, stop, save: (name, text) => writeFileSync(join(folder, name), text) };
}

/** The workbench on a sweep or on rules within a folder. `ui` is the page or the frame that holds it. */
export async function openFolder(t, folder, path, options = {}) {
  const open = isServed ? openServed : (await import("./page.support.js")).openInPage;
  const host = await open(t, folder, path, { viewport: { width: 1400, height: 900 }, ...options });
  host.page.on("dialog", (dialog) => host.errors.push(`ran a script: ${dialog.message()}`) && dialog.dismiss());
  const { page } = host;
  const stage = (name) => host.ui.waitForSelector(`.workbench[data-stage=${name}]`);
  const square = (skill, armour) => host.ui.locator(`.squares [title^="skill = ${skill}, armour = ${armour}:"]`);
  return Object.assign(host, {
    folder,
    stage,
    square,
    /** Waits until all that it shows is final. */
    settled: () => stage("done"),
    /** What a square says once it has settled. */
    async reading(skill = 0, armour = 0) {
      await stage("done");
      return (await square(skill, armour).getAttribute("title")).split(": ")[1];
    },
    async type(name, text) {
      await host.ui.fill(`#value-${name}`, text);
      await page.keyboard.press("Enter");
    },
    click: (name) => host.ui.locator(".workbench").getByRole("button", { name, exact: true }).click(),
    /** The changes, as their chips have them. */
    async chips() {
      await stage("done");
      return host.ui.locator("#changes .chip").allTextContents();
    },
  });
}

/** The same on the rules above, once it has settled. */
export async function open(t, { sweep = SWEEP, path = "game.toml", ...options } = {}) {
  const bench = await openFolder(t, folderWith(t, { "game.rules": RULES, "game.toml": sweep }), path, options);
  await bench.settled();
  return bench;
}
