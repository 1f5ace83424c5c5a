// The manual, in a pane beside the work; and the licences.

import { button, element, make, onEachClick } from "./dom.js";
import { unpack } from "./packed.js";

const MOST_FOUND = 60;

const [pane, text] = [element("manual"), element("manual-text")];
const [contents, lookUp] = [element("contents", HTMLSelectElement), element("look-up", HTMLInputElement)];
const found = make("div", { id: "page-found" });

/** @param {Element | null} target */
function goTo(target) {
  const article = target?.closest("article");
  if (!target || !article) return;
  for (const child of text.children) child.toggleAttribute("hidden", child !== article);
  text.querySelector(".page-sought")?.classList.remove("page-sought");
  contents.value = headingOver(target)?.id ?? "";
  target.scrollIntoView({ block: target.matches("article, h2, h3, h4") ? "start" : "center" });
}

/** @param {Element} target */
function headingOver(target) {
  const headings = [...(target.closest("article")?.querySelectorAll("h2, h3") ?? [])];
  const isBefore = (/** @type {Element} */ one) => !(target.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING);
  return headings.filter(isBefore).at(-1) ?? headings[0];
}

/** Lists the rows and paragraphs that hold every word typed. */
function search() {
  const words = lookUp.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return goTo(document.getElementById(contents.value));
  const passages = [...text.querySelectorAll("article :is(tbody tr, p, li, h3, h4)")];
  const hits = passages.filter((passage) => words.every((word) => passage.textContent?.toLowerCase().includes(word)));
  const entry = (/** @type {Element} */ hit) => {
    const go = () => {
      goTo(hit);
      hit.classList.add("page-sought");
      text.focus({ preventScroll: true });
    };
    const place = `${hit.closest("article")?.querySelector("h2")?.textContent} › ${headingOver(hit).textContent}`;
    const parts = hit.matches("tr") ? [...hit.children] : [hit];
    return make("p", {}, button("page-link", go, place), make("br", {}), parts.map((part) => part.textContent).join(" — "));
  };
  const count = hits.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${hits.length} passages.` : `Passages found: ${hits.length}.`;
  found.replaceChildren(make("p", { className: "note", role: "status" }, count), ...hits.slice(0, MOST_FOUND).map(entry));
  for (const child of text.children) child.toggleAttribute("hidden", child !== found);
  text.scrollTop = 0;
}

/** @param {string} manual HTML. */
function fill(manual) {
  text.innerHTML = manual;
  text.append(found);
  for (const article of text.querySelectorAll("article")) {
    const headings = [...article.querySelectorAll("h2, h3")];
    const options = headings.map(({ id, textContent }) => make("option", { value: id }, textContent ?? ""));
    contents.append(make("optgroup", { label: headings[0].textContent ?? "" }, ...options));
  }
  onEachClick(text, "[data-to]", ({ dataset }) => {
    goTo(document.getElementById(dataset.to ?? ""));
    text.focus({ preventScroll: true });
  });
  goTo(text.firstElementChild);
  search();
}

/** @param {boolean} isShown */
function toggle(isShown) {
  pane.hidden = !isShown;
  element("show-manual").ariaExpanded = String(isShown);
  (isShown ? lookUp : element("show-manual")).focus();
}

export function startReference() {
  element("show-manual").addEventListener("click", () => unpack("manual").text().then(fill), { once: true });
  element("show-manual").onclick = () => toggle(pane.hidden !== false);
  element("hide-manual").onclick = () => toggle(false);
  pane.addEventListener("keydown", ({ key }) => key === "Escape" && lookUp.value === "" && toggle(false));
  contents.onchange = () => goTo(document.getElementById(contents.value));
  lookUp.oninput = search;
  element("show-licences").ontoggle = async () => (element("licences").textContent = await unpack("licences").text());
}
