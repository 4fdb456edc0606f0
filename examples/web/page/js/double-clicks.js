// The second half of a double click does nothing, anywhere on the page.
// It would undo the first half, or press whatever the first half brought under the pointer.

const DOUBLE_TAP_MS = 300;
const SLIP_PIXELS = 10;

/** @type {(a: MouseEvent, b: MouseEvent) => boolean} */
export const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < SLIP_PIXELS;

/** @type {PointerEvent | null} */
let lastPress = null;
/** Not every phone counts taps in a click's `detail`. */
let isSecondTap = false;

/** @param {PointerEvent} press */
function notePress(press) {
  const follows = lastPress !== null && isNear(press, lastPress) && press.timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS;
  isSecondTap = follows && press.pointerType === "touch";
  lastPress = press;
}

/** A click by the keyboard has a `detail` of 0. @param {MouseEvent} click */
function dropRepeat(click) {
  const isRepeat = click.detail > (isSecondTap ? 0 : 1);
  // The speed button has three steps, so it is meant to be pressed twice running.
  if (!isRepeat || /** @type {Element} */ (click.target).closest("#speed")) return;
  click.stopPropagation();
  click.preventDefault();
}

export function ignoreDoubleClicks() {
  addEventListener("pointerdown", notePress, { capture: true });
  addEventListener("click", dropRepeat, { capture: true });
}
