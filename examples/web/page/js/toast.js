// A passing message: a hint, or why a move was refused.

import { $ } from "./dom.js";

let timer;

export function toast(text) {
  $("#toast").textContent = text;
  clearTimeout(timer);
  timer = setTimeout(clearToast, 5000);
}

export function clearToast() {
  $("#toast").textContent = "";
}
