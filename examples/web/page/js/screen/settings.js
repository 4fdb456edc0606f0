// The mute and speed buttons, whose settings are remembered.

import { setMuted } from "../audio/synth.js";
import { $, art, fill } from "../dom.js";
import { setPace } from "../motion.js";
import { read, write } from "../storage.js";
import { toast } from "../toast.js";

/** @type {Record<string, number>} */
const PACES = { Steady: 1, Fast: 0.45, Instant: 0 };

/**
 * Make `button` step through `values`, the first of which is the default.
 * @param {HTMLElement} button
 * @param {string[]} values
 * @param {(value: string) => void} apply
 */
function cycle(button, values, apply) {
  let index = Math.max(0, values.indexOf(read(button.id) ?? ""));
  apply(values[index]);
  button.addEventListener("click", () => {
    index = (index + 1) % values.length;
    write(button.id, values[index]);
    apply(values[index]);
  });
}

export function connectSettings() {
  const [mute, speed] = [$("#mute"), $("#speed")];
  cycle(mute, ["false", "true"], (muted) => {
    fill(mute, art("icons", muted === "true" ? "silence" : "sound")).setAttribute("aria-pressed", muted);
    setMuted(muted === "true");
  });
  cycle(speed, Object.keys(PACES), (name) => {
    $("span", speed).textContent = name;
    speed.setAttribute("aria-label", `Speed: ${name}`);
    setPace(PACES[name]);
  });
  // A phone has no room for the button's label.
  speed.addEventListener("click", () => toast(`Speed: ${$("span", speed).textContent}`));
}
