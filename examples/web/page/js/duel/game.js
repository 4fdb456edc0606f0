// The Duel of Creatures, as the shared code sees it.

import { offers } from "../pieces.js";
import { DuelBoard } from "./board.js";
import { asleepMark, costMark, creatureExhibits, damageTag, portraitCard, stat } from "./cards.js";
import { classExhibits } from "./heroes.js";

/** @type {import("../types.js").Game<import("../types.js").DuelKit>} */
export default {
  name: "duelcreatures",
  title: "The Duel of Creatures",
  blurb: "Pick a hero, hold the lanes with your creatures, and bring the other hero down.",
  credit: "Designed by the author of The Code Note",
  cover: () => [portraitCard("silver", "wolf"), portraitCard("gold", "dragon"), portraitCard("bronze", "toad")],
  presets: {
    half: { title: "Half defence", text: "Half of a defence is taken off each hit." },
    full: { title: "Full defence", text: "All of it is taken off: a slower game, which favours Gollum." },
    balanced: { title: "Balanced rules", text: "More mana for the second player, and for the Wizard." },
  },
  fields: [],
  newBoard: () => new DuelBoard(),

  tips(scene) {
    const { view, rules, details } = scene;
    const { lanes, deck_size } = view.sides[view.seat ?? 0];
    const hits = details?.forecasts.some(({ marks }) => marks.length) ?? false;
    if (view.phase === "choose") return ["goal"];
    return [
      deck_size < rules.hand_size && view.round > 1 && "fatigue",
      offers(scene, { type: "HeroAttack" }) && "hero_attack",
      "mana",
      lanes.some((card) => card?.ready) && "combat",
      lanes.some((card) => card && !card.ready) && "asleep",
      hits && "damage",
      view.round > 1 && "inspect",
      deck_size === 0 && "ending",
    ];
  },

  exhibits: (guide) => [...creatureExhibits(guide), ...classExhibits(guide)],
  glossary: () => [
    [stat("attack", ""), "Attack: how hard it hits."],
    [stat("defence", ""), "Defence: softens every hit that it takes."],
    [stat("health", ""), "Health. The bar above it shows the wounds."],
    [costMark(5), "The mana that the card costs."],
    [asleepMark(), "Asleep: it blocks, but does not attack yet."],
    [damageTag({ damage: 4, fatal: true }), "The damage that it is about to take. A skull means that it will die."],
  ],
  keys: [
    ["1 to 9", "Pick a class, or a card of your hand; then press a lane's number."],
    ["A", "Aim a hero attack; then press a lane's number, or A again for the enemy hero."],
    ["Esc, E", "Cancel, end the turn."],
  ],
  music: {
    seconds: 0.24,
    wave: "triangle",
    chords: [[52, 55, 59, 64], [48, 52, 55, 60], [50, 54, 57, 62], [47, 50, 54, 59], [45, 48, 52, 57], [48, 52, 55, 60], [47, 51, 54, 59], [47, 51, 54, 57]],
    figures: ["0123.21.", "0.2.3.21", "012.3..."],
  },
};
