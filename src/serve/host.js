// The workbench's host in a browser that talks to `oddsmith serve`.

import { mount } from "../workbench/script/workbench.js";

const BETWEEN_POLLS_MS = 200;
const BETWEEN_RETRIES_MS = 1000;
const STOPPED = "The workbench has stopped. This page goes on when oddsmith serve is started again.";

/** @type {import("../workbench/script/workbench.js").Host["ask"]} */
async function* ask(kind, query, signal) {
  const stopped = (/** @type {unknown} */ cause) => Promise.reject(new Error(STOPPED, { cause }));
  const response = await fetch(`ask/${kind}?${query}`, { signal }).catch(stopped);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(stopped);
    if (done) return;
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** A word that changes whenever the files do; null while the server is away. */
function stamp() {
  return fetch("stamp").then((response) => response.text()).catch(() => null);
}

// It is known before the first request, so that no save can fall between the two.
let known = await stamp();

const workbench = mount(/** @type {HTMLElement} */ (document.getElementById("workbench")), {
  ask,
  address: {
    read: () => location.search.slice(1),
    write: (query, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", query ? `?${query}` : location.pathname),
  },
  showTitle: (title) => (document.title = `${title} · Oddsmith workbench`),
});
addEventListener("popstate", workbench.followAddress);

/** Polls, where a stream would hold one of the browser's six connections for each tab. */
async function poll() {
  const latest = await stamp();
  if (latest !== known) workbench.refresh();
  known = latest;
  setTimeout(poll, known === null ? BETWEEN_RETRIES_MS : BETWEEN_POLLS_MS);
}
void poll();
