// Animation. With reduced motion nothing travels, but moves still come at a readable pace.

import { $, el, fill } from "./dom.js";

/** @typedef {Keyframe[] | PropertyIndexedKeyframes} Frames */

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
let pace = 1;
let hurrying = false;
/** What ends each pause that is under way. @type {Set<() => void>} */
const pauses = new Set();

export const isInstant = () => !pace || hurrying || document.hidden;

/** @param {number} factor Multiplies every duration; 0 skips them all. */
export function setPace(factor) {
  pace = factor;
}

/** @param {boolean} skip Whether to cut short what is moving, and skip all that follows. */
export function hurry(skip) {
  hurrying = skip;
  if (!skip) return;
  for (const end of pauses) end();
  fill($("#effects"));
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export async function pause(ms) {
  if (isInstant()) return;
  return new Promise((resolve) => {
    const end = () => (pauses.delete(end), resolve());
    pauses.add(end);
    setTimeout(end, ms * pace);
  });
}

/**
 * @param {Element} element
 * @param {Frames} frames
 * @param {number} ms
 */
export async function animate(element, frames, ms, easing = "ease-in-out") {
  if (isInstant() || reduced.matches) return pause(ms);
  // A timer, and not the animation's own promise, which can stall in a hidden tab.
  const animation = element.animate(frames, { duration: ms * pace, easing, fill: "forwards" });
  await pause(ms);
  animation.cancel();
}

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, size: Math.min(width, height / 1.4) };
}

/** @type {(from: Element, to: Element, share?: number) => string} */
function offset(from, to, share = 1) {
  const [a, b] = [centre(from), centre(to)];
  return `${(b.x - a.x) * share}px ${(b.y - a.y) * share}px`;
}

/**
 * Show `content` over `anchor` while it runs through `frames`.
 * @type {(content: HTMLElement, anchor: Element, frames: Frames, ms: number, easing?: string) => Promise<void>}
 */
export async function overlay(content, anchor, frames, ms, easing) {
  if (isInstant() || !anchor.isConnected) return;
  const { x, y } = centre(anchor);
  const holder = el(".floating", {}, content);
  Object.assign(holder.style, { left: `${x}px`, top: `${y}px` });
  $("#effects").append(holder);
  await animate(content, frames, ms, easing);
  holder.remove();
}

/**
 * Send a card from one element to another, changing size to fit.
 * @type {(card: HTMLElement, from: Element, to: Element, ms: number) => Promise<void>}
 */
export async function fly(card, from, to, ms) {
  if (isInstant()) return;
  const [start, end] = [centre(from).size, centre(to).size];
  const size = Math.max(start, end);
  card.style.setProperty("--card", `${size}px`);
  const frames = [
    { translate: offset(to, from), scale: start / size },
    { rotate: "-7deg", scale: 1.08 },
    { translate: "0 0", scale: end / size },
  ];
  return overlay(card, to, frames, ms);
}

/** @type {(attacker: Element, target: Element) => Promise<void>} */
export async function lunge(attacker, target) {
  if (isInstant()) return;
  return animate(attacker, { zIndex: [5, 5], translate: ["0 0", offset(attacker, target, 0.7)] }, 160, "ease-in");
}

/** @type {(attacker: Element, target: Element) => Promise<void>} */
export async function recoil(attacker, target) {
  if (isInstant()) return;
  return animate(attacker, { zIndex: [5, 5], translate: [offset(attacker, target, 0.7), "0 0"] }, 220, "ease-out");
}

/** Draw the eye to what is acting. @param {Element} element */
export function glow(element) {
  return animate(element, { scale: [1, 1.14, 1], filter: ["none", "brightness(1.6) drop-shadow(0 0 10px #ffe7ad)", "none"] }, 380);
}

/** Send a small picture from one element to another. @type {(picture: Node, from: Element, to: Element) => Promise<void>} */
export async function dart(picture, from, to) {
  if (isInstant()) return;
  return overlay(el(".dart", {}, picture), to, { translate: [offset(to, from), "0 0"], scale: [0.6, 1.3] }, 220, "ease-in");
}

/** @param {Element} element */
export function shake(element) {
  return animate(element, { translate: ["0", "-7px", "6px", "-4px", "2px", "0"] }, 220);
}

/**
 * A word or number that pops up over an element.
 * @type {(text: string | (string | Node)[], anchor: Element, tone: "good" | "bad" | "plain") => Promise<void>}
 */
export function callout(text, anchor, tone) {
  const frames = [
    { scale: 0.4, opacity: 0 },
    { scale: 1.15, opacity: 1, offset: 0.15 },
    { scale: 1, opacity: 1, translate: "0 -8px", offset: 0.75 },
    { opacity: 0, translate: "0 -30px" },
  ];
  return overlay(el(`.callout.${tone}`, {}, text), anchor, frames, 800, "linear");
}

/** @param {string} text */
export function banner(text) {
  const frames = { opacity: [0, 1, 1, 1, 0], scale: ["1 0.3", "1", "1", "1", "1"] };
  return overlay(el(".banner", {}, text), $("#board"), frames, 750, "linear");
}
