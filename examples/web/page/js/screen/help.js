// The Rules dialog. The game's topics come from Python; those about the page itself are here.

import { openSheet } from "../dialogs.js";
import { el } from "../dom.js";
import { gallery } from "../gallery.js";
import { sharedKeys } from "./keyboard.js";

/** @import { Game, Kit, Topic } from "../types.js" */

/**
 * @param {Kit["Guide"]} guide
 * @returns {Record<string, Topic>}
 */
export const topicsOf = (guide) => ({
  ...guide.topics,
  inspect: { title: "A closer look", text: "Press and hold any card, or right-click it, to read all about it." },
  skip: { title: "In a hurry?", text: "Tap the table, or press Space, to skip an animation. The ▸▸ button above sets the speed." },
});

/**
 * @param {Game} game
 * @param {Kit["Guide"]} guide
 */
export function showHelp(game, guide) {
  const topics = Object.values(topicsOf(guide)).flatMap(({ title, text }) => [el("h3", {}, title), el("p", {}, text)]);
  /** @param {[Node | string, Node | string][]} rows */
  const list = (rows) => el("dl", {}, rows.flatMap(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)]));
  openSheet(
    { id: "help", title: "How to play", key: "r" },
    topics,
    game.glossary && [el("h3", {}, "On the table"), list(game.glossary(guide))],
    el("h3", {}, "The cards"),
    gallery(game, guide),
    el("h3", {}, "Keys"),
    list([...game.keys, ...sharedKeys()].map(([keys, meaning]) => [el("kbd", {}, keys), meaning])),
  );
}
