// A worker, which answers one call at a time with the compiled core that comes with it.

import start, { catalogue, Files, inspect, rolls, sheet, Workbench } from "oddsmith-core";

import { bytesOf } from "./files.js";
import { contestOf, pathOf } from "./plays.js";

/** @param {FromWorker} message */
const send = (message) => postMessage(message);

let panic = "";
Object.assign(globalThis, {
  oddsmithHost: {
    sendUpdate: (/** @type {string} */ update) => send({ update }),
    notePanic: (/** @type {string} */ message) => (panic = message),
  },
});

/** @type {Workbench | undefined} */
let workbench;

/**
 * @template T
 * @param {GameFile[]} files
 * @param {(files: Files) => T} use
 */
function withFiles(files, use) {
  const memory = new Files();
  for (const file of files) memory.insert(file.path, bytesOf(file));
  const result = use(memory);
  memory.free();
  return result;
}

/** @type {{ [K in keyof Calls]: (asked: Calls[K]["asked"]) => Calls[K]["answer"] }} */
const CALLS = {
  catalogue: () => JSON.parse(catalogue()),
  rolls: ({ text, isAtLeast, width }) => JSON.parse(rolls(text, isAtLeast, width)),
  inspect: ({ files, path }) => JSON.parse(withFiles(files, (memory) => inspect(memory, path))),
  sheets: ({ file, names }) =>
    (names.length > 0 ? names : [undefined]).map((name) => sheet(file.path, bytesOf(file), name)).join(""),
  workbench({ present, earlier, kind, query, plan }) {
    const kept = (workbench ??= new Workbench());
    for (const [name, version] of earlier) {
      if (!kept.holds(name)) withFiles(version.files, (memory) => kept.keep(memory, pathOf(version.play), contestOf(version)));
    }
    const answer = (/** @type {Files} */ memory) =>
      kept.answer(memory, pathOf(present.play), contestOf(present), kind, JSON.stringify(query), JSON.stringify(plan));
    return JSON.parse(withFiles(present.files, answer));
  },
};

/** @param {unknown} error */
function cause(error) {
  if (panic !== "" && !panic.includes("capacity overflow")) return `Oddsmith met a fault of its own (${panic}).`;
  if (/call stack|recursion/i.test(String(error))) return "These rules are nested too deeply for a browser.";
  // A failed allocation traps with no panic.
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    return "This needs more memory than the browser gives. Try a smaller grid or fewer dice, or the program.";
  }
  return `Oddsmith could not run (${error}).`;
}

/** @type {ReturnType<typeof start> | undefined} */
let started;

/** @param {MessageEvent<{ core: WebAssembly.Module, name: keyof Calls, asked: never }>} event */
onmessage = async ({ data: { core, name, asked } }) => {
  try {
    const { memory } = await (started ??= start({ module_or_path: core }));
    send({ answer: CALLS[name](asked), memory: memory.buffer.byteLength });
  } catch (error) {
    send({ failure: cause(error) });
  }
};
