// The list of what has happened, kept scrolled to its newest line.

import { $, el, fill } from "./dom.js";

const log = $("#log");
const scrollToEnd = () => (log.scrollTop = log.scrollHeight);
new ResizeObserver(scrollToEnd).observe(log);

export function showLog(lines) {
  fill(log, lines.map((text) => el(text.startsWith("Round ") ? "li.heading" : "li", {}, text)));
  scrollToEnd();
}
