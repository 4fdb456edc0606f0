// The mute and speed buttons, whose settings are remembered.

import { setMuted } from "./audio/synth.js";
import { $ } from "./dom.js";
import { setPace } from "./motion.js";
import { read, write } from "./storage.js";
import { toast } from "./toast.js";

const PACES = { Steady: 1, Fast: 0.45, Instant: 0 };

/** Make `button` step through `values`, the first of which is the default. */
function cycle(button, values, apply) {
  let index = Math.max(0, values.indexOf(read(button.id)));
  apply(values[index]);
  button.addEventListener("click", () => {
    index = (index + 1) % values.length;
    write(button.id, values[index]);
    apply(values[index]);
  });
}

export function connectSettings() {
  cycle($("#mute"), ["false", "true"], (muted) => {
    $("#mute").setAttribute("aria-pressed", muted);
    setMuted(muted === "true");
  });
  cycle($("#speed"), Object.keys(PACES), (speed) => {
    $("#speed span").textContent = speed;
    $("#speed").ariaLabel = `Speed: ${speed}`;
    setPace(PACES[speed]);
  });
  // A phone has no room for the button's label.
  $("#speed").addEventListener("click", () => toast($("#speed").ariaLabel));
}
