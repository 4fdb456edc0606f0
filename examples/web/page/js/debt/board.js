// Draws the table of The Debt Cycle.

import { $, $$, art, counted, el, fill, flag, keepingScroll, patch, times } from "../dom.js";
import { HandKeys, attributesOf, cardBack, forecastOf, handOf, hiddenHand, keyCap, moveButton, offer, offers } from "../pieces.js";
import { read } from "../screen/reader.js";
import { animateEvent } from "./animations.js";
import { drawSwitch } from "./auto-draw.js";
import { cardFace, inspectCard } from "./cards.js";

/** @import { Card, Event } from "debtcycle" */
/** @import { Board, DebtKit } from "../types.js" */
/** @typedef {import("../types.js").Scene<DebtKit>} Scene */

/** Seat 0 has a portrait of its own. The others share these, recoloured. */
const BIRDS = 3;

/** @implements {Board<DebtKit>} */
export class DebtBoard {
  root = el(".debt-board");
  /** @type {Scene | null} */
  #scene = null;
  #keys = new HandKeys();
  // Made once, so that it can be pressed while everything else is being redrawn.
  #switch = drawSwitch(() => this.#scene?.refresh());
  #parts = [el(".felt"), el(".opponents"), el(".middle"), el(".cards"), el(".actions"), el(".own"), this.#switch];

