// Creature cards. Every number and word comes from Python.

import { art, el, flag } from "../dom.js";
import { coloursOf, likeness } from "../likeness.js";
import { cardTitle, inspect } from "../pieces.js";
import { fullHealth } from "./readings.js";

/** @import { Creature, Hero } from "duelcreatures" */
/** @import { Child } from "../dom.js" */
/** @import { DuelCard, DuelKit, Exhibit, Ranges, Stat } from "../types.js" */
/** @import { Scene } from "./board.js" */
/** @typedef {DuelKit["Guide"]} Guide */

/** @type {Stat[]} */
const STATS = ["attack", "defence", "health"];
/** More digits than this do not fit side by side on a card. */
const MOST_DIGITS = 6;

/** @type {(name: Stat, value: number | string) => HTMLElement} */
export const stat = (name, value) => el(`span.stat.${name}`, {}, art("icons", name), el("b", {}, value));

/** @type {(selector: string, values: (number | string)[], most: number) => HTMLElement} */
const statRow = (selector, values, most) => el(selector, { "data-wide": flag(values.join("").length > most) }, STATS.map((name, index) => stat(name, values[index])));

/** @param {Creature | Hero} card */
export const stats = (card) => statRow("span.stats", STATS.map((name) => card[name]), MOST_DIGITS);

/** @param {Ranges} ranges */
export const statRanges = (ranges) => statRow("span.stats.ranges", STATS.map((name) => [...new Set(ranges[name])].join("–")), 15);

/** @param {Creature | Hero} card */
export const spokenStats = (card) => STATS.map((name) => `${card[name]} ${name}`).join(", ");

/** @param {number} cost */
export const costMark = (cost) => el("b.cost", {}, cost);

export const asleepMark = () => el("span.asleep", {}, "zz");

/** @type {(health: number, full: number) => HTMLElement} */
export const healthBar = (health, full) => el("span.bar", { "--left": health / full, "data-wounded": flag(health < full) });

/** A keyword, or a moment at which a card acts. @type {(name: string) => HTMLElement} */
export const badge = (name) => el("span.badge", { "data-badge": name }, art("icons", name));

/** @param {string} kind */
export const castPicture = (kind) => el(`span.picture.${kind}`, {}, art("duel", kind));

/** @type {(tier: string, picture: HTMLElement, ...parts: (Child | Child[])[]) => HTMLElement} */
export const portraitCard = (tier, picture, ...parts) => el(`span.card.creature.${tier}`, {}, picture, ...parts);

/** An own card, down to its name. @type {(name: string, design: DuelCard, keywords: string[], ...parts: Child[]) => HTMLElement} */
function ownCard(name, { tier, title, text, triggers, animal }, keywords, ...parts) {
  const picture = animal ? el("span.picture.dyed", coloursOf(name), art("duel", animal)) : likeness("span.picture", name);
  picture.append(el("span.badges", {}, [...keywords, ...triggers].map(badge)), text && el("span.text", {}, text));
  return portraitCard(tier, picture, cardTitle("span.name.own-name", title), parts);
}

/** The name and picture of a tier's plain creature. @type {(guide: Guide, card: Creature) => {name: string, kind: string}} */
function castOf({ cast, army_size }, card) {
  const choices = cast[Math.floor(card.id / army_size)][card.tier];
  return choices[card.id % choices.length];
}

/** @type {(scene: Scene, card: Creature) => string} */
export const nameOf = ({ guide }, card) => (card.name ? guide.cards[card.name].title : castOf(guide, card).name);

/** @type {(scene: Scene, card: Creature) => string} */
export function spokenCreature(scene, card) {
  const effects = card.name && scene.guide.cards[card.name].text.replace(/\.$/, "");
  return [[nameOf(scene, card), spokenStats(card), ...(card.keywords ?? [])].join(", "), effects].filter(Boolean).join(". ");
}

/** @type {(scene: Scene, card: Creature, inLane?: boolean) => HTMLElement} */
export function creatureCard(scene, card, inLane = false) {
  const mark = inLane ? !card.ready && asleepMark() : costMark(card.cost);
  const parts = [inLane && healthBar(card.health, fullHealth(scene, card)), stats(card), mark];
  if (card.name) return ownCard(card.name, scene.guide.cards[card.name], card.keywords ?? [], ...parts);
  const { name, kind } = castOf(scene.guide, card);
  return portraitCard(card.tier, castPicture(kind), el("span.name", {}, name), parts);
}

/** What each keyword means, and the card's effects. @type {(guide: Guide, design: DuelCard, keywords: string[]) => (Node | string)[]} */
function explained(guide, design, keywords) {
  const meanings = design.keywords.map((keyword) => {
    const { title, text } = guide.topics[keyword];
    return el("span.keyword", {}, badge(keyword), el("b", {}, title), " ", keywords.includes(keyword) ? text : "It has lost this.");
  });
  return [...meanings, design.text];
}

/** Nothing for a plain creature. @type {(scene: Scene, card: Creature) => (Node | string)[]} */
export const cardFacts = ({ guide }, card) => (card.name ? explained(guide, guide.cards[card.name], card.keywords ?? []) : []);

/** @type {(guide: Guide, own: boolean) => Exhibit[]} */
export const creatureExhibits = (guide, own) =>
  Object.entries(guide.cards)
    .filter(([, design]) => design.own === own)
    .map(([name, design]) => {
      const { title, tier, cost, ranges, keywords, copies } = design;
      const plain = () => portraitCard(tier, castPicture(guide.cast[0][tier][0].kind), el("span.name", {}, title), costMark(cost));
      const picture = own ? ownCard(name, design, keywords, costMark(cost)) : plain();
      return { title, picture, facts: [statRanges(ranges), ...explained(guide, design, keywords), copies] };
    });

/** @type {(scene: Scene, card: Creature, inLane?: boolean, foretold?: string) => void} */
export function inspectCreature(scene, card, inLane = false, foretold = "") {
  const { guide } = scene;
  const title = card.name ? nameOf(scene, card) : `${nameOf(scene, card)} the ${castOf(guide, card).kind}`;
  inspect(title, creatureCard(scene, card, inLane), [
    ...cardFacts(scene, card),
    foretold,
    `A ${card.tier} creature, which costs ${card.cost} mana.`,
    `${card.attack} attack, ${card.defence} defence, and ${card.health} of its ${fullHealth(scene, card)} health.`,
    inLane && !card.ready && guide.topics.asleep.text,
    !card.name && guide.topics.damage.text,
  ]);
}
