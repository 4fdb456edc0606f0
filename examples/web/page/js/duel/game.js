// The Duel of Creatures, as the shared code sees it.

import { offers } from "../pieces.js";
import { DuelBoard } from "./board.js";
import { asleepMark, badge, castPicture, costMark, creatureExhibits, portraitCard, stat } from "./cards.js";
import { classExhibits } from "./heroes.js";
import { chanceTag, changeTag, damageTag, effectTag, wardTag } from "./marks.js";

/** @type {() => [Node, string][]} */
const ownMarks = () => [
  [badge("on_summon"), "Its text has an effect for when it is summoned."],
  [badge("on_death"), "One for when it dies."],
  [badge("on_turn"), "One for the start of its owner's turn."],
  [changeTag("attack", 2), "The move will change that stat."],
  [wardTag(), "The move will break its ward."],
  [effectTag(), "The move will set off its effect."],
  [chanceTag(), "It may be the random target. What comes after that is not shown."],
];

/** @type {import("../types.js").Game<import("../types.js").DuelKit>} */
export default {
  name: "duelcreatures",
  title: "The Duel of Creatures",
  blurb: "Pick a hero, hold the lanes with your creatures, and bring the other hero down.",
  credit: "Designed by the author of The Code Note",
  cover: () => Object.entries({ silver: "wolf", gold: "dragon", bronze: "toad" }).map(([tier, kind]) => portraitCard(tier, castPicture(kind))),
  presets: {
    half: { title: "Half defence", text: "Half of a defence is taken off each hit." },
    full: { title: "Full defence", text: "All of it is taken off: a slower game, which favours Gollum." },
    balanced: { title: "Balanced rules", text: "Milder classes, and more mana for the second player." },
  },
  expansions: { expansion: { title: "Grave and Grove", text: "An expansion, with new creatures and classes." } },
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
      view.hand.some(({ name }) => name) && "inspect",
      lanes.some((card) => card?.ready) && "combat",
      lanes.some((card) => card && !card.ready) && "asleep",
      ...[...view.sides.flatMap((side) => side.lanes), ...view.hand].flatMap((card) => card?.keywords ?? []),
      hits && "damage",
      view.round > 1 && "inspect",
      deck_size === 0 && "ending",
    ];
  },

  exhibits: (guide) => [true, false].flatMap((own) => [...creatureExhibits(guide, own), ...classExhibits(guide, own)]),
  glossary: ({ cards }) => [
    [stat("attack", ""), "Attack: how hard it hits."],
    [stat("defence", ""), "Defence: softens every hit that it takes."],
    [stat("health", ""), "Health. The bar above it shows the wounds."],
    [costMark(5), "The mana that the card costs."],
    [asleepMark(), "Asleep: it blocks, but does not attack yet."],
    [damageTag({ damage: 4, fatal: true }), "The damage that it is about to take. A skull means that it will die."],
    ...(Object.values(cards).some(({ own }) => own) ? ownMarks() : []),
  ],
  keys: [
    ["1 to 9", "Pick a class, or a card of your hand; then press a lane's number. A card keeps its number for the whole turn."],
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
