// What each event looks and sounds like. These run on the board as it stood before the move.

import { sound } from "../audio/effects.js";
import { art, el } from "../dom.js";
import { animate, banner, callout, fly, overlay, pause, shake } from "../motion.js";
import { cardBack } from "../pieces.js";
import { cardFace } from "./cards.js";

function roll(board, number, verdict, tone) {
  sound("dice");
  const die = el(`.die.${tone}`, {}, art("debt", "die"), el("b", {}, number), el("span", {}, verdict));
  const frames = [
    { rotate: "-400deg", scale: 0.2, easing: "ease-out" },
    { rotate: "0deg", scale: 1, offset: 0.35 },
    { opacity: 1, offset: 0.9 },
    { opacity: 0 },
  ];
  return overlay(die, board.part(".dial"), frames, 1150, "linear");
}

export const animations = {
  async PhaseStarted({ round, phase }) {
    if (phase === "draw") await banner(`Round ${round}`);
  },

  TurnStarted({ seat }, board, { view }) {
    if (seat === view.seat) sound("chime");
  },

  async CardDrawn({ seat, card }, board, { details }) {
    sound("draw");
    const face = card ? cardFace(card, details.cards) : cardBack("debt");
    await fly(face, board.part(".deck"), card === "debt" ? board.debtsOf(seat) : board.handOf(seat));
    if (card !== "debt") return;
    sound("loss");
    callout("+1", board.debtsOf(seat), "bad");
  },

  async CardPlayed({ seat, card }, board, { view, details }) {
    const pile = board.part(".discards");
    const copies = seat === view.seat ? [...board.handOf(seat).querySelectorAll(`[data-card="${card}"]`)] : [];
    const held = copies.find((copy) => copy.matches(":hover, :focus")) ?? copies[0];
    held?.classList.add("gone");
    await fly(cardFace(card, details.cards), held ?? board.handOf(seat), pile);
    pile.append(cardFace(card, details.cards));
    sound("place");
    await pause(seat === view.seat ? 150 : 550);
  },

  Passed: ({ seat }, board) => callout("Pass", board.seat(seat), "plain", 550),

  async TargetRolled({ roll: number, target }, board, { names }) {
    await roll(board, number, names[target], "plain");
    shake(board.seat(target));
  },

  async GambleRolled({ roll: number, won }, board) {
    await roll(board, number, won ? "Won" : "Lost", won ? "good" : "bad");
    if (!won) sound("loss");
  },

  async DebtsGiven({ seat, target, count }, board, { details }) {
    sound("whoosh");
    callout(`−${count}`, board.debtsOf(seat), "good");
    await fly(cardFace("debt", details.cards), board.debtsOf(seat), board.debtsOf(target), 600);
    sound("loss");
    callout(`+${count}`, board.debtsOf(target), "bad");
  },

  async DebtDiscarded({ seat }, board, { details }) {
    sound("gain");
    callout("−1", board.debtsOf(seat), "good");
    await fly(cardFace("debt", details.cards), board.debtsOf(seat), board.part(".discards"), 520);
  },

  async Reversed(event, board) {
    sound("whoosh");
    await animate(board.part(".dial svg"), { transform: ["scaleX(1)", "scale(0, 1.3)", "scaleX(-1)"] }, 600);
  },

  GameEnded: () => pause(500),
};
