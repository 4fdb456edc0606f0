// Draws the table of The Debt Cycle from a snapshot.

import { $, art, counted, el, fill } from "../dom.js";
import { cardBack, control, handKey, handRow, hiddenHand, keyCap, matches, moveButton, offers, waitingPrompt } from "../pieces.js";
import { cardFace } from "./cards.js";

export class Board {
  #submit;
  #opponents = el(".opponents");
  #middle = el(".middle");
  #actions = el(".actions");
  #ownSeat = el(".own-seat");
  #hand = handRow();

  constructor(submit) {
    this.#submit = submit;
    const felt = el(".felt", {}, this.#opponents, this.#middle, this.#actions);
    this.root = el(".debt-board", {}, felt, el(".own", {}, this.#ownSeat, this.#hand));
  }

  part = (selector) => $(selector, this.root);
  seat = (seat) => this.part(`[data-seat="${seat}"]`);
  debtsOf = (seat) => $(".debts", this.seat(seat));
  handOf = (seat) => $(".fan", this.seat(seat)) ?? this.#hand;

  render(snapshot) {
    const { view, details } = snapshot;
    const [own, ...others] = view.debts.map((_, seat) => seatPanel(snapshot, seat));
    fill(this.#opponents, others);
    fill(this.#ownSeat, own);
    fill(this.#middle, this.#deck(snapshot), dial(view), discardPile(view, details));
    const pass = moveButton("Pass", { key: "p", ...this.#offer(snapshot, { type: "Pass" }) });
    fill(this.#actions, el("p.prompt", {}, prompt(snapshot)), pass);
    fill(this.#hand, view.hand.map((card, index) => this.#handCard(snapshot, card, handKey(index))));
  }

  #offer(snapshot, action) {
    return { legal: offers(snapshot, action), hinted: matches(snapshot.hint, action), onclick: () => this.#submit(action) };
  }

  #deck(snapshot) {
    const size = snapshot.view.deck_size;
    const label = `Draw from the deck, ${counted(size, "card")}`;
    const attributes = control({ label, key: "d", ...this.#offer(snapshot, { type: "Draw" }) });
    const deck = el("button.pile.deck", attributes, size > 0 && cardBack("debt"), keyCap("d"));
    return el(".place", {}, deck, el("span.caption", {}, `Deck · ${size}`));
  }

  #handCard(snapshot, card, key) {
    const { cards } = snapshot.details;
    const label = `${cards[card].title}. ${cards[card].text}`;
    const attributes = control({ label, key, ...this.#offer(snapshot, { type: "Play", card }) });
    return el("button.held", { ...attributes, "data-card": card }, cardFace(card, cards), keyCap(key));
  }
}

function seatPanel({ view, names }, seat) {
  const [debts, cards] = [view.debts[seat], view.hand_sizes[seat]];
  const label = `${names[seat]}: ${counted(debts, "debt")}, ${counted(cards, "action card")}`;
  return el(
    "section.seat",
    { "data-seat": seat, "data-to-move": view.to_move === seat && "", "aria-label": label },
    el("span.avatar", {}, art("debt", `seat-${seat}`)),
    el("b.who", {}, names[seat]),
    el("span.debts", {}, el("b", {}, debts), debts === 1 ? "debt" : "debts"),
    seat !== view.seat && el("span.holding", {}, hiddenHand("debt", cards), counted(cards, "card")),
  );
}

function dial({ round, rules, phase, direction }) {
  const way = direction === 1 ? "clockwise" : "anticlockwise";
  return el(
    `.dial.${way}`,
    { role: "img", "aria-label": `Round ${round}, ${phase} phase, play goes ${way}` },
    art("debt", "ring"),
    el("span", {}, "Round"),
    el("b", {}, round, rules.max_rounds && el("small", {}, `/${rules.max_rounds}`)),
    el("span", {}, phase),
  );
}

function discardPile(view, { last_discards, cards }) {
  const pile = el(".pile.discards", { "aria-hidden": "true" }, last_discards.map((card) => cardFace(card, cards)));
  return el(".place", {}, pile, el("span.caption", {}, `Discards · ${view.discard.length}`));
}

function prompt(snapshot) {
  const waiting = waitingPrompt(snapshot);
  if (waiting) return waiting;
  if (offers(snapshot, { type: "Draw" })) return "Your turn: draw from the deck.";
  if (!offers(snapshot, { type: "Play" })) return "You have nothing to play.";
  const { doubled, plays_left } = snapshot.view;
  const plays = doubled ? `Play ${counted(plays_left, "more card")}` : "Play a card";
  return offers(snapshot, { type: "Pass" }) ? `${plays}, or pass.` : `${plays}.`;
}
