// The choice to have one's card drawn without a click.

import { el } from "../dom.js";
import { read, write } from "../storage.js";

export const drawsByItself = () => read("auto-draw") === "true";

/** @param {() => void} onChange */
export function drawSwitch(onChange) {
  const button = el("button.switch", { id: "auto-draw", role: "switch", "aria-checked": String(drawsByItself()) }, "Draw for me");
  button.onclick = () => {
    write("auto-draw", String(!drawsByItself()));
    button.setAttribute("aria-checked", String(drawsByItself()));
    onChange();
  };
  return button;
}
