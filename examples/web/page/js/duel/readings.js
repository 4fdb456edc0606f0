// Numbers that the board reads off the events so far.

/** @import { Creature } from "duelcreatures" */
/** @import { Scene } from "./board.js" */

/** The most health that a creature has had. @type {(scene: Scene, card: Creature) => number} */
export function fullHealth({ events }, card) {
  const seen = events.filter((event) => event.type === "Summoned" || event.type === "CreatureChanged");
  return seen.reduce((most, { creature }) => (creature.id === card.id ? Math.max(most, creature.health) : most), card.health);
}

/** @type {(scene: Scene, seat: number) => number} */
export function fullHeroHealth({ events, view }, seat) {
  const seen = events.filter((event) => event.type === "ClassChosen" || event.type === "HeroChanged");
  return seen.reduce((most, event) => (event.seat === seat ? Math.max(most, event.hero.health) : most), view.sides[seat].hero.health);
}

/** All the mana that a seat has had in its latest turn. @type {(scene: Scene, seat: number) => number} */
export function fullMana({ events }, seat) {
  const seen = events.filter((event) => event.type === "TurnStarted" || event.type === "ManaGained").filter((event) => event.seat === seat);
  return seen.reduce((total, event) => (event.type === "TurnStarted" ? event.mana : total + event.gain), 0);
}
