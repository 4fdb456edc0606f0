// The parts that both boards are made of.

import { openSheet } from "./dialogs.js";
import { art, el, flag, times } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Kit, Scene } from "./types.js" */

/**
 * What a button on the board does. An illegal move stays live, so that it can say why.
 * @typedef {object} Control
 * @property {string | null} [key]
 * @property {boolean} [legal]
 * @property {boolean} [hinted]
 * @property {string} [refusal]
 * @property {() => unknown} [onclick]
 * @property {() => unknown} [oninspect]
 * @property {() => unknown} [onpeek]
 * @property {() => unknown} [onunpeek]
 */

/**
 * @param {string} label
 * @param {Control} control
 * @returns {Attributes}
 */
export function attributesOf(label, { key, legal, hinted, refusal, ...listeners }) {
  return {
    "aria-label": label,
    "aria-keyshortcuts": key,
    "data-key": key,
    "data-legal": flag(legal),
    "data-hinted": flag(hinted),
    "data-refused": flag(refusal),
    title: refusal,
    ...listeners,
  };
}

/** Whether `action` has all of `fields`. @type {(action: object | null, fields: object) => boolean} */
export const matches = (action, fields) =>
  action !== null && Object.entries(fields).every(([name, value]) => Reflect.get(action, name) === value);

/** Whether any legal move has all of `fields`. @type {(scene: Scene, fields: Partial<Kit["Action"]>) => boolean} */
export const offers = (scene, fields) => scene.legal.some((action) => matches(action, fields));

/**
 * The control that makes `action`.
 * @param {Scene} scene
 * @param {Kit["Action"]} action
 * @returns {Control}
 */
export function offer(scene, action) {
  return {
    legal: offers(scene, action),
    hinted: matches(scene.hint, action),
    refusal: scene.refusals.find((each) => matches(each.action, action))?.text,
    onclick: () => scene.play(action),
  };
}

/** What Python says that a move will do. @type {<K extends Kit>(scene: Scene<K>, action: K["Action"]) => K["Details"]["forecasts"][number] | undefined} */
export const forecastOf = ({ details }, action) => details?.forecasts.find((each) => matches(each.action, action));

/** @param {string | null | undefined} key */
export const keyCap = (key) => key && el("kbd", { "aria-hidden": "true" }, key.toUpperCase());

/** The key of the card or lane at `index`. @param {number} index */
export const numberKey = (index) => (index < 10 ? String((index + 1) % 10) : null);

/** The keys of a hand. A card keeps its own for the whole turn, so that keys typed quickly mean what they showed. */
export class HandKeys {
  #turn = "";
  /** @type {(string | number)[]} */
  #cards = [];

  /** A key for each of the cards. @type {(view: Kit["View"], cards: (string | number)[]) => (string | null)[]} */
  of({ round, phase, to_move }, cards) {
    const turn = `${round} ${phase} ${to_move}`;
    this.#cards = [...new Set([...(turn === this.#turn ? this.#cards : []), ...cards])];
    this.#turn = turn;
    return cards.map((card) => numberKey(this.#cards.indexOf(card)));
  }
}

/** A card's title. The style sheet narrows its longest word to fit. @type {(selector: string, title: string) => HTMLElement} */
export const cardTitle = (selector, title) => el(selector, { "--letters": Math.max(...title.split(/[\s-]/).map((word) => word.length)) }, title);

/** @param {string} sheet */
export const cardBack = (sheet) => el(`span.card.back.${sheet}-back`, {}, art(sheet, "emblem"));

/** An opponent's hand, face down. @type {(sheet: string, size: number) => HTMLElement} */
export const hiddenHand = (sheet, size) => el("span.fan", {}, times(Math.min(size, 6), () => cardBack(sheet)));

/** @type {(text: string, control: Control) => HTMLElement} */
export function moveButton(text, control) {
  const attributes = { ...attributesOf(text, control), "aria-disabled": String(!control.legal) };
  return el("button.button.move", attributes, text, keyCap(control.key));
}

/**
 * Cards side by side. The style sheet sizes them by their number. More than `most` may scroll.
 * @type {(cards: HTMLElement[], most: number) => HTMLElement}
 */
export function handOf(cards, most) {
  const count = cards.length;
  const size = { "--count": Math.max(1, count), "data-long": flag(count > 5 && count <= most), "data-many": flag(count > most) };
  return el(".hand", { role: "group", "aria-label": "Your hand", ...size }, cards);
}

/**
 * A card, large, beside what there is to know about it.
 * @param {string} title
 * @param {HTMLElement} picture
 * @param {Child[]} facts
 */
export function inspect(title, picture, facts) {
  const list = el("ul", {}, facts.filter(Boolean).map((fact) => el("li", {}, fact)));
  openSheet({ id: "inspection", title, key: "i" }, picture, list);
}
