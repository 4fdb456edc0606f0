// Card faces. Their words come from Python; only the pictures are chosen here.

import { art, el } from "../dom.js";

export function cardFace(card, cards = null) {
  const [family] = card.split("_");
  const { title, text } = cards?.[card] ?? { title: family, text: "" };
  return el(
    `span.card.debt-card.${family}.${card}`,
    {},
    el("span.name", {}, title),
    el("span.picture", {}, art("debt", family)),
    text && el("span.text", {}, text),
  );
}
