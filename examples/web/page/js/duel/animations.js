// What each event looks and sounds like. These run on the board as it stood before the move.

import { sound } from "../audio/effects.js";
import { $ } from "../dom.js";
import { animate, banner, callout, fly, lunge, pause, shake } from "../motion.js";
import { cardBack } from "../pieces.js";
import { creatureCard } from "./cards.js";

const creatureIn = (board, seat, lane) => $(".card", board.lane(seat, lane));

async function wound(victim, { damage, health }) {
  sound("hit");
  $(".health b", victim).textContent = health;
  callout(`−${damage}`, victim, "bad");
  await shake(victim);
}

async function strike(board, victim, event) {
  const enemy = 1 - event.seat;
  const attacker = event.from_lane === null ? $(".portrait", board.hero(enemy)) : creatureIn(board, enemy, event.from_lane);
  await lunge(attacker, victim);
  await wound(victim, event);
}

export const animations = {
  ClassChosen: () => sound("gain"),

  async TurnStarted({ seat }, board, { view }) {
    if (seat !== view.seat) return pause(250);
    sound("chime");
    await banner(`Round ${view.round}: your turn`);
  },

  async CardDrawn({ seat, creature }, board) {
    const side = board.side(seat);
    if (!side) return; // The opening hands are dealt before there is a battlefield.
    sound("draw");
    const [card, hand] = creature ? [creatureCard(creature), board.part(".hand")] : [cardBack("duel"), $(".holding", side)];
    await fly(card, $(".deck .fan", side), hand, 360);
  },

  async Summoned({ seat, creature, lane }, board) {
    const held = board.part(`[data-card="${creature.id}"]`);
    held?.classList.add("gone");
    sound("draw");
    await fly(creatureCard(creature), held ?? $(".holding", board.side(seat)), board.lane(seat, lane), held ? 380 : 600);
    sound("place");
  },

  HeroAttacked: () => sound("whoosh"),

  CreatureHit: (event, board) => strike(board, creatureIn(board, event.seat, event.lane), event),

  HeroHit: (event, board) => strike(board, board.hero(event.seat), event),

  async CreatureDied({ seat, lane }, board) {
    const card = creatureIn(board, seat, lane);
    sound("death");
    await animate(card, { opacity: [1, 0], scale: [1, 0.5], rotate: ["0deg", "18deg"], filter: ["none", "grayscale(1)"] }, 450);
    card.remove();
  },

  async Fatigued(event, board) {
    await callout("No cards", $(".deck", board.side(event.seat)), "plain", 600);
    await wound(board.hero(event.seat), event);
  },

  GameEnded: () => pause(600),
};
