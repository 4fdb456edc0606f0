// Chooses the screen. The address's fragment names the game, so a reload comes back to it.

import { playMusic } from "./audio/music.js";
import debt from "./debt/game.js";
import { $ } from "./dom.js";
import duel from "./duel/game.js";
import { listenToKeyboard } from "./keyboard.js";
import { Match } from "./match.js";
import { buildMenu, chosenOptions, refreshMenu } from "./menu.js";
import { started } from "./python.js";
import { connectSettings } from "./settings.js";
import { onChangeInAnotherTab, read, saveKey, setAside } from "./storage.js";
import { toast } from "./toast.js";

const GAMES = [debt, duel];
let match = null;

function showScreen(game) {
  match?.close();
  match = game && new Match(game);
  document.body.dataset.screen = game?.name ?? "menu";
  $("#title").textContent = game?.title ?? "Two card games";
  playMusic(game?.music);
}

function showMenu() {
  history.replaceState(null, "", location.pathname + location.search);
  showScreen(null);
  refreshMenu(GAMES);
}

async function open(game, request) {
  showScreen(game);
  const opening = match;
  try {
    await opening.open(request);
  } catch (error) {
    if (match !== opening) return;
    if (error.kind === "unreadable") setAside(game.name, error.message);
    showMenu();
    if (error.kind !== "unreadable") toast(`The game could not start: ${error.message}`);
  }
}

function startGame(game) {
  if (location.hash !== `#${game.name}`) history.pushState(null, "", `#${game.name}`);
  const seed = new URLSearchParams(location.search).get("seed");
  open(game, { do: "start", options: { ...chosenOptions(game), seed } });
}

function followAddress() {
  const game = GAMES.find(({ name }) => location.hash === `#${name}`);
  const save = game ? read(saveKey(game.name)) : null;
  if (save === null) showMenu();
  else open(game, { do: "resume", save });
}

buildMenu(GAMES, startGame);
connectSettings();
listenToKeyboard();
$("#hint").onclick = () => match.hint();
$("#undo").onclick = () => match.undo();
$("#rules").onclick = () => match.showHelp();
$("#again").onclick = () => startGame(match.game);
addEventListener("hashchange", followAddress);
followAddress();

// Two tabs playing one game would overwrite each other's moves.
onChangeInAnotherTab((key) => {
  if (!match) return refreshMenu(GAMES);
  if (key !== saveKey(match.game.name)) return;
  showMenu();
  toast("That game has moved on in another tab.");
});

started.then(
  () => ($("#loading").textContent = ""),
  (error) => ($("#loading").textContent = `Python could not start: ${error.message}`),
);
