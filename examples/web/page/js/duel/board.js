// Draws the battlefield from a snapshot, and turns pairs of clicks into moves.

import { sound } from "../audio/effects.js";
import { $, el, fill } from "../dom.js";
import { restoreFocus } from "../keyboard.js";
import { control, handKey, handRow, keyCap, matches, moveButton, offers, waitingPrompt } from "../pieces.js";
import { toast } from "../toast.js";
import { creatureCard, heroFace, portrait, spokenCreature, spokenHero, supplies } from "./cards.js";

const HERO_ATTACK = { type: "HeroAttack" };

export class Board {
  #submit;
  #snapshot;
  /** A move that still lacks its lane: a summon, or a hero attack. */
  #aim = null;
  #hand = handRow();

  constructor(submit) {
    this.#submit = submit;
    this.root = el(".duel-board");
  }

  part = (selector) => $(selector, this.root);
  side = (seat) => this.part(`.side[data-seat="${seat}"]`);
  hero = (seat) => $(".hero", this.side(seat));
  lane = (seat, lane) => this.part(`.lanes[data-seat="${seat}"]`).children[lane];

  render(snapshot) {
    this.#snapshot = snapshot;
    const aim = snapshot.hint && "lane" in snapshot.hint ? snapshot.hint : null;
    this.#aim = aim && (aim.type === "Summon" ? { type: aim.type, card_id: aim.card_id } : HERO_ATTACK);
    this.#draw();
  }

  #draw() {
    const { view } = this.#snapshot;
    this.root.dataset.phase = view.phase;
    if (view.phase === "choose") return void fill(this.root, this.#classChoice());
    const [own, enemy] = [view.seat, 1 - view.seat];
    const scrolled = this.#hand.scrollLeft;
    fill(this.#hand, view.hand.map((card, index) => this.#handCard(card, index)));
    fill(this.root, this.#side(enemy), this.#lanes(enemy), this.#lanes(own), this.#side(own), this.#hand, this.#actions());
    this.#hand.scrollLeft = scrolled;
  }

  #offer(action) {
    const snapshot = this.#snapshot;
    return { legal: offers(snapshot, action), hinted: matches(snapshot.hint, action), onclick: () => this.#submit(action) };
  }

  /** The first click of a move. If no lane would do, Python is sent one and says why not. */
  #beginning(aim, anyLane) {
    const legal = offers(this.#snapshot, aim);
    const onclick = () => (legal ? this.#setAim(matches(this.#aim, aim) ? null : aim) : this.#submit({ ...aim, lane: anyLane }));
    return { legal: legal && !this.#aim, onclick };
  }

  #setAim(aim) {
    if (this.root.closest('[aria-busy="true"]')) return;
    sound("select");
    this.#aim = aim;
    this.#draw();
    restoreFocus();
  }

  /** The second click of a move of this type. */
  #target(type, lane, key, advice) {
    if (this.#aim?.type !== type) return { onclick: () => toast(advice) };
    return { key, ...this.#offer({ ...this.#aim, lane }) };
  }

  #classChoice() {
    const choices = Object.entries(this.#snapshot.details.classes).map(([hero_class, { title, text }], index) => {
      const key = handKey(index);
      const attributes = control({ label: `${title}. ${text}`, key, ...this.#offer({ type: "ChooseClass", hero_class }) });
      return el("button.choice", attributes, portrait(hero_class), el("b", {}, title), el("span", {}, text), keyCap(key));
    });
    return [el("h2.prompt", {}, waitingPrompt(this.#snapshot) ?? "Choose your hero"), el(".choices", {}, choices)];
  }

  #side(seat) {
    const { view, details } = this.#snapshot;
    const own = seat === view.seat;
    const move = own
      ? { onclick: this.#beginning(HERO_ATTACK, null).onclick }
      : this.#target("HeroAttack", null, "a", "Aim a hero attack first.");
    const damage = move.legal && details.damage_to_hero;
    const attributes = control({ label: spokenHero(this.#snapshot, seat) + spokenDamage(damage), ...move });
    const hero = el("button.hero", attributes, heroFace(this.#snapshot, seat), damageTag(damage), keyCap(move.key));
    const state = { "data-seat": seat, "data-to-move": view.to_move === seat && "" };
    return el(`section.side.${own ? "ours" : "theirs"}`, state, hero, supplies(this.#snapshot, seat));
  }

  #lanes(seat) {
    const { view, details } = this.#snapshot;
    const own = seat === view.seat;
    const slots = view.sides[seat].lanes.map((card, lane) => {
      const move = own
        ? this.#target("Summon", lane, String(lane), "Pick a card from your hand first.")
        : this.#target("HeroAttack", lane, String(lane), "That is an enemy lane.");
      const damage = !own && move.legal && details.damage_to_lanes[lane];
      const holds = card ? spokenCreature(card) + (card.ready ? "" : ", not ready") : "empty";
      const label = `${own ? "Your" : "Enemy"} lane ${lane}: ${holds}${spokenDamage(damage)}`;
      const face = card ? creatureCard(card, { inLane: true }) : el("span.number", {}, lane);
      return el("button.slot", control({ label, ...move }), face, damageTag(damage), move.legal && keyCap(move.key));
    });
    return el(`.lanes.${own ? "ours" : "theirs"}`, { "data-seat": seat }, slots);
  }

  #handCard(card, index) {
    const { view } = this.#snapshot;
    const aim = { type: "Summon", card_id: card.id };
    const key = this.#aim ? null : handKey(index);
    const emptyLane = Math.max(0, view.sides[view.seat].lanes.indexOf(null));
    const attributes = control({ label: `${spokenCreature(card)}, costs ${card.cost}`, key, ...this.#beginning(aim, emptyLane) });
    const state = { "data-card": card.id, "aria-pressed": String(matches(this.#aim, aim)) };
    return el("button.held", { ...attributes, ...state }, creatureCard(card), keyCap(key));
  }

  #actions() {
    const endTurn = this.#offer({ type: "EndTurn" });
    return el(
      ".actions",
      {},
      el("p.prompt", {}, el("b", {}, `Round ${this.#snapshot.view.round}`), this.#prompt()),
      this.#aim
        ? el("button.button", { "data-key": "escape", onclick: () => this.#setAim(null) }, "Cancel", keyCap("esc"))
        : moveButton("Hero attack", { key: "a", ...this.#beginning(HERO_ATTACK, null) }),
      moveButton("End turn", { key: "e", ...endTurn }),
    );
  }

  #prompt() {
    if (this.#aim) return this.#aim.type === "Summon" ? "Choose a lane." : "Choose a target.";
    if (offers(this.#snapshot, { type: "Summon" })) return "Pick a card to summon.";
    if (offers(this.#snapshot, HERO_ATTACK)) return "Your hero can attack.";
    return waitingPrompt(this.#snapshot) ?? "End your turn.";
  }
}

const damageTag = (damage) => typeof damage === "number" && el("b.damage", {}, `−${damage}`);

const spokenDamage = (damage) => (typeof damage === "number" ? `. Would take ${damage} damage` : "");
