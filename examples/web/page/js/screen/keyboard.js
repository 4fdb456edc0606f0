// Keyboard play. A control names its key in data-key, and the arrows visit the legal moves.

import { $, $$ } from "../dom.js";
import { hurry } from "../motion.js";
import { peekAt } from "./reader.js";

/** @type {Record<string, number>} */
const STEPS = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 };

/** The keys of both games. Not every page has every tool. @returns {[string, string][]} */
export function sharedKeys() {
  const tools = $$("#bar [data-key]:not([hidden])");
  const names = tools.map(({ title }) => title.replace(/ \(.\)$/, ""));
  return [
    ["Arrows, Enter", "Go through the legal moves, and make one."],
    ["Space", "Skip an animation."],
    ["Tab, I", "Go through every card and button; look closely at the card that has the focus."],
    [tools.map(({ dataset }) => dataset.key?.toUpperCase()).join(", "), `${names.join(", ")}.`],
  ];
}

/** Keys that came while the board was busy. @type {string[]} */
let typedAhead = [];

/** @param {Element} element */
const isShown = (element) => element.getClientRects().length > 0;
const isBusy = () => isShown($("#board")) && $("#board").ariaBusy === "true";
const moves = () => $$("#board [data-legal]");

/** @type {(key: string, root?: ParentNode) => HTMLElement | undefined} */
const controlFor = (key, root) => $$("[data-key]", root).find((each) => each.dataset.key === key && isShown(each));

/** Whether a control works while the board is busy. @param {Element | undefined} control */
const worksAnyTime = (control) => control?.matches("[role=switch], button:not(#board *, [aria-disabled=true])") ?? false;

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
  const key = event.key.toLowerCase();
  if (key === " " && !dialog && isShown(board)) {
    event.preventDefault(); // It presses no button, since one press too many would make a move.
    if (isBusy()) hurry(true);
  } else if (key === "enter" && event.repeat) {
    event.preventDefault(); // A key that is held down makes one move.
  } else if (key === "enter") {
    if (dialog || !isBusy() || worksAnyTime(target)) return;
    event.preventDefault();
    typedAhead.push(key);
  } else if (key in STEPS) {
    if (dialog || !isShown(board) || target.id === "log") return;
    event.preventDefault();
    if (!isBusy()) step(STEPS[key]);
    else if (!event.repeat) typedAhead.push(key);
  } else if (key === "i" && !dialog) {
    target.dispatchEvent(new Event("inspect"));
  } else if (!event.repeat) {
    const control = controlFor(key, dialog);
    const mustWait = !dialog && isBusy() && !worksAnyTime(control);
    if (control) event.preventDefault();
    if (!mustWait) control?.click();
    else if (key.length === 1 || key === "escape") typedAhead.push(key);
  }
}

/** @param {HTMLElement} board */
export function listenToKeyboard(board) {
  addEventListener("keydown", (event) => onKey(event, board));
  addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
  addEventListener("focusin", ({ target }) => document.body.classList.contains("keyboard") && peekAt(target));
}

/** Press the keys that had to wait, until the board is busy again. */
export function pressTypedKeys() {
  while (typedAhead.length && !isBusy()) {
    const [key, ...rest] = typedAhead;
    typedAhead = rest;
    if ($("dialog[open]")) continue;
    if (key in STEPS) step(STEPS[key]);
    else (key === "enter" ? /** @type {HTMLElement | null} */ (document.activeElement) : controlFor(key))?.click();
  }
}

/** A key is meant for the turn in which it was typed. */
export function dropTypedKeys() {
  typedAhead = [];
}

/** Redrawing drops the focus. Put it on the hinted move, or else on the first legal one. */
export function restoreFocus() {
  if ($("dialog[open]")) return;
  const [hinted, active] = [$("#board [data-legal][data-hinted]"), document.activeElement];
  const lost = !active || active === document.body || active.id === "board" || !isShown(active);
  if (hinted || lost) (hinted ?? moves()[0] ?? $("#board")).focus({ preventScroll: true });
  hinted?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
