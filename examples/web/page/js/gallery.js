// Every card of a rule set, as it will look.

import { openSheet } from "./dialogs.js";
import { el } from "./dom.js";

/** @import { Game, Kit } from "./types.js" */

/**
 * @param {Game} game
 * @param {Kit["Guide"]} guide
 */
export function gallery(game, guide) {
  const entries = game.exhibits(guide).map(({ title, picture, facts }) =>
    el("li", {}, picture, el("h4", {}, title), facts.filter(Boolean).map((fact) => el("p", {}, fact))),
  );
  return el("ul.gallery", { "aria-label": "The cards" }, entries);
}

/**
 * @param {Game} game
 * @param {Kit["Guide"]} guide
 */
export function showCards(game, guide, title = "The cards") {
  openSheet({ id: "cards", title, key: "c" }, gallery(game, guide));
}
