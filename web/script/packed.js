// The large parts of the page, which it holds gzipped.

import { element } from "./dom.js";
import { fromBase64 } from "./files.js";

/** @param {"core" | "manual" | "licences"} name */
export function unpack(name) {
  const packed = new Blob([fromBase64(element(`packed-${name}`).textContent)]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}
