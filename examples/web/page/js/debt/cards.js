// Card faces. Their words come from Python; only the pictures are chosen here.

import { art, el } from "../dom.js";
import { coloursOf, seal } from "../likeness.js";
import { cardTitle, inspect } from "../pieces.js";

/** @import { DebtCard, DebtKit, Exhibit } from "../types.js" */

/**
 * @param {string} card
 * @param {Pick<DebtCard, "title" | "text" | "picture" | "own">} words
 */
export function cardFace(card, { title, text, picture, own }) {
  return el(
    "span.card.debt-card",
    own ? coloursOf(card) : { "data-suit": picture, "data-kind": card },
    cardTitle("span.name", title),
    el("span.picture", {}, own ? seal(card, "debt", picture) : art("debt", picture)),
    text && el("span.text", {}, el("span", {}, text)),
  );
}

/** A designer's own cards come first. @type {(guide: DebtKit["Guide"]) => Exhibit[]} */
export const exhibits = ({ cards }) =>
  Object.entries(cards)
    .filter(([, { count }]) => count)
    .sort(([, a], [, b]) => Number(b.own) - Number(a.own))
    .map(([card, words]) => ({ title: words.title, picture: cardFace(card, words), facts: [words.text, `${words.count} in the deck.`] }));

/**
 * @param {string} card
 * @param {DebtKit["Guide"]} guide
 */
export function inspectCard(card, { cards, topics }, foretold = "") {
  const words = cards[card];
  inspect(words.title, cardFace(card, words), [words.text, foretold, ...words.topics.map((key) => topics[key].text)]);
}
