// The parts that both boards are made of.

import { art, el, times } from "./dom.js";

/** The attributes of a button that makes a move. An illegal one stays live, so Python can say why. */
export function control({ label, key, legal, hinted, onclick }) {
  return {
    "aria-label": label,
    "aria-keyshortcuts": key,
    "data-key": key,
    "data-legal": Boolean(legal) && "",
    "data-hinted": Boolean(hinted) && "",
    onclick,
  };
}

export const keyCap = (key) => key && el("kbd", { "aria-hidden": "true" }, key.toUpperCase());

/** The key of the card at `index` in the hand. */
export const handKey = (index) => (index < 9 ? String(index + 1) : null);

export const cardBack = (sheet) => el(`span.card.back.${sheet}-back`, {}, art(sheet, "emblem"));

/** An opponent's hand, face down. */
export const hiddenHand = (sheet, size) => el("span.fan", {}, times(Math.min(size, 7), () => cardBack(sheet)));

export function moveButton(text, options) {
  return el("button.button.move", control({ label: text, ...options }), text, keyCap(options.key));
}

/** The person's hand: a row that the mouse wheel scrolls sideways. */
export function handRow() {
  const row = el(".hand", { role: "group", "aria-label": "Your hand" });
  const onWheel = (event) => {
    if (event.ctrlKey || row.scrollWidth <= row.clientWidth) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
    row.scrollLeft += (event.deltaX + event.deltaY) * pixels;
  };
  row.addEventListener("wheel", onWheel, { passive: false });
  return row;
}

/** Whether `action` has all of `fields`. */
export const matches = (action, fields) =>
  Boolean(action) && Object.entries(fields).every(([name, value]) => action[name] === value);

export const offers = (snapshot, fields) => snapshot.legal.some((action) => matches(action, fields));

/** The line that says whose turn it is, unless the game is over or it is the person's. */
export function waitingPrompt({ outcome, computer_to_move, names, view }) {
  return outcome ?? (computer_to_move ? `${names[view.to_move]} is playing…` : null);
}
