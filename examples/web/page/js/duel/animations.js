// What each event looks and sounds like. `land` redraws the board, so look elements up after it.

import { sound } from "../audio/effects.js";
import { $, art } from "../dom.js";
import { animate, banner, callout, dart, fly, glow, lunge, pause, recoil, shake } from "../motion.js";
import { cardBack } from "../pieces.js";
import { creatureCard } from "./cards.js";
import { signed } from "./marks.js";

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
  const place = (/** @type {{seat: number, lane?: number | null}} */ { seat, lane = null }) => (lane === null ? fighter(seat, null) : board.lane(seat, lane));
  /** Send a picture from whatever is acting to what this event is about. @type {(icon: string, target: {seat: number, lane?: number}) => Promise<void>} */
  const reach = async (icon, target) => {
    const source = scene.events.findLast(({ type }) => type === "Triggered" || type === "CreatureHit" || type === "HeroHit");
    if (source && "seat" in source && place(source) !== place(target)) await dart(art("icons", icon), place(source), place(target));
    land();
  };
  const handOf = (/** @type {number} */ seat) => $(".holding", board.side(seat)) ?? board.part(".hand");
  const lane = ("from_lane" in event ? event.from_lane : null) ?? ("lane" in event ? event.lane : null);
  if (lane !== null && board.root.matches("[data-scrolls]")) board.lane(0, lane).scrollIntoView({ block: "nearest", inline: "nearest" });

  if (view.phase === "choose" && event.type === "CardDrawn") return; // The opening hands are dealt before there is a battlefield.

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

    case "Triggered":
      land();
      sound("chime");
      callout([art("icons", event.trigger)], place(event), "plain");
      return glow(place(event));

    case "CreatureDamaged":
    case "HeroDamaged":
      await reach("effect", event);
      return wound(place(event), event.damage);

    case "WardBroken":
      await reach("effect", event);
      sound("whoosh");
      callout(["✕", art("icons", "ward")], place(event), "plain");
      return glow(place(event));

    case "CreatureChanged":
    case "HeroChanged":
      if (!event.change) return;
      await reach(event.stat, event);
      sound(event.change > 0 ? "gain" : "loss");
      callout([signed(event.change), art("icons", event.stat)], place(event), event.change > 0 ? "good" : "bad");
      return pause(260);

    case "ManaGained":
    case "HeroManaGained": {
      land();
      sound("gain");
      const meter = $(event.type === "ManaGained" ? ".mana" : ".hero-mana", board.side(event.seat));
      callout(signed(event.gain), meter, "good");
      return glow(meter);
    }

    case "Fatigued":
      if (!event.damage) return;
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
