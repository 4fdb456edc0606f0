// What each event looks and sounds like. `land` redraws the board, so look elements up after it.

import { sound } from "../audio/effects.js";
import { art, counted, el } from "../dom.js";
import { animate, banner, callout, fly, overlay, pause, shake } from "../motion.js";
import { cardBack } from "../pieces.js";
import { cardFace } from "./cards.js";

/** @import { DebtBoard, Scene } from "./board.js" */

/**
 * @param {import("debtcycle").Event} event
 * @param {DebtBoard} board
 * @param {Scene} scene The moment before the event.
 * @param {() => void} land
 */
export async function animateEvent(event, board, { view, names, guide }, land) {
  const face = (/** @type {string} */ card) => cardFace(card, guide.cards[card]);
  switch (event.type) {
    case "PhaseStarted":
      land();
      if (event.phase === "draw") banner(`Round ${event.round}`);
      return pause(event.phase === "draw" ? 350 : 0);

    case "TurnStarted":
      if (event.seat === view.seat && view.phase === "play") sound("chime");
      return;

    case "CardDrawn": {
      const { seat, card } = event;
      sound("draw");
      await fly(card ? face(card) : cardBack("debt"), board.part(".deck"), card === "debt" ? board.debtsOf(seat) : board.cardsOf(seat), seat === view.seat ? 380 : 240);
      land();
      if (card !== "debt") return;
      sound("loss");
      return void callout("+1", board.debtsOf(seat), "bad");
    }

    case "CardPlayed": {
      const own = event.seat === view.seat;
      const from = own ? board.part(`[data-card="${event.card}"]`) : board.cardsOf(event.seat);
      if (own) from.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (own && !from.matches("[data-stacked]")) from.classList.add("gone");
      await fly(face(event.card), from, board.part(".discards"), 300);
      land();
      sound("place");
      return pause(own ? 80 : 400);
    }

    case "Passed":
      land();
      callout("Pass", board.seat(event.seat), "plain");
      return pause(220);

    case "TargetRolled":
      await roll(board, event.roll, names[event.target], "plain");
      land();
      return shake(board.seat(event.target));

    case "GambleRolled":
      await roll(board, event.roll, event.won ? "Won" : "Lost", event.won ? "good" : "bad");
      land();
      if (!event.won) sound("loss");
      return pause(200);

    case "DebtsGiven":
      sound("whoosh");
      await fly(face("debt"), board.debtsOf(event.seat), board.debtsOf(event.target), 420);
      land();
      sound("loss");
      callout(`−${event.count}`, board.debtsOf(event.seat), "good");
      callout(`+${event.count}`, board.debtsOf(event.target), "bad");
      return pause(200);

    case "DebtDiscarded":
      sound("gain");
      callout("−1", board.debtsOf(event.seat), "good");
      return fly(face("debt"), board.debtsOf(event.seat), board.part(".discards"), 360);

    case "DebtsSwapped": {
      const [ours, theirs] = [board.debtsOf(event.seat), board.debtsOf(event.target)];
      sound("whoosh");
      await Promise.all([fly(face("debt"), ours, theirs, 480), fly(face("debt"), theirs, ours, 480)]);
      land();
      for (const seat of [event.seat, event.target]) callout("⇄", board.debtsOf(seat), "plain");
      return pause(300);
    }

    case "CardTaken":
      sound("draw");
      return fly(event.card ? face(event.card) : cardBack("debt"), board.cardsOf(event.target), board.cardsOf(event.seat), 420);

    case "PlaysGranted":
      land();
      sound("gain");
      callout(`+${counted(event.plays, "play")}`, board.seat(event.seat), "good");
      return pause(400);

    case "Reversed":
      sound("whoosh");
      return animate(board.part(".dial svg"), { transform: ["scaleX(1)", "scale(0, 1.3)", "scaleX(-1)"] }, 450);

    case "GameEnded":
      land();
      return pause(700);
  }
}

/**
 * Resolves when the die has come to rest. It lingers while the game goes on.
 * @type {(board: DebtBoard, number: number, verdict: string, tone: string) => Promise<void>}
 */
function roll(board, number, verdict, tone) {
  sound("dice");
  const die = el(`.die.${tone}`, {}, art("debt", "die"), el("b", {}, number), el("span", {}, verdict));
  const frames = [
    { rotate: "-400deg", scale: 0.2, easing: "ease-out" },
    { rotate: "0deg", scale: 1, offset: 0.3 },
    { opacity: 1, offset: 0.85 },
    { opacity: 0 },
  ];
  overlay(die, board.part(".dial"), frames, 1100, "linear");
  return pause(550);
}
