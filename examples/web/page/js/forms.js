// The form in which a game's options are chosen.

import { el } from "./dom.js";
import { rulesPicker } from "./rules-picker.js";

/** @import { Field, Game, Library, Options } from "./types.js" */

/** @type {Field} */
export const LEVEL = { name: "level", legend: "Level", labels: { easy: "Easy", normal: "Normal", hard: "Hard" }, usual: "normal" };

/**
 * A cover, a few words and the options, which start as `chosen`. The caller adds the buttons.
 * Without a `library` to ask, it takes no rules file.
 * @param {Game} game
 * @param {Options} chosen
 * @param {Library} [library]
 */
export function gameForm(game, chosen = {}, library = undefined) {
  const form = /** @type {HTMLFormElement} */ (el("form", { "data-game": game.name, "aria-label": game.title }));
  form.append(
    el(".cover", { "aria-hidden": "true" }, game.cover()),
    el("h2", {}, game.title),
    el("p", {}, game.blurb),
    el("p.credit", {}, game.credit),
    rulesPicker(game, form, chosen, library),
    ...[...game.fields, LEVEL].map((field) => radios(field, chosen[field.name])),
  );
  return form;
}

/** @param {HTMLFormElement} form */
export const chosenOptions = (form) => /** @type {Options} */ (Object.fromEntries(new FormData(form)));

/**
 * Such as "Hard · Digital rules".
 * @param {Game} game
 * @param {Options} options
 */
export function settingsText(game, { level, title, rules, defence }) {
  // What was stored without a title names a preset.
  return [LEVEL.labels[level], title ?? game.presets[rules ?? defence]?.title].filter(Boolean).join(" · ");
}

/**
 * @param {Field} field
 * @param {string} chosen
 */
function radios({ name, legend, labels, usual }, chosen) {
  const first = Object.hasOwn(labels, chosen) ? chosen : usual;
  const buttons = Object.entries(labels).map(([value, label]) =>
    el("label", {}, el("input", { type: "radio", name, value, checked: value === first && "" }), label),
  );
  return el("fieldset", {}, el("legend", {}, legend), buttons);
}
