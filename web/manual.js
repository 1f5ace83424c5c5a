// The pages of docs/ as HTML, for the page's reference.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { Marked } from "marked";

/** These come first. Any other page follows, by its name. */
const FIRST = ["language", "pieces", "decks", "choices", "sweeps", "tutorial", "recipes", "page"];
/** These are of the program alone, or for its developers. */
const LEFT_OUT = ["architecture", "long-runs", "speed"];

/**
 * An `<article>` for each page. A heading's id is `manual-PAGE-HEADING`, and a link's `data-to` names one.
 * @param {string} folder
 */
export function manual(folder) {
  const all = readdirSync(folder).flatMap((file) => /^(.+)\.md$/.exec(file)?.[1] ?? []);
  const names = [...new Set([...FIRST, ...all.sort()])].filter((name) => all.includes(name) && !LEFT_OUT.includes(name));
  const article = (/** @type {string} */ name) => {
    const html = reader(name, names).parse(readFileSync(join(folder, `${name}.md`), "utf8"), { async: false });
    const scrolling = html.replaceAll("<table>", '<div class="page-wide"><table>').replaceAll("</table>", "</table></div>");
    return `<article id="manual-${name}">${scrolling}</article>`;
  };
  return names.map(article).join("\n");
}

/**
 * @param {string} name
 * @param {string[]} names The pages that a link can lead to.
 */
function reader(name, names) {
  return new Marked({
    renderer: {
      heading({ tokens, text, depth }) {
        const anchor = text.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-");
        return `<h${depth + 1} id="manual-${name}-${anchor}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
      },
      link({ tokens, href }) {
        const [, page = name, anchor] = /^(?:([\w-]+)\.md)?(?:#([\w-]+))?$/.exec(href) ?? [href, ""];
        const words = this.parser.parseInline(tokens);
        if (!names.includes(page)) return words;
        return `<button type="button" class="page-link" data-to="manual-${page}${anchor ? `-${anchor}` : ""}">${words}</button>`;
      },
      image: () => "",
      html: () => "",
    },
  });
}
