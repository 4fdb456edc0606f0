// A passing message: a hint, or why a move was refused.

import { el } from "./dom.js";

const line = el("p", { id: "toast", role: "alert" });
document.body.append(line);
let timer = 0;

/** @param {string} text */
export function toast(text) {
  line.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(clearToast, 5000);
}

export function clearToast() {
  line.textContent = "";
}
