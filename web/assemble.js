// Puts the core that `build` left in target/page, the scripts, the styles and the manual into oddsmith.html.
// After a change to anything but Rust, `node web/assemble.js` is enough.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

import { withoutOutlines } from "./fonts.js";
import { licences } from "./licences.js";
import { manual } from "./manual.js";

const MOST_BYTES = 4_000_000;
const web = import.meta.dirname;
const core = join(web, "../target/page/core");
/** @type {Set<string>} The packages that have gone into a bundle. */
const packages = new Set();

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    ...options,
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const name = /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name) packages.add(name);
  }
  const { text } = outputFiles[0];
  if (/<!--|<\/(script|style)/i.test(text)) throw new Error(`${entry} would end its element early`);
  return text.trim();
}

/**
 * As script/packed.js reads it.
 * @param {string | Buffer} contents
 */
function packed(contents) {
  return gzipSync(contents, { level: 9 }).toString("base64");
}

const worker = await bundle("script/worker.js", { alias: { "oddsmith-core": join(core, "oddsmith.js") } });
const script = await bundle("script/main.js", { define: { WORKER_SOURCE: JSON.stringify(worker) } });
/** @type {Record<string, string>} */
const parts = {
  script,
  scriptHash: createHash("sha256").update(script).digest("base64"),
  style: await bundle("style/all.css"),
  manual: packed(manual(join(web, "../docs"))),
  core: packed(withoutOutlines(readFileSync(join(core, "oddsmith_bg.wasm")))),
  licences: packed(licences([...packages])),
};
const page = readFileSync(join(web, "shell.html"), "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
const size = Buffer.byteLength(page);
if (size >= MOST_BYTES) throw new Error(`the page has ${size} bytes, and must stay under ${MOST_BYTES}`);
writeFileSync(join(web, "oddsmith.html"), page);
console.log(`web/oddsmith.html has ${size.toLocaleString("en")} bytes.`);
