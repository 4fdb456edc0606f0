// Card faces. Their words come from Python; only the pictures are chosen here.

import { art, el } from "../dom.js";
import { inspect } from "../pieces.js";

/** @import { DebtKit, Topic } from "../types.js" */

/**
 * @param {string} card
 * @param {Topic} words
 */
export function cardFace(card, { title, text }) {
  const [family] = card.split("_");
  return el(
    `span.card.debt-card.${family}.${card}`,
    {},
    el("span.name", {}, title),
    el("span.picture", {}, art("debt", family)),
    text && el("span.text", {}, text),
  );
}

/**
 * The topic of the rules that explains a card, if there is one.
 * @param {string} card
 */
export function topicOf(card) {
  /** @type {Record<string, string | undefined>} */
  const topics = { steal: "target", draw: "target", gamble: "gamble", reverse: "reverse", debt: "goal" };
  return topics[card.split("_")[0]];
}

/**
 * @param {string} card
 * @param {DebtKit["Guide"]} guide
 */
export function inspectCard(card, { cards, topics }) {
  const topic = topicOf(card);
  inspect(cards[card].title, cardFace(card, cards[card]), [cards[card].text, topic && topics[topic].text]);
}
