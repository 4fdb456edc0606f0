// Creature cards and the marks on them. Every number and name comes from Python.

import { art, el, flag } from "../dom.js";
import { inspect } from "../pieces.js";
import { fullHealth } from "./readings.js";

/** @import { Creature, Hero } from "duelcreatures" */
/** @import { Child } from "../dom.js" */
/** @import { Blow, DuelKit, Exhibit, Ranges, Stat } from "../types.js" */
/** @import { Scene } from "./board.js" */

/** @type {Stat[]} */
const STATS = ["attack", "defence", "health"];

/** @type {(name: Stat, value: number | string) => HTMLElement} */
export const stat = (name, value) => el(`span.stat.${name}`, {}, art("icons", name), el("b", {}, value));

/** @param {Creature | Hero} card */
export const stats = (card) => el("span.stats", {}, STATS.map((name) => stat(name, card[name])));

/** @param {Ranges} ranges */
export const statRanges = (ranges) => el("span.stats.ranges", {}, STATS.map((name) => stat(name, [...new Set(ranges[name])].join("–"))));

/** @param {Creature | Hero} card */
export const spokenStats = (card) => STATS.map((name) => `${card[name]} ${name}`).join(", ");

/** @param {number} cost */
export const costMark = (cost) => el("b.cost", {}, cost);

export const asleepMark = () => el("span.asleep", {}, "zz");

/** @param {Blow} blow */
export const damageTag = ({ damage, fatal }) => el("b.damage", { "data-fatal": flag(fatal) }, `−${damage}`, fatal && art("icons", "skull"));

/** @param {Blow | null} blow */
export const spokenBlow = (blow) => (blow ? `. Will take ${blow.damage} damage${blow.fatal ? " and die" : ""}` : "");

/** @type {(health: number, full: number) => HTMLElement} */
export const healthBar = (health, full) => el("span.bar", { "--left": health / full, "data-wounded": flag(health < full) });

/** @type {(tier: string, kind: string, ...parts: Child[]) => HTMLElement} */
export function portraitCard(tier, kind, ...parts) {
  return el(`span.card.creature.${tier}`, {}, el(`span.picture.${kind}`, {}, art("duel", kind)), parts);
}

/** @type {(scene: Scene, card: Creature) => {name: string, kind: string}} */
export function identity({ guide }, card) {
  const cast = guide.cast[Math.floor(card.id / guide.army_size)][card.tier];
  return cast[card.id % cast.length];
}

/** @type {(guide: DuelKit["Guide"]) => Exhibit[]} */
export const creatureExhibits = ({ cards, cast }) =>
  Object.values(cards).map(({ title, tier, cost, ranges, copies }) => ({
    title,
    picture: portraitCard(tier, cast[0][tier][0].kind, el("span.name", {}, title), costMark(cost)),
    facts: [statRanges(ranges), copies],
  }));

/** @type {(scene: Scene, card: Creature) => string} */
export const spokenCreature = (scene, card) => `${identity(scene, card).name}, ${spokenStats(card)}`;

/** @type {(scene: Scene, card: Creature, inLane?: boolean) => HTMLElement} */
export function creatureCard(scene, card, inLane = false) {
  const { name, kind } = identity(scene, card);
  const mark = inLane ? !card.ready && asleepMark() : costMark(card.cost);
  return portraitCard(card.tier, kind, el("span.name", {}, name), inLane && healthBar(card.health, fullHealth(scene, card)), stats(card), mark);
}

/** @type {(scene: Scene, card: Creature, inLane?: boolean) => void} */
export function inspectCreature(scene, card, inLane = false) {
  const { name, kind } = identity(scene, card);
  const { topics } = scene.guide;
  inspect(`${name} the ${kind}`, creatureCard(scene, card, inLane), [
    `A ${card.tier} creature, which costs ${card.cost} mana.`,
    `${card.attack} attack, ${card.defence} defence, and ${card.health} of its ${fullHealth(scene, card)} health.`,
    inLane && card.ready ? "It is awake, and attacks whenever its owner ends a turn." : topics.asleep.text,
    topics.damage.text,
  ]);
}
