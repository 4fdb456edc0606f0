// The Debt Cycle, as the shared code sees it.

import { drawsByItself } from "./auto-draw.js";
import { DebtBoard } from "./board.js";
import { cardFace, exhibits } from "./cards.js";

/** @type {import("../types.js").Game<import("../types.js").DebtKit>} */
export default {
  name: "debtcycle",
  title: "The Debt Cycle",
  blurb: "Gamble it, discard it or hand it to a neighbour. The first one out of debt wins.",
  credit: "Designed by pranavcl, jrrom and VJ3",
  cover: () => ["Gamble", "Debt", "Steal"].map((title) => cardFace("", { title, text: "", picture: title.toLowerCase(), own: false })),
  presets: {
    table: { title: "Table rules", text: "The written game: you may always pass." },
    digital: { title: "Digital rules", text: "The computer game: you must play if you can." },
  },
  expansions: { expansion: { title: "The Crash", text: "An expansion, with new cards." } },
  fields: [{ name: "opponents", legend: "Opponents", labels: { 1: "1", 2: "2", 3: "3", 4: "4", 5: "5", 6: "6", 7: "7" }, usual: "3" }],
  newBoard: () => new DebtBoard(),

  forced({ legal }) {
    const [action] = legal;
    if (legal.length !== 1) return null;
    if (action.type === "Pass") return { action, text: "You have nothing to play, so you pass." };
    return action.type === "Draw" && drawsByItself() ? { action, text: "" } : null;
  },

  tips: ({ view, guide }) => [
    "goal",
    view.hand.some((card) => guide.cards[card].own) && "inspect",
    ...view.hand.flatMap((card) => guide.cards[card].topics),
    view.hand.length > 0 && "inspect",
    "round",
    "ending",
  ],

  exhibits,
  keys: [
    ["D, P", "Draw, pass."],
    ["1 to 9, 0", "Play that card of your hand. A card keeps its number for the whole turn."],
  ],
  music: {
    seconds: 0.27,
    wave: "sine",
    chords: [[50, 53, 57, 60], [55, 59, 62, 65], [48, 52, 55, 59], [57, 61, 64, 67], [53, 57, 60, 64], [52, 55, 58, 62], [57, 61, 64, 67], [50, 53, 57, 62]],
    figures: ["2.3.21..", ".12.3..2", "3..21.0.", "0.1.23..", "..32.1.."],
  },
};
