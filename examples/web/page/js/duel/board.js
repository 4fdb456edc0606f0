// Draws the battlefield, and turns a pair of clicks, or a drag, into a move.

import { sound } from "../audio/effects.js";
import { $, $$, el, fill, flag, keepingScroll, patch } from "../dom.js";
import { HandKeys, attributesOf, forecastOf, handOf, keyCap, matches, moveButton, numberKey, offer, offers } from "../pieces.js";
import { restoreFocus } from "../screen/keyboard.js";
import { dragFrom } from "../screen/pointer.js";
import { read } from "../screen/reader.js";
import { toast } from "../toast.js";
import { animateEvent } from "./animations.js";
import { cardFacts, creatureCard, inspectCreature, nameOf, spokenCreature } from "./cards.js";
import { classChoice, heroFace, inspectHero, spokenHero, supplies } from "./heroes.js";
import { markHolder, showMarks } from "./marks.js";

/** @import { Action, Creature, Event } from "duelcreatures" */
/** @import { Control } from "../pieces.js" */
/** @import { Board, DuelKit, Mark } from "../types.js" */
/** @typedef {import("../types.js").Scene<DuelKit>} Scene */
/** @typedef {{type: "Summon", card_id: number} | {type: "HeroAttack"}} Aim A move that still lacks its lane. */

/** @implements {Board<DuelKit>} */
export class DuelBoard {
  root = el(".duel-board");
  /** Set by the first `draw`. */
  #scene = /** @type {Scene} */ ({});
  /** @type {Aim | null} */
  #aim = null;
  /** What `#usualMarks` found for this drawing. @type {Mark[]} */
  #marks = [];
  #keys = new HandKeys();

  part = (/** @type {string} */ selector) => $(selector, this.root);
  side = (/** @type {number} */ seat) => this.part(`.side[data-seat="${seat}"]`);
  /** @type {(seat: number, lane: number) => HTMLElement} */
  lane = (seat, lane) => this.part(`.lanes[data-seat="${seat}"] [data-lane="${lane}"]`);

