// The licences of all that goes into the page.
import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, folder: string, licence: string }} Library */

const root = join(import.meta.dirname, "..");

/** @param {string[]} args */
function cargo(...args) {
  return execFileSync("cargo", [...args, "--locked", "--no-default-features"], { cwd: root, encoding: "utf8", maxBuffer: Infinity });
}

/** @returns {Library[]} Oddsmith comes first. */
function crates() {
  const target = "wasm32-unknown-unknown";
  const tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  /** @type {{ name: string, version: string, license: string, manifest_path: string }[]} */
  const known = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target)).packages;
  return [...new Set(tree.match(/^\S+ \S+/gm))].flatMap((linked) =>
    known
      .filter(({ name, version }) => `${name} v${version}` === linked)
      .map(({ name, license, manifest_path }) => ({ name, licence: license, folder: dirname(manifest_path) })),
  );
}

/**
 * @param {string} name
 * @returns {Library}
 */
function npmPackage(name) {
  const folder = join(root, "web/node_modules", name);
  return { name, folder, licence: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).license };
}

/**
 * Where a library offers a choice, MIT is taken. One that ships no text has its licence's name.
 * @param {Library} library
 */
function textOf({ folder, licence }) {
  const all = globSync("{LICEN[CS]E,licen[cs]e,COPYING}{,.*,-*}", { cwd: folder }).sort();
  const mit = licence.includes("AND") ? [] : all.filter((file) => /mit/i.test(file));
  const texts = (mit.length > 0 ? mit : all).map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim());
  return texts.join("\n\n") || licence;
}

/**
 * Each text once, under the libraries that have it.
 * @param {string[]} packages Those of npm.
 */
export function licences(packages) {
  const byText = Map.groupBy([...crates(), ...packages.toSorted().map(npmPackage)], textOf);
  return [...byText].map(([text, libraries]) => `${[...new Set(libraries.map(({ name }) => name))].join(", ")}\n\n${text}`).join("\n\n\n");
}
