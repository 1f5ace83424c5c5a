// The page never freezes.
import assert from "node:assert/strict";
import { test } from "node:test";

import { check, drop, newGame, openPage, openTab, played, says, shows, write, written } from "./page.support.js";

/** Counts workers, and gives the page two cores. */
function watchWorkers() {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
  window.calls = [];
  window.Worker = class extends Worker {
    postMessage(message) {
      const call = (this.call = { part: message.asked.plan?.part, isOpen: true });
      window.calls.push(call);
      this.addEventListener("message", ({ data }) => "update" in data || (call.isOpen = false));
      super.postMessage(message);
    }
    terminate() {
      if (this.call) this.call.isOpen = false;
      super.terminate();
    }
  };
}

test("long work goes to several workers, tells its progress, and ends at a newer change", async (t) => {
  const { page, errors } = await openPage(t, { before: watchWorkers });
  const sweep = (trials) => `rules = "game.rules"\ncontest = "check"\nengine = "simulate"\ntrials = ${trials}\n[grid]\nbonus = "0..10"`;
  await drop(page, { "game.rules": check(15), "long.toml": sweep(1e11) });
  await page.waitForFunction(() => window.calls.filter((call) => call.part && call.isOpen).length === 2);
  await openTab(page, "long.toml");
  await write(page, sweep(1000));
  await played(page);
  await page.waitForFunction(() => window.calls.every((call) => !call.isOpen));
  await write(page, sweep(1e11));
  await says(page, "#status-progress:visible", /\d%/);
  assert.deepEqual(errors, []);
});

/** Gives the core 32 MB, by lowering the maximum in its module's memory section. */
function limitMemory() {
  WebAssembly.compileStreaming = async (response) => {
    const bytes = await (await response).bytes();
    for (let at = 8; ; ) {
      const section = bytes[at++];
      let size = 0;
      for (let shift = 0; shift === 0 || bytes[at - 1] > 127; shift += 7) size |= (bytes[at++] & 127) << shift;
      at += size;
      if (section === 5) return WebAssembly.compile((bytes.set([0x80, 0x84, 0x00], at - 3), bytes));
    }
  };
}

test("an endless loop and a lack of memory give a message, and the text stays", async (t) => {
  const { page, errors } = await openPage(t, { before: limitMemory });
  const endless = "contest check {\n  let n = 0\n  while d6 < 7 { n = 1 - n }\n  measure n = n\n}";
  await newGame(page, endless);
  await says(page, "#page-mistakes", /Line 3.*passes/);
  assert.equal(await written(page), endless);
  const vast = "contest check { measure n = 1000 * d1000 + d1000 }";
  await write(page, vast);
  await says(page, ".workbench .alerts", "more memory");
  assert.equal(await written(page), vast);
  await write(page, check(15));
  await shows(page, "25");
  assert.deepEqual(errors, []);
});
