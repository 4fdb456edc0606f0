// Creature cards and hero panels. Every number comes from Python; only the pictures are chosen here.

import { art, counted, el, times } from "../dom.js";
import { hiddenHand } from "../pieces.js";

const PICTURES = { bronze: ["bat", "toad"], silver: ["wolf", "owl", "boar"], gold: ["dragon", "golem"] };
const STATS = ["attack", "defence", "health"];

const stats = (card) => el("span.stats", {}, STATS.map((stat) => el(`span.stat.${stat}`, {}, art("icons", stat), el("b", {}, card[stat]))));

const spokenStats = (card) => STATS.map((stat) => `${card[stat]} ${stat}`).join(", ");

export const spokenCreature = (card) => `${card.tier} creature ${card.id}, ${spokenStats(card)}`;

export function portraitCard(tier, picture, ...parts) {
  return el(`span.card.creature.${tier}`, {}, el(`span.picture.${picture}`, {}, art("duel", picture)), parts);
}

export function creatureCard(card, { inLane = false } = {}) {
  const pictures = PICTURES[card.tier];
  return portraitCard(
    card.tier,
    pictures[card.id % pictures.length],
    el("span.name", {}, `${card.tier} ${card.id}`),
    stats(card),
    inLane ? !card.ready && el("span.asleep", {}, "z", el("sup", {}, "z")) : el("b.cost", {}, card.cost),
  );
}

export const portrait = (heroClass) => el(`span.portrait.${heroClass}`, {}, art("duel", heroClass));

export function spokenHero({ view, names, details }, seat) {
  const side = view.sides[seat];
  return `${names[seat]}, ${details.classes[side.hero_class].title}: ${spokenStats(side.hero)}`;
}

export function heroFace({ view, names, details }, seat) {
  const { hero, hero_class } = view.sides[seat];
  const name = el("span.who", {}, el("b", {}, names[seat]), ` ${details.classes[hero_class].title}`);
  return [portrait(hero_class), name, stats(hero)];
}

function meter(kind, label, amount, full) {
  const pips = times(Math.min(full, 14), (index) => el(index < amount ? "i.full" : "i"));
  return el(`.meter.${kind}`, {}, el("span", {}, label), el("b", {}, `${amount}/${full}`), el("span.pips", {}, pips));
}

/** Mana, hero mana and the sizes of the piles. */
export function supplies({ view, details }, seat) {
  const side = view.sides[seat];
  const count = (kind, picture, text) => el(`span.count.${kind}`, {}, picture, text);
  return el(
    ".supplies",
    {},
    meter("mana", "Mana", view.to_move === seat ? view.mana : 0, details.full_mana[seat]),
    meter("hero-mana", "Hero mana", side.hero_mana, view.rules.hero_attack_cost),
    el(
      ".counts",
      {},
      count("deck", hiddenHand("duel", 1), `Deck ${side.deck_size}`),
      seat !== view.seat && count("holding", null, counted(side.hand_size, "card")),
      count("graveyard", null, `${side.graveyard.length} dead`),
    ),
  );
}
