// A first game teaches itself: each topic of the rules is shown once, just before it matters.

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
 * Show the most pressing tip that is still unread. While moves are animated, that is how to skip them.
 * @param {Game} game
 * @param {Scene} scene
 */
export function offerTip(game, scene) {
  const keys = scene.legal.length ? [...game.tips(scene), showing === `${game.name}.skip` && "skip"] : ["skip"];
  const key = keys.find((each) => each && !learned().includes(`${game.name}.${each}`));
  if (!key || scene.afterGame || scene.view.seat === null || read("tips") === "off") return hideTip();
  if (showing === `${game.name}.${key}`) return;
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
