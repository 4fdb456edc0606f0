// Keyboard play. A control names its key in data-key, and the arrows visit the legal moves.

import { $, $$ } from "../dom.js";
import { hurry } from "../motion.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const PRESSES = ["Enter", " "];

/** @type {[string, string][]} */
export const SHARED_KEYS = [
  ["Arrows, Enter", "Go through the legal moves, and make one."],
  ["Space", "Skip an animation."],
  ["I", "Look closely at the card that has the focus."],
  ["H, U, R, L", "Hint, undo, rules, the whole log."],
  ["S, M, Q", "Speed, mute, back to the menu."],
];

/** @param {Element} element */
const isShown = (element) => element.getClientRects().length > 0;
const moves = () => $$("#board [data-legal]");

/** @param {number} direction */
function step(direction) {
  const controls = moves();
  const now = controls.findIndex((control) => control === document.activeElement);
  controls.at(now < 0 && direction < 0 ? -1 : (now + direction) % controls.length)?.focus();
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} board
 */
function onKey(event, board) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea, select, input:not([type=radio])")) return;
  document.body.classList.add("keyboard");
  const dialog = $$("dialog[open]").at(-1);
  const onBoard = !dialog && (board.contains(target) || target === document.body);
  const pressed = PRESSES.includes(event.key);
  if (pressed && event.repeat) {
    event.preventDefault(); // A key that is held down makes one move.
  } else if (pressed && onBoard && board.matches("[aria-busy=true]")) {
    event.preventDefault();
    hurry(true);
  } else if (event.key in STEPS && !dialog && target.id !== "log" && moves().length) {
    event.preventDefault();
    step(STEPS[event.key]);
  } else if (event.key.toLowerCase() === "i" && onBoard) {
    target.dispatchEvent(new Event("inspect"));
  } else if (!event.repeat) {
    const control = $$("[data-key]", dialog).find((each) => each.dataset.key === event.key.toLowerCase() && isShown(each));
    if (control) event.preventDefault();
    control?.click();
  }
}

/** @param {HTMLElement} board */
export function listenToKeyboard(board) {
  addEventListener("keydown", (event) => onKey(event, board));
  addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
}

/** Redrawing drops the focus. Put it on the hinted move, or else on the first legal one. */
export function restoreFocus() {
  if ($("dialog[open]")) return;
  const [hinted, active] = [$("#board [data-legal][data-hinted]"), document.activeElement];
  const lost = !active || active === document.body || active.id === "board" || !isShown(active);
  if (hinted || lost) (hinted ?? moves()[0] ?? $("#board")).focus({ preventScroll: true });
}
