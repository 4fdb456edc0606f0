// The tags that show what a move will do. They are drawn apart from the board, since they follow the pointer.

import { $$, art, el, fill, flag } from "../dom.js";

/** @import { Blow, Mark } from "../types.js" */

/** @type {(change: number) => string} */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** With `more`, chance may add to it. @type {(blow: Blow, more?: boolean) => HTMLElement} */
export function damageTag({ damage, fatal }, more = false) {
  return el("b.tag.damage", { "data-fatal": flag(fatal) }, `−${damage}`, fatal ? art("icons", "skull") : more && "…");
}

/** @type {(stat: string, change: number) => HTMLElement} */
export const changeTag = (stat, change) => el(change < 0 ? "b.tag.loss" : "b.tag.gain", {}, signed(change), art("icons", stat));

export const wardTag = () => el("b.tag.loss", {}, "✕", art("icons", "ward"));
export const effectTag = () => el("b.tag.effect", {}, art("icons", "effect"));
export const chanceTag = () => el("b.tag.effect", {}, "?");

/** @param {Mark} mark */
function tags({ damage, fatal = false, more, changes = {}, ward, acts, maybe }) {
  const changed = fatal ? [] : Object.entries(changes).map(([stat, change]) => changeTag(stat, change));
  const all = [damage !== undefined && damageTag({ damage, fatal }, more), ...changed, ward && wardTag(), maybe && chanceTag()];
  return all.some(Boolean) ? all : [acts && effectTag()];
}

/** @type {(board: HTMLElement, marks: Mark[]) => void} */
export function showMarks(board, marks) {
  for (const holder of $$(".marks", board)) {
    const here = marks.filter(({ seat, lane }) => holder.dataset.of === `${seat}/${lane}`);
    if (here.length || holder.firstChild) fill(holder, here.flatMap(tags));
  }
}

/** Where the tags of a lane, or with null of a hero, go. @type {(seat: number, lane: number | null) => HTMLElement} */
export const markHolder = (seat, lane) => el("span.marks", { "data-of": `${seat}/${lane}` });
