// What each event looks and sounds like. `land` redraws the board, so look elements up after it.

import { sound } from "../audio/effects.js";
import { $ } from "../dom.js";
import { animate, banner, callout, fly, lunge, pause, recoil, shake } from "../motion.js";
import { cardBack } from "../pieces.js";
import { creatureCard } from "./cards.js";

/** @import { DuelBoard, Scene } from "./board.js" */

/**
 * @param {import("duelcreatures").Event} event
 * @param {DuelBoard} board
 * @param {Scene} scene The moment before the event.
 * @param {() => void} land
 */
export async function animateEvent(event, board, scene, land) {
  const { view } = scene;
  /** The creature in a lane, or with null the hero. @type {(seat: number, lane: number | null) => HTMLElement} */
  const fighter = (seat, lane) => (lane === null ? $(".portrait", board.side(seat)) : $(".card", board.lane(seat, lane)));
  const handOf = (/** @type {number} */ seat) => $(".holding", board.side(seat)) ?? board.part(".hand");
  const lane = ("from_lane" in event ? event.from_lane : null) ?? ("lane" in event ? event.lane : null);
  if (lane !== null && board.root.matches("[data-scrolls]")) board.lane(0, lane).scrollIntoView({ block: "nearest", inline: "nearest" });

  switch (event.type) {
    case "ClassChosen":
      land();
      sound("gain");
      return pause(500);

    case "TurnStarted":
      land();
      if (event.seat !== view.seat || view.phase === "choose") return pause(150);
      sound("chime");
      return void banner(`Round ${view.round}: your turn`);

    case "CardDrawn": {
      if (view.phase === "choose") return; // The opening hands are dealt before there is a battlefield.
      sound("draw");
      const card = event.creature ? creatureCard(scene, event.creature) : cardBack("duel");
      return fly(card, $(".deck", board.side(event.seat)), handOf(event.seat), event.creature ? 220 : 100);
    }

    case "Summoned": {
      const held = board.part(`[data-card="${event.creature.id}"]`);
      held?.classList.add("gone");
      sound("draw");
      await fly(creatureCard(scene, event.creature), held ?? handOf(event.seat), board.lane(event.seat, event.lane), held ? 220 : 420);
      return void sound("place");
    }

    case "HeroAttacked":
      return void sound("whoosh");

    case "CreatureHit":
    case "HeroHit": {
      const attacker = () => fighter(1 - event.seat, event.from_lane);
      const victim = () => fighter(event.seat, event.type === "CreatureHit" ? event.lane : null);
      await lunge(attacker(), victim());
      land();
      return void (await Promise.all([recoil(attacker(), victim()), wound(victim(), event.damage)]));
    }

    case "CreatureDied":
      sound("death");
      return animate(fighter(event.seat, event.lane), { opacity: [1, 0], scale: [1, 0.5], rotate: ["0deg", "18deg"] }, 260);

    case "Fatigued":
      land();
      await wound(fighter(event.seat, null), event.damage);
      return pause(400);

    case "GameEnded":
      land();
      return pause(700);
  }
}

/** @type {(victim: HTMLElement, damage: number) => Promise<void>} */
function wound(victim, damage) {
  sound("hit");
  callout(`−${damage}`, victim, "bad");
  return shake(victim);
}
