// A passing message: a hint, or why a move was refused.

import { el } from "./dom.js";

export const toastLine = el("p", { id: "toast", role: "alert" });
let timer = 0;

/** @param {string} text */
export function toast(text) {
  toastLine.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(clearToast, 5000);
}

export function clearToast() {
  toastLine.textContent = "";
}
