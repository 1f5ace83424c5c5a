// Work in the browser's storage. It is written at once, so a tab can close at any moment.

const PREFIX = "oddsmith:";

/**
 * What the browser refused to store, which lasts only as long as this tab.
 * @type {Map<string, unknown>}
 */
const unstored = new Map();

/**
 * @param {string} key
 * @returns {any} `null` if there is nothing, or the browser forbids reading.
 */
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key */
function read(key) {
  return unstored.get(key) ?? stored(key);
}

/**
 * @param {string} key
 * @param {unknown} value `null` removes it.
 * @returns Whether the browser took it.
 */
function write(key, value) {
  unstored.delete(key);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    if (value !== null) unstored.set(key, value);
    return false;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

function randomName() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
}

/**
 * @param {string} id
 * @returns {Work | null}
 */
export function workWith(id) {
  return read(`work:${id}`);
}

/**
 * The last to be changed comes first.
 * @returns {Work[]}
 */
export function allWork() {
  const keys = [...new Set([...storedKeys(), ...unstored.keys()])].filter((key) => key.startsWith("work:"));
  return keys.flatMap((key) => read(key) ?? []).sort((one, other) => other.changed - one.changed);
}

/**
 * Work that is not stored yet.
 * @param {Omit<Work, "id" | "revision">} work
 * @returns {Work}
 */
export function newWork(work) {
  return { ...work, id: randomName(), revision: "" };
}

/**
 * If another tab has stored this work meanwhile, that stays, and this is stored under a new id.
 * @param {Work} work
 * @returns {Work}
 */
export function store(work) {
  const there = stored(`work:${work.id}`);
  if (there !== null && there.revision !== work.revision) {
    unstored.delete(`work:${work.id}`);
    return store(newWork({ ...work, name: `${work.name} (copy)` }));
  }
  const key = `work:${work.id}`;
  const next = { ...work, revision: randomName() };
  if (write(key, next)) return next;
  unstored.set(key, work);
  return work;
}

/** @param {Work} work */
export function isStored(work) {
  return !unstored.has(`work:${work.id}`);
}

/**
 * Gives a way to bring it back.
 * @param {Work} work
 */
export function remove(work) {
  const entries = ["work", "view", "pins"].map((kind) => `${kind}:${work.id}`).map((key) => [key, read(key)]);
  for (const [key] of entries) write(key, null);
  return () => entries.forEach(([key, value]) => read(key) === null && write(key, value));
}

/** @param {(id: string | undefined) => void} listener Told of each work that another tab stores or removes. */
export function watchOtherTabs(listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(`${PREFIX}work:`)) listener(key.split(":")[2]);
  });
}

/**
 * What was last played, and the workbench's state for each file that has been. A tab's own is in its address.
 * @typedef {{ play?: string, states: [string, string][] }} View
 */

/**
 * @param {Work} work
 * @returns {View}
 */
export function viewOf(work) {
  return read(`view:${work.id}`) ?? { states: [] };
}

/**
 * @param {Work} work
 * @param {string} play
 * @param {string} at
 */
export function storeView(work, play, at) {
  write(`view:${work.id}`, { play, states: [...new Map(viewOf(work).states).set(play, at)] });
}

/**
 * The versions of its files that were last pinned, by their names.
 * @param {Work} work
 * @returns {[string, Version][]}
 */
export function pinsOf(work) {
  return read(`pins:${work.id}`) ?? [];
}

/**
 * @param {Work} work
 * @param {string} name
 * @param {Version} version
 */
export function storePin(work, name, version) {
  const MOST_PINS = 2;
  const pins = pinsOf(work);
  if (!new Map(pins).has(name)) write(`pins:${work.id}`, [...pins, [name, version]].slice(-MOST_PINS));
}

/** @returns {string} Which of the files and the odds the designer last chose to see. */
export function chosenLayout() {
  return read("layout") ?? "both";
}

/** @param {string | undefined} layout */
export function storeLayout(layout) {
  write("layout", layout);
}

addEventListener("beforeunload", (event) => {
  if (allWork().some((work) => work.changed > 0 && !isStored(work))) event.preventDefault();
});
