// The dialog that gives the open work as a page, a link or files.

import { zipSync } from "fflate";

import { download, element } from "./dom.js";
import { isRolls, savedBytes } from "./files.js";
import { open } from "./open-work.js";
import { packed, pageWith } from "./shared-work.js";

/** Some mail and chat programs cut a link that is longer than this. */
const SAFE_LINK = 2_000;
const LONGEST_LINK = 64_000;
/** Files of more than this are not even packed to see whether they fit in a link. */
const MOST_LINKED_LETTERS = 1_000_000;

/** @returns {SharedWork} */
function shared() {
  const { work, play, at } = open;
  return { name: work.name, files: work.files, ...(isRolls(work) ? {} : { play, at }) };
}

/** @param {string} ending */
function fileName(ending) {
  return `${open.work.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "game"}.${ending}`;
}

/** @param {string} text */
function say(text) {
  element("share-status").textContent = text;
}

function showLink() {
  const mayFit = JSON.stringify(shared()).length <= MOST_LINKED_LETTERS;
  const link = mayFit ? `${location.href.replace(/[?#].*/, "")}#link=${packed(shared())}` : "";
  const fits = mayFit && link.length <= LONGEST_LINK;
  element("link-row").hidden = !fits;
  element("link", HTMLInputElement).value = fits ? link : "";
  const notes = [
    "The work is inside the link, and is not sent to any server.",
    link.length > SAFE_LINK ? `It has ${link.length.toLocaleString("en")} letters, and some mail and chat programs cut one so long.` : "",
    location.protocol === "file:" ? "It starts with this file's place on your disk. Others need their own copy of the page, and the part from # on." : "",
  ];
  element("link-note").textContent = fits ? notes.join(" ") : "This game is too large for a link. Save it as a page.";
}

async function copyLink() {
  const field = element("link", HTMLInputElement);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    say("Copied the link.");
  } catch {
    say("The browser would not copy it. It is selected, for you to copy.");
  }
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
function save(name, contents) {
  download(name, contents);
  say(`Downloaded ${name}.`);
}

export function startSharing() {
  element("show-share").onclick = () => {
    const paths = open.work.files.map(({ path }) => path).join(", ");
    element("shared").textContent = isRolls(open.work) ? "Each of these holds your rolls." : `Each of these holds, whole: ${paths}.`;
    showLink();
    say("");
    element("share", HTMLDialogElement).showModal();
  };
  element("copy-link").onclick = copyLink;
  element("save").onclick = () => save(fileName("html"), pageWith(shared()));
  element("download").onclick = () => {
    const archive = zipSync(Object.fromEntries(open.work.files.map((file) => [file.path, savedBytes(file)])));
    save(fileName("zip"), /** @type {Uint8Array<ArrayBuffer>} */ (archive));
  };
}
