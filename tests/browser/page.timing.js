// Measures the page in headless Chromium: node tests/browser/page.timing.js [PROGRAM [GAME]]
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";

import { bundledSweeps, exportedCommand, openBundled, openPage, PAGE } from "./page.support.js";
import { folderWith } from "./support.js";
import { DISRUPTION_SLIDERS, newOwner, print, program, settled, timeSliders } from "./timing.support.js";

const OPENINGS = 5;
const RUNS = 2;
/** These are also played with every cell simulated, as `run` plays them. */
const HEADLINES = ["sweeps/disruption.toml", "sweeps/barrier-fight.toml"];

const sum = (numbers) => numbers.reduce((one, other) => one + other, 0);

/** The milliseconds for which the browser's pages and workers have had a processor. */
async function processorTime(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return 1000 * sum(processInfo.filter(({ type }) => type === "renderer").map(({ cpuTime }) => cpuTime));
}

function noteFirstOdds() {
  window.firstOdds = new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    const observer = new MutationObserver(() => document.querySelector("#page-rolls-chart svg") && painted());
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function timeOpening() {
  const times = [];
  while (times.length < OPENINGS) {
    await using owner = newOwner();
    const { page, errors } = await openPage(owner, { before: noteFirstOdds });
    times.push(await page.evaluate(() => window.firstOdds));
    if (errors.length > 0) throw new Error(errors.join("\n"));
  }
  times.sort((one, other) => one - other);
  console.log(`first odds (${OPENINGS} times): median ${times[OPENINGS >> 1].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`);
}

async function timeSlider() {
  await using owner = newOwner();
  const { page } = await openPage(owner, { viewport: { width: 1440, height: 900 } });
  await openBundled(page, "vasic", HEADLINES[0]);
  await settled(page);
  const before = await processorTime(page);
  const moves = await timeSliders(page, DISRUPTION_SLIDERS);
  print("disruption, a slider", moves);
  console.log(`  processor time a move: ${(((await processorTime(page)) - before) / moves.length).toFixed(0)} ms`);
}

/** Gives `playAlone`, which plays the whole of the workbench's last sweep in one new worker, with no cached odds. */
function allowPlayingAlone() {
  const Plain = Worker;
  window.Worker = class extends Plain {
    constructor(address) {
      super(address);
      this.address = address;
    }
    postMessage(message) {
      super.postMessage(message);
      if (message.name !== "workbench") return;
      window.playAlone = async (firstLine) => {
        const asked = { ...structuredClone(message.asked), kind: "csv", plan: { workers: 1, known: [], part: null } };
        const sweep = asked.present.files.find(({ path }) => path === asked.present.play);
        sweep.text = firstLine + sweep.text;
        const worker = new Plain(this.address);
        let last;
        worker.postMessage({ ...message, asked });
        await new Promise((resolve) => (worker.onmessage = ({ data }) => ("update" in data ? (last = data.update) : resolve())));
        worker.terminate();
        if (!JSON.parse(last).file) throw new Error(last);
      };
    }
  };
}

/** The processor's milliseconds, from a shell's `times`. */
function timeProgram(cwd, args) {
  const printed = execFileSync("bash", ["-c", '"$@" > /dev/null && times', "-", program, ...args], { cwd, encoding: "utf8" });
  const [user, system] = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].slice(2).map(([, minutes, seconds]) => 60 * minutes + +seconds);
  return 1000 * (user + system);
}

async function timeOneThread() {
  await using owner = newOwner();
  const { page } = await openPage(owner, { before: allowPlayingAlone });
  const rows = {};
  for (const [game, sweep] of await bundledSweeps(page)) {
    if (game !== (process.argv[3] ?? game)) continue;
    const folder = folderWith(owner, {});
    execFileSync(program, ["init", ".", "--from", game], { cwd: folder, stdio: "ignore" });
    await openBundled(page, game, sweep);
    await settled(page);
    const command = await exportedCommand(page);
    await page.keyboard.press("Escape");
    for (const isSimulated of HEADLINES.includes(sweep) ? [false, true] : [false]) {
      const args = [...(isSimulated ? ["run", sweep, "--engine", "simulate"] : command), "--threads", "1", "--no-report", "--quiet"];
      const best = { page: Infinity, program: Infinity };
      for (let run = 0; run < RUNS; run++) {
        const before = await processorTime(page);
        await page.evaluate((line) => window.playAlone(line), isSimulated ? 'engine = "simulate"\n' : "");
        best.page = Math.min(best.page, Math.round((await processorTime(page)) - before));
        best.program = Math.min(best.program, Math.round(timeProgram(folder, args)));
      }
      rows[`${game}: ${sweep}${isSimulated ? ", simulated" : ""}`] = best;
    }
  }
  const total = (key) => sum(Object.values(rows).map((row) => row[key]));
  rows.all = { page: total("page"), program: total("program") };
  for (const row of Object.values(rows)) row.ratio = Number((row.page / row.program).toFixed(1));
  console.log(`processor milliseconds on one thread, the best of ${RUNS}:`);
  console.table(rows);
}

console.log(`size: ${statSync(new URL(PAGE)).size.toLocaleString("en")} bytes`);
await timeOpening();
await timeSlider();
await timeOneThread();
