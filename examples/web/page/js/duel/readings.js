// Numbers that the board reads off the events so far, and off the forecasts.

import { matches } from "../pieces.js";

/** @import { Action, Creature } from "duelcreatures" */
/** @import { Scene } from "./board.js" */
/** @import { DuelKit, Mark } from "../types.js" */
/** @typedef {DuelKit["Details"]["forecasts"][number]} Forecast */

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

/** @type {(scene: Scene, action: Action) => Forecast | undefined} */
export const forecastOf = ({ details }, action) => details?.forecasts.find((each) => matches(each.action, action));

/**
 * What `action` would do to the creature in `seat`'s `lane`, or with null to its hero.
 * @type {(scene: Scene, action: Action, seat: number, lane: number | null) => Mark | null}
 */
export const markFrom = (scene, action, seat, lane) => forecastOf(scene, action)?.marks.find((mark) => matches(mark, { seat, lane })) ?? null;
