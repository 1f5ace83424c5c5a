// Work on its way to someone else, in a link or a page. What comes in is checked for its shape, and is only ever text.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

import { directPath, fromBase64, tidied, toBase64 } from "./files.js";

/** A link that unpacks to more than this is cut, and so refused. */
const MOST_LINKED_BYTES = 4 << 20;

/** The page before any script has changed it. */
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));

/**
 * @param {string} json
 * @returns {SharedWork | null}
 */
function sharedIn(json) {
  const shared = JSON.parse(json);
  if (shared === null) return null;
  /** @returns {[string, GameFile]} */
  const checked = (/** @type {any} */ file) => {
    const path = directPath(file.path);
    if (path === "") throw new Error("a file has no name");
    return [path, "text" in file ? { path, text: tidied(file.text) } : { path, base64: btoa(atob(file.base64)) }];
  };
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : undefined);
  const files = [...new Map([...shared.files].map(checked)).values()];
  return { name: text(shared.name)?.slice(0, 80) ?? "A game", files, play: text(shared.play)?.normalize(), at: text(shared.at) };
}

/** @param {SharedWork} shared */
export function packed(shared) {
  const base64 = toBase64(deflateSync(strToU8(JSON.stringify(shared)), { level: 9 }));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * `null` if it is cut short or garbled.
 * @param {string} link What `packed` gave.
 */
export function unpacked(link) {
  try {
    const bytes = fromBase64(link.replaceAll("-", "+").replaceAll("_", "/"));
    return sharedIn(strFromU8(inflateSync(bytes, { out: new Uint8Array(MOST_LINKED_BYTES) })));
  } catch {
    return null;
  }
}

/**
 * `null` if it holds none that can be read.
 * @param {ParentNode} page
 */
export function sharedInPage(page) {
  try {
    return sharedIn(page.querySelector("#page-game")?.textContent ?? "null");
  } catch {
    return null;
  }
}

/**
 * This page with other work inside, as `oddsmith share` writes it.
 * @param {SharedWork} shared
 */
export function pageWith(shared) {
  const page = /** @type {HTMLElement} */ (pristine.cloneNode(true));
  // With no `<`, nothing in the shared work can end its element.
  page.querySelector("#page-game")?.replaceChildren(JSON.stringify(shared).replaceAll("<", "\\u003c"));
  return `<!doctype html>\n${page.outerHTML}\n`;
}

/**
 * Tells whether shared work has been opened before. It is two 32-bit FNV-1a sums, with different primes.
 * @param {SharedWork} shared
 */
export function fingerprint(shared) {
  const json = JSON.stringify(shared);
  const sum = (/** @type {number} */ prime) => {
    let hash = 0x811c9dc5;
    for (let at = 0; at < json.length; at++) hash = Math.imul(hash ^ json.charCodeAt(at), prime);
    return hash >>> 0;
  };
  return `${json.length}-${sum(0x01000193)}-${sum(0x9e3779b1)}`;
}