  constructor() {
    new ResizeObserver(() => this.#fitLanes()).observe(this.root);
    // Lanes face each other, so the two rows scroll as one.
    const follow = (/** @type {any} */ { target }) => target.matches(".lanes") && $$(".lanes", this.root).forEach((row) => (row.scrollLeft = target.scrollLeft));
    this.root.addEventListener("scroll", follow, { capture: true });
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    this.#aim = null;
    this.#redraw();
  }

  /** @type {(event: Event, land: () => void) => Promise<void>} */
  animate(event, land) {
    return animateEvent(event, this, this.#scene, land);
  }

  /** The seat at the bottom. A spectator looks from seat 0. */
  get #near() {
    return this.#scene.view.seat ?? 0;
  }

  #redraw() {
    const { view, passing } = this.#scene;
    const put = passing ? patch : fill;
    const [near, far] = [this.#near, 1 - this.#near];
    this.root.dataset.phase = view.phase;
    if (view.phase === "choose") return void put(this.root, classChoice(this.#scene));
    this.#marks = this.#usualMarks();
    const keys = this.#keys.of(view, view.hand.map(({ id }) => id));
    const hand = handOf(view.hand.map((card, index) => this.#handCard(card, this.#aim ? null : keys[index])), 6);
    keepingScroll(this.root, () => put(this.root, this.#side(far), this.#lanes(far), this.#lanes(near), this.#side(near), hand, this.#actions()));
    this.#fitLanes();
    this.#lookAway();
  }

  /** Lanes scroll only if they must, since that clips a creature's lunge. */
  #fitLanes() {
    const row = this.part(".lanes[data-many]");
    if (row) this.root.toggleAttribute("data-scrolls", row.scrollWidth > row.clientWidth + 8);
  }

  /** @param {Aim | null} aim */
  #setAim(aim) {
    if (this.root.closest("[aria-busy=true]")) return;
    sound("select");
    this.#aim = aim;
    this.#redraw();
    restoreFocus();
  }

  /** The first half of a move. @type {(aim: Aim) => Control} */
  #beginning(aim) {
    const scene = this.#scene;
    const refused = scene.refusals.find(({ action }) => matches(action, aim));
    if (refused) return offer(scene, refused.action);
    const legal = offers(scene, aim);
    const onclick = () => legal && this.#setAim(matches(this.#aim, aim) ? null : aim);
    return { legal: legal && !this.#aim, hinted: matches(scene.hint, aim), onclick };
  }

  /**
   * A lane, or with null a hero: the second half of the move that is being aimed, if it can be.
   * @type {(seat: number, lane: number | null) => Control | null}
   */
  #target(seat, lane) {
    const aim = this.#aim;
    const key = lane === null ? "a" : numberKey(lane);
    const action = aim && /** @type {Action} */ ({ ...aim, lane });
    if (!action || (action.type === "Summon" ? seat !== this.#near || lane === null : seat === this.#near)) return null;
    // A plain hero attack marks only its target, so all the targets' marks can stay.
    const forecast = forecastOf(this.#scene, action);
    const telling = action.type === "Summon" || (forecast && forecast.marks.length > 1);
    const card = lane === null ? null : this.#scene.view.sides[seat].lanes[lane];
    return { key, ...offer(this.#scene, action), ...this.#peek(card, telling ? forecast : undefined) };
  }

  /** Whether the hint's move ends here. @type {(seat: number, lane: number | null) => boolean} */
  #hintEndsAt(seat, lane) {
    return !this.#aim && matches(this.#scene.hint, { type: seat === this.#near ? "Summon" : "HeroAttack", lane });
  }

  /** The forecasts of a move, one for each lane that it can be aimed at. @param {Aim} aim */
  #forecasts(aim) {
    return this.#scene.details?.forecasts.filter(({ action }) => matches(action, aim)) ?? [];
  }

  /** What the move that is being aimed would do, or else what End turn will. */
  #usualMarks() {
    const forecasts = this.#aim ? this.#forecasts(this.#aim) : [];
    if (!forecasts.length) return forecastOf(this.#scene, { type: "EndTurn" })?.marks ?? [];
    // Until a lane is pointed at, each place shows what aiming at it would do, or what happens wherever the aim is.
    const everywhere = (/** @type {Mark} */ { seat, lane, words }) => forecasts.every(({ marks }) => marks.some((mark) => matches(mark, { seat, lane, words })));
    const aimed = forecasts.flatMap(({ action, marks }) => marks.filter(({ seat, lane }) => matches(action, { lane }) && (lane !== null || seat !== this.#near)));
    return [...aimed, ...forecasts[0].marks.filter((mark) => everywhere(mark) && !aimed.some((other) => matches(other, { seat: mark.seat, lane: mark.lane })))];
  }

  /** @param {Mark[]} marks */
  #showMarks(marks) {
    const fatigue = this.#fatigue;
    showMarks(this.root, fatigue ? [...marks, { seat: this.#near, lane: null, words: "", ...fatigue }] : marks);
  }

  /** @type {(seat: number, lane: number | null) => string} */
  #spokenMark(seat, lane) {
    const mark = this.#marks.find((each) => matches(each, { seat, lane }));
    return mark ? `. It ${mark.words}` : "";
  }

  /** What a card will do when it is summoned, if its lane makes no difference. @param {Creature} card */
  #foretold(card) {
    const texts = new Set(this.#forecasts({ type: "Summon", card_id: card.id }).map(({ text }) => text));
    return texts.size === 1 ? [...texts][0] : "";
  }

  /** While a control is pointed at, its card is read out beside the board, and its move is marked on it. @type {(card?: Creature | null, forecast?: DuelKit["Details"]["forecasts"][number]) => Control} */
  #peek(card, forecast) {
    const onpeek = () => {
      const shown = card ?? this.#picked;
      if (forecast) this.#showMarks(forecast.marks);
      if (shown) read(nameOf(this.#scene, shown), [...cardFacts(this.#scene, shown), shown.name && (forecast?.text ?? this.#foretold(shown))]);
    };
    return { onpeek, onunpeek: () => this.#lookAway() };
  }

  #lookAway() {
    this.#showMarks(this.#marks);
    read();
    this.#peek().onpeek?.();
  }

  /** What the empty deck will cost this round, with the card that is being summoned. */
  get #fatigue() {
    const { details } = this.#scene;
    return (this.#aim?.type === "Summon" ? details?.fatigue_after[this.#aim.card_id] : details?.fatigue) ?? null;
  }

  /** @param {number} seat */
  #side(seat) {
    const scene = this.#scene;
    const near = seat === this.#near;
    const oninspect = () => inspectHero(scene, seat);
    const control = { oninspect, ...(this.#target(seat, null) ?? { onclick: oninspect, hinted: this.#hintEndsAt(seat, null) }) };
    const attributes = attributesOf(spokenHero(scene, seat) + this.#spokenMark(seat, null), control);
    const hero = el("button.hero", attributes, heroFace(scene, seat), markHolder(seat, null), keyCap(control.key));
    const state = { "data-seat": seat, "data-to-move": flag(scene.view.to_move === seat) };
    return el(`section.side.${near ? "ours" : "theirs"}`, state, hero, supplies(scene, seat));
  }

  /** @param {number} seat */
  #lanes(seat) {
    const scene = this.#scene;
    const near = seat === this.#near;
    const slots = scene.view.sides[seat].lanes.map((card, lane) => {
      const oninspect = () => card && inspectCreature(scene, card, true);
      const advise = () => near && offers(scene, { type: "Summon" }) && toast("Pick a card from your hand first.");
      const control = { oninspect, ...this.#peek(card), ...(this.#target(seat, lane) ?? { onclick: card ? oninspect : advise, hinted: this.#hintEndsAt(seat, lane) }) };
      const holds = card ? spokenCreature(scene, card) + (card.ready ? "" : ", asleep") : "empty";
      const owner = seat === scene.view.seat ? "Your" : `${scene.names[seat]}'s`;
      const attributes = attributesOf(`${owner} lane ${lane + 1}: ${holds}${this.#spokenMark(seat, lane)}`, control);
      const face = card ? creatureCard(scene, card, true) : el("span.number", {}, lane + 1);
      return el("button.slot", { ...attributes, "data-lane": lane }, face, markHolder(seat, lane), control.legal && keyCap(control.key));
    });
    return el(`.lanes.${near ? "ours" : "theirs"}`, { "data-seat": seat, "--lanes": slots.length, "data-many": flag(slots.length > 5) }, slots);
  }

  /** @type {(card: Creature, key: string | null) => HTMLElement} */
  #handCard(card, key) {
    const scene = this.#scene;
    /** @type {Aim} */
    const aim = { type: "Summon", card_id: card.id };
    const oninspect = () => inspectCreature(scene, card, false, this.#foretold(card));
    const control = { key, oninspect, ...this.#peek(card), ...(scene.legal.length ? this.#beginning(aim) : { onclick: oninspect }) };
    // A card that cannot be summoned stays where it is, and says why.
    const pickUp = () => (offers(scene, aim) ? (this.#setAim(aim), creatureCard(scene, card)) : (control.onclick?.(), null));
    const drop = (/** @type {Element | null} */ target) => {
      const slot = target?.closest(".ours .slot");
      if (slot instanceof HTMLElement && matches(this.#aim, aim)) slot.click();
      else if (!target?.closest(`[data-card="${card.id}"]`)) this.#setAim(null); // A slip of the hand is a click.
    };
    const attributes = {
      ...attributesOf(`${spokenCreature(scene, card)}. Costs ${card.cost}. ${this.#foretold(card)}`, control),
      "data-card": card.id,
      "aria-pressed": String(matches(this.#aim, aim)),
      onpointerdown: scene.legal.length > 0 && ((/** @type {PointerEvent} */ press) => dragFrom(press, { pickUp, drop })),
    };
    return el("button.held", attributes, creatureCard(scene, card), keyCap(key));
  }

  #actions() {
    const scene = this.#scene;
    const fatigue = this.#fatigue;
    const warning = fatigue && el("span.warning", {}, `Empty deck: you lose ${fatigue.damage} health.`);
    const prompt = el("p.prompt", {}, el("b", {}, `Round ${scene.view.round}`), " ", el("span", {}, scene.status ?? this.#prompt()), " ", warning);
    return el(".actions", {}, prompt, el(".buttons", {}, scene.afterGame ?? (scene.view.seat === null ? [] : this.#buttons())));
  }

  get #picked() {
    const aim = this.#aim;
    return this.#scene.view.hand.find(({ id }) => aim?.type === "Summon" && aim.card_id === id);
  }

  #buttons() {
    const [scene, card] = [this.#scene, this.#picked];
    if (!this.#aim) {
      const attack = moveButton("Hero attack", { key: "a", ...this.#beginning({ type: "HeroAttack" }) });
      return [attack, moveButton("End turn", { key: "e", ...offer(scene, { type: "EndTurn" }) })];
    }
    return [
      card && el("button.button", { onclick: () => inspectCreature(scene, card, false, this.#foretold(card)) }, "Inspect"),
      el("button.button", { "data-key": "escape", onclick: () => this.#setAim(null) }, "Cancel", keyCap("esc")),
    ];
  }

  #prompt() {
    const [scene, card] = [this.#scene, this.#picked];
    if (card) return `Choose a lane for ${nameOf(scene, card)}.`;
    if (this.#aim) return "Choose a target.";
    if (forecastOf(scene, { type: "EndTurn" })?.wins) return "End your turn to win!";
    if (offers(scene, { type: "Summon" })) return "Pick a card to summon.";
    return offers(scene, { type: "HeroAttack" }) ? "Your hero can attack." : "End your turn.";
  }
}
