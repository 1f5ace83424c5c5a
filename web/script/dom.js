// Finding and making elements. Text that a designer wrote only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} name The id, less its `page-`.
 * @param {new () => T} [kind]
 */
export function element(name, kind) {
  const found = document.getElementById(`page-${name}`);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${name}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} onclick
 * @param {(Node | string)[]} children
 */
export function button(className, onclick, ...children) {
  return make("button", { type: "button", className, onclick }, ...children);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {(clicked: HTMLElement) => void} act
 */
export function onEachClick(parent, selector, act) {
  for (const one of parent.querySelectorAll(selector)) {
    one.addEventListener("click", () => act(/** @type {HTMLElement} */ (one)));
  }
}

/**
 * Text in which names stand between backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, position) => (position % 2 ? make("code", {}, part) : part));
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
