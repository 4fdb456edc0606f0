// Numbers that the board reads off events: those of the past, and those of a preview.

import { matches } from "../pieces.js";

/** @import { Action, Creature } from "duelcreatures" */
/** @import { Scene } from "./board.js" */
/** @import { Blow } from "../types.js" */

/** @type {(scene: Scene, card: Creature) => number} */
export function fullHealth({ events }, card) {
  const summoned = events.filter((event) => event.type === "Summoned").find(({ creature }) => creature.id === card.id);
  return (summoned?.creature ?? card).health;
}

/** @type {(scene: Scene, seat: number) => number} */
export function fullHeroHealth({ events, view }, seat) {
  const chosen = events.filter((event) => event.type === "ClassChosen").find((event) => event.seat === seat);
  return (chosen ?? view.sides[seat]).hero.health;
}

/** The mana with which a seat began its latest turn. @type {(scene: Scene, seat: number) => number} */
export function fullMana({ events }, seat) {
  return events.filter((event) => event.type === "TurnStarted").findLast((event) => event.seat === seat)?.mana ?? 0;
}

/**
 * What `action` would do to the creature in `seat`'s `lane`, or with null to its hero.
 * @type {(scene: Scene, action: Action, seat: number, lane: number | null) => Blow | null}
 */
export function blowFrom({ previews }, action, seat, lane) {
  const events = previews.find((preview) => matches(preview.action, action))?.events ?? [];
  const hits = events
    .filter((event) => event.type === "CreatureHit" || event.type === "HeroHit")
    .filter((hit) => hit.seat === seat && (hit.type === "CreatureHit" ? hit.lane : null) === lane);
  if (!hits.length) return null;
  return { damage: hits.reduce((sum, hit) => sum + hit.damage, 0), fatal: hits.some((hit) => hit.health === 0) };
}
