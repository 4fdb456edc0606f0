// What surrounds a board: the bar and its tools, the log, and the layer for passing effects.

import { playMusic } from "../audio/music.js";
import { closeDialogs, keepInSight } from "../dialogs.js";
import { $, $$, art, el, fill } from "../dom.js";
import { ignoreDoubleClicks } from "../double-clicks.js";
import { hurry } from "../motion.js";
import { clearToast, toastLine } from "../toast.js";
import { clock, setClock } from "./clock.js";
import { listenToKeyboard } from "./keyboard.js";
import { log, narrator, showLog, showWholeLog } from "./log.js";
import { listenToPointer } from "./pointer.js";
import { read, reader } from "./reader.js";
import { connectSettings } from "./settings.js";
import { hideTip, tip } from "./tips.js";

const MENU_TITLE = "Two card games";

/** @type {(id: string, icon: string, label: string, key?: string) => HTMLElement} */
function tool(id, icon, label, key) {
  const title = key ? `${label} (${key.toUpperCase()})` : label;
  const words = id !== "home" && id !== "mute" && el("span", {}, label);
  return el("button.tool", { id, "data-key": key, "aria-label": label, title }, art("icons", icon), words);
}

const board = el("div", { id: "board", tabindex: -1 });
const effects = el("div", { id: "effects", "aria-hidden": "true" });

document.body.prepend(
  el(
    "header",
    { id: "bar" },
    tool("home", "menu", "Menu", "q"),
    el("hgroup", {}, el("h1", { id: "title" }, MENU_TITLE), el("p.settings", { id: "caption", role: "status" })),
    clock,
    tool("hint", "hint", "Hint", "h"),
    tool("undo", "undo", "Undo", "u"),
    tool("resign", "flag", "Resign"),
    tool("whole-log", "log", "Log", "l"),
    tool("rules", "rules", "Rules", "r"),
    tool("speed", "speed", "Speed", "s"),
    tool("mute", "sound", "Mute", "m"),
  ),
  el("main", { id: "game" }, board, el("aside", { "aria-label": "What has happened" }, tip, reader, log)),
  effects,
  narrator,
);
document.body.dataset.screen = "menu";
$("#whole-log").onclick = showWholeLog;
// Beside a board it has a place of its own, where it covers no button.
keepInSight(toastLine, () => (document.body.dataset.screen === "menu" ? document.body : $("#game aside")));
ignoreDoubleClicks();
connectSettings();
listenToKeyboard(board);
listenToPointer(board);

/**
 * @param {import("../types.js").Game} game
 * @param {HTMLElement} root
 */
export function enterGame(game, root) {
  document.body.dataset.screen = game.name;
  $("#title").textContent = game.title;
  fill(board, root).focus();
  clearToast();
  playMusic(game.music);
}

export function leaveGame() {
  document.body.dataset.screen = "menu";
  $("#title").textContent = MENU_TITLE;
  closeDialogs();
  fill(board);
  fill(effects);
  showLog([]);
  fill(narrator);
  setCaption("");
  setClock(null);
  hideTip();
  read();
  clearToast();
  hurry(false);
  playMusic(null);
}

/** @param {string} text */
export function setCaption(text) {
  for (const line of $$("#caption, #ending .settings")) line.textContent = text;
}

/** @param {boolean} busy */
export function setBusy(busy) {
  board.setAttribute("aria-busy", String(busy));
}

/**
 * Give each tool, by its id, what it does: false greys it out, and undefined hides it.
 * @param {Record<string, (() => unknown) | false | undefined>} actions
 */
export function setTools(actions) {
  for (const [id, action] of Object.entries(actions)) {
    const button = $(`#${id}`);
    button.hidden = action === undefined;
    button.setAttribute("aria-disabled", String(!action));
    button.onclick = action || null;
  }
}
