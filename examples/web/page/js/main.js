// Chooses the screen. The address's fragment names the game, so a reload comes back to it.

import { $ } from "./dom.js";
import { GAMES } from "./games.js";
import { LocalGame } from "./local/backend.js";
import { drawMenu, drawSaves } from "./local/menu.js";
import { started } from "./local/python.js";
import { readSave, saveKey, setAside } from "./local/saves.js";
import { onChangeInAnotherTab } from "./storage.js";
import { toast } from "./toast.js";

/** @import { Game, Options } from "./types.js" */

/** @type {LocalGame | null} */
let current = null;

function showMenu() {
  history.replaceState(null, "", location.pathname + location.search);
  current?.close();
  current = null;
  drawMenu(start);
}

/**
 * @param {Game} game
 * @param {object} request
 */
function open(game, request) {
  current?.close();
  const opening = new LocalGame(game, { leave: showMenu, start: (options) => start(game, options) });
  current = opening;
  opening.change(request).catch((error) => {
    if (current !== opening) return;
    if (error.kind === "unreadable") setAside(game, error.message);
    showMenu();
    if (error.kind !== "unreadable") toast(`The game could not start: ${error.message}`);
  });
}

/**
 * @param {Game} game
 * @param {Options} options
 */
function start(game, options) {
  if (location.hash !== `#${game.name}`) history.pushState(null, "", `#${game.name}`);
  const seed = new URLSearchParams(location.search).get("seed");
  open(game, { do: "start", options: { ...options, seed } });
}

function followAddress() {
  const game = Object.values(GAMES).find(({ name }) => location.hash === `#${name}`);
  const save = game ? readSave(game) : null;
  if (game && save !== null) open(game, { do: "resume", save });
  else showMenu();
}

addEventListener("hashchange", followAddress);
followAddress();

// Two tabs playing one game would overwrite each other's moves.
onChangeInAnotherTab((key) => {
  if (!current) return drawSaves();
  if (key !== saveKey(current.game)) return;
  showMenu();
  toast("That game has moved on in another tab.");
});

started.then(
  () => ($("#loading").textContent = ""),
  (error) => ($("#loading").textContent = `Python could not start: ${error.message}`),
);
