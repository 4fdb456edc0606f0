// A network that has gone quiet gives no error, so the page says when an answer is slow, and in the end gives up.

import { $ } from "../../web/page/js/dom.js";

const SLOW_MS = 3_000;
/** A server may work on a rules file for 10 s, after those that came before it. */
const PATIENCE_MS = 45_000;

/** @type {Set<AbortSignal>} */
const overdue = new Set();

/**
 * Make a request, which must stop when its signal is aborted.
 * @type {<T>(request: (signal: AbortSignal) => Promise<T>) => Promise<T>}
 */
export async function patiently(request) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const show = () => ($("#slow").hidden = overdue.size === 0);
  const timer = setTimeout(() => (overdue.add(signal), show()), SLOW_MS);
  try {
    return await request(signal);
  } finally {
    clearTimeout(timer);
    overdue.delete(signal);
    show();
  }
}
