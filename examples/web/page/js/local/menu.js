// The first screen: a form for each game, and word of any save that could not be read.

import { confirm } from "../dialogs.js";
import { $, el, fill } from "../dom.js";
import { chosenOptions, gameForm, settingsText } from "../forms.js";
import { GAMES } from "../games.js";
import { showHelp } from "../screen/help.js";
import { clearToast, toast } from "../toast.js";
import { ask } from "./python.js";
import { canContinue, readSave, readSummary, savesSetAside } from "./saves.js";

/** @import { Game, Options } from "../types.js" */
/** @typedef {(game: Game, options: Options) => void} Start */

/** @param {Start} start */
export function drawMenu(start) {
  fill($(".games"), Object.values(GAMES).map((game) => form(game, start)));
  drawSaves();
}

/** What depends on the saves, which another tab can change. The choices in the forms stay. */
export function drawSaves() {
  for (const game of Object.values(GAMES)) {
    const form = $(`form[data-game=${game.name}]`);
    const [{ options }, unfinished] = [readSummary(game), canContinue(game)];
    const settings = options && el("small", {}, settingsText(game, options));
    const [look, label] = unfinished ? ["primary.continue", "Continue"] : ["last-game", "Your last game"];
    $(".saved", form)?.remove();
    if (readSave(game) !== null) $(".new", form).before(el(`a.button.saved.${look}`, { href: `#${game.name}` }, label, settings));
    $(".new", form).classList.toggle("primary", !unfinished);
  }
  drawNotices();
}

/**
 * @param {Game} game
 * @param {Start} start
 */
function form(game, start) {
  const form = gameForm(game, readSummary(game).options, ask);
  const rules = el("button.button.rules", { type: "button", onclick: () => showRules(game, chosenOptions(form)) }, "Rules");
  form.append(el(".buttons", {}, el("button.button.new", {}, "New game"), rules));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const question = `Start again? Your unfinished game of ${game.title} will be lost.`;
    const atStake = canContinue(game) && (readSummary(game).begun ?? true);
    if (!atStake || (await confirm(question, "New game"))) start(game, chosenOptions(form));
  };
  return form;
}

/**
 * @param {Game} game
 * @param {Options} options
 */
async function showRules(game, options) {
  toast("Fetching the rules…"); // Python may still be starting.
  try {
    const { guide } = await ask({ game: game.name, do: "guide", options });
    clearToast();
    if (!$("dialog[open]")) showHelp(game, guide);
  } catch (error) {
    toast(`The rules could not be shown: ${/** @type {Error} */ (error).message}`);
  }
}

function drawNotices() {
  const notices = savesSetAside().map(({ game, cause, text, discard }) =>
    el(
      ".notice",
      { role: "alert" },
      el("p", {}, `Your save of ${GAMES[game]?.title ?? "a game"} could not be read, and has been kept aside.`),
      el("a.button", { href: `data:application/json,${encodeURIComponent(text.toWellFormed())}`, download: `${game}-save.json` }, "Download it"),
      el("button.button", { onclick: () => (discard(), drawNotices()) }, "Delete it"),
      el("details", {}, el("summary", {}, "Technical details"), cause),
    ),
  );
  fill($("#notices"), notices);
}
