// A first game teaches itself: each topic of the rules is shown once, when it first matters.

import { el, fill } from "../dom.js";
import { read, write } from "../storage.js";
import { topicsOf } from "./help.js";
import { restoreFocus } from "./keyboard.js";

/** @import { Game, Scene } from "../types.js" */

export const tip = el("section", { id: "tip", role: "status", hidden: "" });

/** @type {string | null} */
let showing = null;

const learned = () => (read("tips-seen") ?? "").split(" ");

/**
 * @param {Game} game
 * @param {Scene} scene
 */
export function offerTip(game, scene) {
  if (scene.afterGame || read("tips") === "off") return hideTip();
  if (showing || !scene.legal.length) return;
  const key = game.tips(scene).find((each) => each && !learned().includes(`${game.name}.${each}`));
  if (!key) return;
  showing = `${game.name}.${key}`;
  const { title, text } = topicsOf(scene.guide)[key];
  const next = () => (finishTip(), offerTip(game, scene), restoreFocus());
  const stop = () => (write("tips", "off"), hideTip(), restoreFocus());
  fill(
    tip,
    el("p", {}, el("b", {}, title), " ", text),
    el(".buttons", {}, el("button.button.primary", { "data-key": "g", onclick: next }, "Got it"), el("button.button", { onclick: stop }, "No tips")),
  ).hidden = false;
}

/** The person has dismissed the tip, or played on past it. */
export function finishTip() {
  if (showing) write("tips-seen", [...learned(), showing].join(" "));
  hideTip();
}

export function hideTip() {
  showing = null;
  tip.hidden = true;
}
