// The mouse and the finger: skipping, looking closely at a card, and dragging one.

import { $, el } from "../dom.js";
import { isNear } from "../double-clicks.js";
import { hurry } from "../motion.js";
import { peekAt } from "./reader.js";

const LONG_PRESS_MS = 450;

/** @param {Event} event */
const buttonAt = ({ target }) => /** @type {Element} */ (target).closest("button");

/**
 * Follow a press until the pointer is lifted, or the browser takes it over.
 * @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent) => void} onEnd
 */
function followPress(onMove, onEnd) {
  const press = new AbortController();
  /** @param {PointerEvent} event */
  const end = (event) => (press.abort(), onEnd(event));
  addEventListener("pointermove", onMove, { signal: press.signal });
  addEventListener("pointerup", end, { signal: press.signal });
  addEventListener("pointercancel", end, { signal: press.signal });
}

/**
 * A right click or a long press sends a button the event "inspect".
 * @param {HTMLElement} board
 */
export function listenToPointer(board) {
  /** @type {PointerEvent | null} */
  let lastPress = null;
  let ignoreClick = false;

  board.addEventListener("pointerdown", (press) => {
    const skips = board.matches("[aria-busy=true]") && !buttonAt(press)?.matches("[role=switch]");
    if (skips) hurry(true);
    lastPress = press;
    ignoreClick = skips;
    if (press.pointerType !== "touch") return;
    const timer = setTimeout(() => ((ignoreClick = true), buttonAt(press)?.dispatchEvent(new Event("inspect"))), LONG_PRESS_MS);
    followPress((move) => isNear(press, move) || clearTimeout(timer), () => clearTimeout(timer));
  });

  board.addEventListener("pointermove", (move) => move.pointerType === "mouse" && !move.buttons && peekAt(move.target));
  board.addEventListener("pointerleave", () => peekAt(null));

  board.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (lastPress?.pointerType !== "touch") buttonAt(event)?.dispatchEvent(new Event("inspect"));
  });

  // A press that skipped an animation, or looked at a card, makes no move.
  const dropStrayClick = (/** @type {MouseEvent} */ event) => {
    if (!ignoreClick || event.detail === 0) return;
    event.stopPropagation();
    event.preventDefault();
  };
  board.addEventListener("click", dropStrayClick, { capture: true });
}

/**
 * Let a press become a drag. `pickUp` returns the picture to carry, or null to refuse. `drop` gets what it ends on.
 * @param {PointerEvent} press
 * @param {{pickUp: () => HTMLElement | null, drop: (target: Element | null) => void}} drag
 */
export function dragFrom(press, { pickUp, drop }) {
  if (press.button !== 0) return;
  const width = /** @type {HTMLElement} */ (press.currentTarget).offsetWidth;
  /** @type {HTMLElement | null} */
  let carried = null;
  let refused = false;
  followPress(
    (move) => {
      if (!carried && (refused || isNear(press, move) || $("dialog[open]"))) return;
      if (!carried) {
        $("#board").setPointerCapture(move.pointerId); // The pressed card is about to be redrawn.
        const picture = pickUp();
        if (!picture) return void (refused = true);
        carried = $("#effects").appendChild(el(".floating.carried", { "--card": `${width}px` }, picture));
      }
      Object.assign(carried.style, { left: `${move.clientX}px`, top: `${move.clientY}px` });
      peekAt(document.elementFromPoint(move.clientX, move.clientY));
    },
    (end) => {
      carried?.remove();
      if (carried) drop(end.type === "pointerup" ? document.elementFromPoint(end.clientX, end.clientY) : null);
    },
  );
}
