// Messages under the bar. There is at most one on each topic.

import { button, element, make, prose } from "./dom.js";

/** @typedef {"storage" | "core" | "work"} Topic Those on "work" go when other work is opened. */

/** @type {Map<Topic, HTMLElement>} */
const shown = new Map();

/**
 * @param {Topic} topic
 * @param {string} text
 * @param {Record<string, () => void>} [actions] By their labels.
 */
export function notify(topic, text, actions = {}) {
  const choice = (/** @type {[string, () => void]} */ [label, act]) => {
    const choose = () => {
      dismiss(topic);
      act();
    };
    return button("button", choose, label);
  };
  const notice = make("p", { className: "page-notice" }, make("span", {}, ...prose(text)));
  notice.dataset.topic = topic;
  notice.append(...Object.entries({ ...actions, Dismiss() {} }).map(choice));
  if (shown.get(topic)?.textContent === notice.textContent && topic !== "work") return;
  dismiss(topic);
  shown.set(topic, notice);
  element("notices").append(notice);
}

/** @param {Topic} topic */
export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}
