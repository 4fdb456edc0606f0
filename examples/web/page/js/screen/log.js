// The list of what has happened, kept at its newest line unless the person is reading back.

import { openSheet } from "../dialogs.js";
import { $, el } from "../dom.js";

export const log = el("ol.log", { id: "log", tabindex: 0 });
/** Reads the new lines out, for a screen reader. */
export const narrator = el("p.unseen", { role: "status" });

/** @param {HTMLElement} list */
const scrollToEnd = (list) => (list.scrollTop = list.scrollHeight);
new ResizeObserver(() => scrollToEnd(log)).observe(log);

/** @param {{text: string, heading: boolean}[]} lines */
export function showLog(lines) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  const items = [...log.children];
  const changed = items.findIndex((item, index) => item.textContent !== lines[index]?.text);
  const kept = changed < 0 ? items.length : changed;
  const fresh = lines.slice(kept);
  for (const item of items.slice(kept)) item.remove();
  log.append(...fresh.map(({ text, heading }) => el(heading ? "li.heading" : "li", {}, text)));
  if (fresh.length) narrator.textContent = fresh[fresh.length - 1].text;
  if (atEnd) scrollToEnd(log);
}

/** A small screen has no room for the log beside the board. */
export function showWholeLog() {
  const items = [...log.children].map((item) => item.cloneNode(true));
  const dialog = openSheet({ id: "history", title: "What has happened", key: "l" }, el("ol.log", {}, items));
  scrollToEnd($(".body", dialog));
}
