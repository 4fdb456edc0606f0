// Keyboard play. A control names its key in data-key, and the arrows visit the legal moves.

import { $ } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.offsetParent);
const moves = () => visible("#board [data-legal]");

function step(direction) {
  const controls = moves();
  const now = controls.indexOf(document.activeElement);
  const next = now < 0 && direction < 0 ? -1 : (now + direction) % controls.length;
  controls.at(next)?.focus();
}

function onKey(event) {
  document.body.classList.add("keyboard");
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (event.key in STEPS && event.target.id !== "log" && moves().length) {
    event.preventDefault();
    step(STEPS[event.key]);
  } else if (!event.repeat) {
    const control = visible("[data-key]").find(({ dataset }) => dataset.key === event.key.toLowerCase());
    if (control) event.preventDefault();
    control?.click();
  }
}

export function listenToKeyboard() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
}

/** Redrawing drops the focus: put it on `preferred`, or else on the first legal move. */
export function restoreFocus(preferred = null) {
  if (!document.body.classList.contains("keyboard")) return;
  if (preferred) preferred.focus();
  else if (document.activeElement === document.body) moves()[0]?.focus();
}

export const SHARED_KEYS = [
  ["Arrows, Enter", "Go through the legal moves, and make one."],
  ["H, U, R", "Hint, undo, rules."],
  ["S, M, Q", "Speed, mute, back to the menu."],
];
