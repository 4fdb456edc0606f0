// The Duel of Creatures, as the shared code sees it.

import { animations } from "./animations.js";
import { Board } from "./board.js";
import { portraitCard } from "./cards.js";

export default {
  name: "duelcreatures",
  title: "The Duel of Creatures",
  Board,
  animations,
  cover: () => [portraitCard("silver", "wolf"), portraitCard("gold", "dragon"), portraitCard("bronze", "toad")],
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
