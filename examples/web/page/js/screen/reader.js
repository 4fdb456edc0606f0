// Beside the board, in the log's place: all about the card under the pointer or the focus.

import { el, fill } from "../dom.js";

/** @import { Child } from "../dom.js" */

/** A screen reader has the same words in the card's own label. */
export const reader = el("section", { id: "reader", "aria-hidden": "true" });

/** With no facts, the log comes back. @type {(title?: string, facts?: Child[]) => void} */
export function read(title = "", facts = []) {
  const lines = facts.filter(Boolean).map((fact) => el("p", {}, fact));
  fill(reader, lines.length > 0 && el("b", {}, title), lines);
}

/** @type {Element | null} */
let peeked = null;

/**
 * A button gets "peek" when the mouse, the keyboard's focus or a dragged card comes to it, and "unpeek" after.
 * @param {EventTarget | null} target
 */
export function peekAt(target) {
  const button = target instanceof Element ? target.closest("#board button") : null;
  if (button === peeked) return;
  if (peeked?.isConnected) peeked.dispatchEvent(new Event("unpeek"));
  peeked = button;
  button?.dispatchEvent(new Event("peek"));
}
