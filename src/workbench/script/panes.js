// Puts an update's markup in place without disturbing what the designer is doing.

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * The fields that are being dragged or typed in, which keep their values.
 * @type {Set<Element>}
 */
export const beingEdited = new Set();

/**
 * @param {HTMLElement} root
 * @param {string} id
 */
export function element(root, id) {
  const found = root.querySelector(`#${CSS.escape(id)}`);
  if (!(found instanceof HTMLElement)) throw new Error(`the workbench has no #${id}`);
  return found;
}

/**
 * @param {HTMLElement} pane
 * @param {string} html
 */
export function fill(pane, html) {
  // A field may have been moved and refused, so the same markup can still have something to put right.
  if (shown.get(pane) === html && !pane.querySelector("input, select")) return;
  shown.set(pane, html);
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  matchChildren(pane, template.content);
  if (focused?.id && !focused.isConnected) document.getElementById(focused.id)?.focus();
}

/**
 * Keeps each old node that has a counterpart, and so its focus, scroll position and open menu.
 * @param {Node} old
 * @param {Node} fresh
 */
function matchChildren(old, fresh) {
  const [have, want] = [[...old.childNodes], [...fresh.childNodes]];
  want.forEach((node, index) => {
    const own = have[index];
    if (!own) old.appendChild(node);
    else if (own instanceof HTMLElement && node instanceof HTMLElement && isSameThing(own, node)) match(own, node);
    else if (!own.isEqualNode(node)) own.replaceWith(node);
  });
  for (const extra of have.slice(want.length)) extra.remove();
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function isSameThing(old, fresh) {
  return old.tagName === fresh.tagName && old.id === fresh.id && old.dataset.name === fresh.dataset.name;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function match(old, fresh) {
  if (beingEdited.has(old)) return;
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  if (old instanceof HTMLDetailsElement) fresh.toggleAttribute("open", old.open);
  if (!old.isEqualNode(fresh)) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  matchChildren(old, fresh);
  if (old instanceof HTMLSelectElement && old.value !== chosen) old.value = chosen;
  if (old instanceof HTMLInputElement) {
    old.checked = old.defaultChecked;
    if (old.type !== "checkbox" && old.value !== old.defaultValue) old.value = old.defaultValue;
  }
}
