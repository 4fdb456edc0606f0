// The turn clock in the bar. It only counts down: the server decides when time is up.

import { el } from "../dom.js";

const URGENT_SECONDS = 10;

export const clock = el("b", { id: "clock", role: "timer", hidden: "" });
let timer = 0;

/** @param {number | null} seconds */
export function setClock(seconds) {
  clearInterval(timer);
  clock.hidden = seconds === null;
  if (seconds === null) return;
  const deadline = performance.now() + seconds * 1000;
  const tick = () => {
    const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.classList.toggle("bad", left <= URGENT_SECONDS);
  };
  tick();
  timer = setInterval(tick, 250);
}
