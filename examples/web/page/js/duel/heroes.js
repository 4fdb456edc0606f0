// The choice of a class, and each hero's panel.

import { art, counted, el, flag, times } from "../dom.js";
import { likeness } from "../likeness.js";
import { attributesOf, inspect, keyCap, numberKey, offer } from "../pieces.js";
import { healthBar, spokenStats, statRanges, stats } from "./cards.js";
import { fullHeroHealth, fullMana } from "./readings.js";

/** @import { HeroClass } from "duelcreatures" */
/** @import { DuelKit, Exhibit } from "../types.js" */
/** @import { Scene } from "./board.js" */

const MOST_PIPS = 14;

/** @type {(guide: DuelKit["Guide"], name: string) => HTMLElement} */
const portrait = ({ classes }, name) => (classes[name].own ? likeness("span.portrait", name) : el(`span.portrait.${name}`, {}, art("duel", name)));

/** @type {(scene: Scene, seat: number) => string} */
const classOf = ({ view }, seat) => view.sides[seat].hero_class ?? "";

/** @type {(guide: DuelKit["Guide"], own: boolean) => Exhibit[]} */
export const classExhibits = (guide, own) =>
  Object.entries(guide.classes)
    .filter(([, row]) => row.own === own)
    .map(([name, { title, text, hero, offered }]) => ({ title, picture: portrait(guide, name), facts: [statRanges(hero), text, !offered && "Nobody can choose this class. The rules may give it to a seat."] }));

/** @param {Scene} scene */
export function classChoice(scene) {
  const { view, guide } = scene;
  const choices = guide.choices[view.seat ?? view.to_move ?? 0].map((name, index) => {
    const { title, text, hero } = guide.classes[name];
    const key = numberKey(index);
    const attributes = attributesOf(`${title}. ${text}`, { key, ...offer(scene, { type: "ChooseClass", hero_class: /** @type {HeroClass} */ (name) }) });
    const taken = scene.names.filter((_, seat) => classOf(scene, seat) === name);
    return el("button.choice", attributes, portrait(guide, name), el("b", {}, title), statRanges(hero), el("span", {}, text), taken.length > 0 && el("i.taken", {}, taken.join(", ")), keyCap(key));
  });
  return [el("h2.prompt", {}, scene.status ?? "Choose your hero"), scene.afterGame ? el(".buttons", {}, scene.afterGame) : el(".choices", {}, choices)];
}

/** @type {(scene: Scene, seat: number) => string} */
export function spokenHero(scene, seat) {
  return `${scene.names[seat]}, ${scene.guide.classes[classOf(scene, seat)].title}: ${spokenStats(scene.view.sides[seat].hero)}`;
}

/** @type {(scene: Scene, seat: number) => HTMLElement[]} */
export function heroFace(scene, seat) {
  const [{ hero }, heroClass] = [scene.view.sides[seat], classOf(scene, seat)];
  const name = el("span.who", {}, el("b", {}, scene.names[seat]), ` ${scene.guide.classes[heroClass].title}`);
  return [portrait(scene.guide, heroClass), name, healthBar(hero.health, fullHeroHealth(scene, seat)), stats(hero)];
}

/** @type {(scene: Scene, seat: number) => void} */
export function inspectHero(scene, seat) {
  const [{ hero }, heroClass] = [scene.view.sides[seat], classOf(scene, seat)];
  const { title, text } = scene.guide.classes[heroClass];
  inspect(title, portrait(scene.guide, heroClass), [
    `${hero.attack} attack, ${hero.defence} defence, and ${hero.health} of ${fullHeroHealth(scene, seat)} health.`,
    text,
    scene.guide.topics.hero_attack.text,
  ]);
}

/** @type {(kind: string, label: string, amount: number, full: number) => HTMLElement} */
function meter(kind, label, amount, full) {
  const count = Math.min(full, MOST_PIPS);
  const pips = times(count, (index) => el((index + 1) * full <= amount * count ? "i.full" : "i"));
  return el(`.meter.${kind}`, {}, el("span", {}, label), el("b", {}, `${amount}/${full}`), el("span.pips", {}, pips));
}

/** Mana, hero mana and the sizes of the piles. @type {(scene: Scene, seat: number) => HTMLElement} */
export function supplies(scene, seat) {
  const { view, rules } = scene;
  const [side, mana] = [view.sides[seat], view.to_move === seat ? view.mana : 0];
  return el(
    ".supplies",
    {},
    meter("mana", "Mana", mana, Math.max(mana, fullMana(scene, seat))),
    meter("hero-mana", "Hero mana", side.hero_mana, rules.hero_attack_cost),
    el(
      ".counts",
      {},
      el("span.deck", { "data-low": flag(side.deck_size < 3) }, `Deck ${side.deck_size}`),
      seat !== view.seat && el("span.holding", {}, counted(side.hand_size, "card")),
      el("span.graveyard", {}, `${side.graveyard.length} dead`),
    ),
  );
}