  part = (/** @type {string} */ selector) => $(selector, this.root);
  seat = (/** @type {number} */ seat) => this.part(`[data-seat="${seat}"]`);
  debtsOf = (/** @type {number} */ seat) => $(".debts", this.seat(seat));
  cardsOf = (/** @type {number} */ seat) => $(".holding", this.seat(seat)) ?? this.part(".hand");

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const { view, passing } = scene;
    const put = passing ? patch : fill;
    const seats = view.debts.length;
    // The viewer sits at the bottom, and the others follow clockwise.
    const [own, ...others] = times(seats, (step) => seatPanel(scene, ((view.seat ?? 0) + step) % seats));
    const seated = view.seat !== null;
    const pass = seated && moveButton("Pass", { key: "p", ...offer(scene, { type: "Pass" }) });
    this.root.toggleAttribute("data-watching", !seated);
    if (!this.root.firstChild) fill(this.root, this.#parts);
    put(this.part(".opponents"), others);
    put(this.part(".own"), own);
    put(this.part(".middle"), deck(scene), dial(scene), discardPile(scene));
    put(this.part(".actions"), el("p.prompt", {}, prompt(scene)), el(".buttons", {}, scene.afterGame ?? pass));
    keepingScroll(this.root, () => put(this.part(".cards"), hand(scene, this.#keys)));
    this.#switch.hidden = !seated || scene.afterGame !== null;
    lookAway();
  }

  /** @type {(event: Event, land: () => void) => Promise<void>} */
  async animate(event, land) {
    if (this.#scene) await animateEvent(event, this, this.#scene, land);
  }
}

/** @type {(scene: Scene, seat: number) => HTMLElement} */
function seatPanel({ view, names, left }, seat) {
  const [debts, cards] = [view.debts[seat], view.hand_sizes[seat]];
  const label = `${names[seat]}: ${counted(debts, "debt")}, ${counted(cards, "action card")}`;
  const holding = left.includes(seat) ? ["has left"] : [hiddenHand("debt", cards), counted(cards, "card")];
  return el(
    "section.seat",
    { "data-seat": seat, "data-to-move": flag(view.to_move === seat), "data-left": flag(left.includes(seat)), "aria-label": label },
    el(
      ".plate",
      {},
      el("span.avatar", { "--seat": seat, "data-twin": flag(seat > BIRDS) }, art("debt", `seat-${seat && ((seat - 1) % BIRDS) + 1}`)),
      el("b.who", {}, names[seat]),
      el("span.debts", {}, el("b", {}, debts), debts === 1 ? "debt" : "debts"),
      seat !== view.seat && el("span.holding", {}, holding),
      el("span.marks"),
    ),
  );
}

/** @param {Scene} scene */
function deck(scene) {
  const size = scene.view.deck_size;
  const attributes = attributesOf(`Draw from the deck, ${counted(size, "card")}`, { key: "d", ...offer(scene, { type: "Draw" }) });
  return el(".place", {}, el("button.pile.deck", attributes, size > 0 && cardBack("debt"), keyCap("d")), el("span.caption", {}, `Deck ${size}`));
}

/** @param {Scene} scene */
function dial({ view: { round, direction }, rules }) {
  const way = direction === 1 ? "clockwise" : "anticlockwise";
  return el(
    `.dial.${way}`,
    { role: "img", "aria-label": `Round ${round}, play goes ${way}` },
    art("debt", "ring"),
    el("span", {}, "Round"),
    el("b", {}, round, rules.max_rounds && el("small", {}, `/${rules.max_rounds}`)),
  );
}

/** A view sorts the discards, so their order comes from the events. @param {Scene} scene */
function discardPile({ view, events, guide }) {
  const cards = events.flatMap((event) => (event.type === "CardPlayed" ? event.card : event.type === "DebtDiscarded" ? "debt" : [])).slice(-3);
  const top = cards.at(-1);
  const look = () => top && inspectCard(top, guide);
  const attributes = attributesOf(`Discards: ${top ? `${guide.cards[top].title} on top` : "none"}`, { onclick: look, oninspect: look });
  const pile = el("button.pile.discards", attributes, cards.map((card) => cardFace(card, guide.cards[card])));
  return el(".place", {}, pile, el("span.caption", {}, `Discards ${view.discard.length}`));
}

/** Cards of one kind lie in one stack. @type {(scene: Scene, handKeys: HandKeys) => HTMLElement} */
function hand(scene, handKeys) {
  const kinds = [...new Set(scene.view.hand)];
  const keys = handKeys.of(scene.view, kinds);
  return handOf(kinds.map((card, index) => stack(scene, card, keys[index])), 10);
}

/** @type {(scene: Scene, card: Card, key: string | null) => HTMLElement} */
function stack(scene, card, key) {
  const words = scene.guide.cards[card];
  const copies = scene.view.hand.filter((held) => held === card).length;
  const { marks = [], text = "" } = forecastOf(scene, { type: "Play", card }) ?? {};
  const oninspect = () => inspectCard(card, scene.guide, text);
  const onpeek = () => {
    read(words.title, [words.text, text]);
    for (const { seat, debts, cards } of marks) {
      const tags = [changeTag(debts < 0 ? "gain" : "damage", debts, "debt"), changeTag("effect", cards, "card")];
      fill($(`.debt-board [data-seat="${seat}"] .marks`), tags);
    }
  };
  const control = scene.legal.length ? offer(scene, { type: "Play", card }) : { onclick: oninspect };
  const attributes = attributesOf(`${words.title}, ${copies} in hand. ${words.text} ${text}`, { key, oninspect, onpeek, onunpeek: lookAway, ...control });
  const many = copies > 1 && el("b.copies", {}, `×${copies}`);
  return el("button.held", { ...attributes, "data-card": card, "data-stacked": flag(many) }, cardFace(card, words), many, keyCap(key));
}

/** @type {(look: string, change: number, noun: string) => HTMLElement | false} */
const changeTag = (look, change, noun) => change !== 0 && el(`b.tag.${look}`, {}, change < 0 ? "−" : "+", counted(Math.abs(change), noun));

function lookAway() {
  read();
  for (const holder of $$(".debt-board .marks:not(:empty)")) fill(holder);
}

/** @param {Scene} scene */
function prompt(scene) {
  if (scene.status !== null) return scene.status;
  if (offers(scene, { type: "Draw" })) return "Your turn: draw from the deck.";
  if (!offers(scene, { type: "Play" })) return "You have nothing to play.";
  const { doubled, plays_left } = scene.view;
  const plays = doubled ? `Play ${counted(plays_left, "more card")}` : "Play a card";
  return offers(scene, { type: "Pass" }) ? `${plays}, or pass.` : `${plays}.`;
}
