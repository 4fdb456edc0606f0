// The Debt Cycle, as the shared code sees it.

import { drawsByItself } from "./auto-draw.js";
import { DebtBoard } from "./board.js";
import { cardFace, topicOf } from "./cards.js";

/** @type {Record<string, string>} */
const RULES = { table: "Table", digital: "Digital" };

/** @type {import("../types.js").Game<import("../types.js").DebtKit>} */
export default {
  name: "debtcycle",
  title: "The Debt Cycle",
  blurb: "Gamble it, discard it or hand it to a neighbour. The first one out of debt wins.",
  credit: "Designed by pranavcl, jrrom and VJ3",
  cover: () => ["Gamble", "Debt", "Steal"].map((title) => cardFace(title.toLowerCase(), { title, text: "" })),
  fields: [
    { name: "opponents", legend: "Opponents", labels: { 1: "1", 2: "2", 3: "3", 5: "5", 7: "7" }, usual: "3" },
    {
      name: "rules",
      legend: "Rules",
      labels: RULES,
      usual: "table",
      notes: { table: "The written game: you may always pass.", digital: "The computer game: you must play if you can." },
    },
  ],
  caption: (options) => `${RULES[options.rules]} rules`,
  newBoard: () => new DebtBoard(),

  forced({ legal }) {
    const [action] = legal;
    if (legal.length !== 1) return null;
    if (action.type === "Pass") return { action, text: "You have nothing to play, so you pass." };
    return action.type === "Draw" && drawsByItself() ? { action, text: "" } : null;
  },

  tips: ({ view }) => [
    "goal",
    "round",
    ...view.hand.map((card) => (view.phase === "play" && topicOf(card)) || false),
    view.round > 1 && "skip",
    view.hand.length > 0 && "inspect",
    view.round > 4 && "ending",
  ],

  glossary: ({ cards }) => Object.values(cards).map(({ title, text }) => [title, text]),
  keys: [
    ["D, P", "Draw, pass."],
    ["1 to 9, 0", "Play that card of your hand."],
  ],
  music: {
    seconds: 0.27,
    wave: "sine",
    chords: [[50, 53, 57, 60], [55, 59, 62, 65], [48, 52, 55, 59], [57, 61, 64, 67], [53, 57, 60, 64], [52, 55, 58, 62], [57, 61, 64, 67], [50, 53, 57, 62]],
    figures: ["2.3.21..", ".12.3..2", "3..21.0.", "0.1.23..", "..32.1.."],
  },
};
