// Animation. With reduced motion nothing travels, but moves still come at a readable pace.

import { $, el } from "./dom.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
let pace = 1;

/** Multiply every duration by `factor`; 0 skips them all. */
export function setPace(factor) {
  pace = factor;
}

export async function pause(ms) {
  if (pace) await new Promise((resolve) => setTimeout(resolve, ms * pace));
}

export async function animate(element, frames, ms, easing = "ease-in-out") {
  if (!pace || reduced.matches || !element) return pause(ms);
  // A timer, and not the animation's own promise, which can stall in a hidden tab.
  const animation = element.animate(frames, { duration: ms * pace, easing, fill: "forwards" });
  await pause(ms);
  animation.cancel();
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, width };
}

function offset(from, to, share = 1) {
  const [a, b] = [centre(from), centre(to)];
  return `${(b.x - a.x) * share}px ${(b.y - a.y) * share}px`;
}

/** Show `content` over `anchor` while it runs through `frames`. */
export async function overlay(content, anchor, frames, ms, easing) {
  if (!pace || !anchor.isConnected) return;
  const { x, y } = centre(anchor);
  const holder = el(".floating", {}, content);
  Object.assign(holder.style, { left: `${x}px`, top: `${y}px` });
  $("#effects").append(holder);
  await animate(content, frames, ms, easing);
  holder.remove();
}

/** Send a card from one element to another, changing size to fit. */
export function fly(card, from, to, ms = 420) {
  const [start, end] = [from, to].map((element) => Math.min(centre(element).width, 150));
  const size = Math.max(start, end);
  card.style.setProperty("--card", `${size}px`);
  const frames = [
    { translate: offset(to, from), scale: start / size },
    { rotate: "-7deg", scale: 1.08 },
    { translate: "0 0", scale: end / size },
  ];
  return overlay(card, to, frames, ms);
}

/** Rush at a target. Resolves at the moment of impact, while the attacker is still to return. */
export function lunge(attacker, target) {
  const frames = [
    { zIndex: 5 },
    { translate: offset(attacker, target, -0.08), scale: 1.1, offset: 0.25 },
    { translate: offset(attacker, target, 0.7), scale: 1.1, offset: 0.5 },
    { zIndex: 5 },
  ];
  animate(attacker, frames, 520, "linear");
  return pause(260);
}

export function shake(element) {
  return animate(element, { translate: ["0", "-7px", "6px", "-4px", "2px", "0"] }, 320);
}

/** A word or number that pops up over an element. `tone` is good, bad or plain. */
export function callout(text, anchor, tone, ms = 800) {
  const frames = [
    { scale: 0.4, opacity: 0 },
    { scale: 1.15, opacity: 1, offset: 0.15 },
    { scale: 1, opacity: 1, translate: "0 -8px", offset: 0.75 },
    { opacity: 0, translate: "0 -30px" },
  ];
  return overlay(el(`.callout.${tone}`, {}, text), anchor, frames, ms, "linear");
}

export function banner(text) {
  const frames = { opacity: [0, 1, 1, 1, 0], scale: ["1 0.3", "1", "1", "1", "1"] };
  return overlay(el(".banner", {}, text), $("#board"), frames, 850, "linear");
}
