// The Debt Cycle, as the shared code sees it.

import { animations } from "./animations.js";
import { Board } from "./board.js";
import { cardFace } from "./cards.js";

export default {
  name: "debtcycle",
  title: "The Debt Cycle",
  Board,
  animations,
  cover: () => ["gamble", "debt", "steal"].map((card) => cardFace(card)),
  keys: [
    ["D, P", "Draw, pass."],
    ["1 to 9", "Play that card of your hand."],
  ],
  music: {
    seconds: 0.27,
    wave: "sine",
    chords: [[50, 53, 57, 60], [55, 59, 62, 65], [48, 52, 55, 59], [57, 61, 64, 67], [53, 57, 60, 64], [52, 55, 58, 62], [57, 61, 64, 67], [50, 53, 57, 62]],
    figures: ["2.3.21..", ".12.3..2", "3..21.0.", "0.1.23..", "..32.1.."],
  },
};
