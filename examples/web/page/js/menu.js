// The first screen: a form for each game, and word of any save that could not be read.

import { $, el, fill } from "./dom.js";
import { read, remove, saveKey, savesSetAside } from "./storage.js";

const formOf = (game) => $(`form[data-game="${game.name}"]`);

export const chosenOptions = (game) => Object.fromEntries(new FormData(formOf(game)));

export function buildMenu(games, onStart) {
  for (const game of games) {
    const form = formOf(game);
    form.append($("#form-ending").content.cloneNode(true));
    fill($(".cover", form), game.cover());
    $(".continue", form).href = `#${game.name}`;
    form.onsubmit = (event) => {
      event.preventDefault();
      onStart(game);
    };
  }
}

export function refreshMenu(games) {
  for (const game of games) {
    const saved = read(saveKey(game.name)) !== null;
    $(".continue", formOf(game)).hidden = !saved;
    $("button", formOf(game)).classList.toggle("primary", !saved);
  }
  fill($("#notices"), savesSetAside().map((kept) => notice(kept, games)));
}

function notice({ key, game, cause, text }, games) {
  const title = games.find(({ name }) => name === game)?.title ?? "a game";
  const href = `data:application/json,${encodeURIComponent(String(text).toWellFormed())}`;
  const discard = () => {
    remove(key);
    refreshMenu(games);
  };
  return el(
    ".notice",
    { role: "alert" },
    el("p", {}, `Your save of ${title} could not be read, and has been kept aside: ${cause}`),
    el("a.button", { href, download: `${game}-save.json` }, "Download it"),
    el("button.button", { onclick: discard }, "Delete it"),
  );
}
