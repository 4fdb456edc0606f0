// The form in which a game's options are chosen.

import { $, el } from "./dom.js";

/** @import { Field, Game, Options } from "./types.js" */

/** @type {Field} */
const LEVEL = { name: "level", legend: "Level", labels: { easy: "Easy", normal: "Normal", hard: "Hard" }, usual: "normal" };

/**
 * A cover, a few words and the options, which start as `chosen`. The caller adds the buttons.
 * @param {Game} game
 * @param {Options} chosen
 */
export function gameForm(game, chosen = {}) {
  const form = el(
    "form",
    { "data-game": game.name, "aria-label": game.title },
    el(".cover", { "aria-hidden": "true" }, game.cover()),
    el("h2", {}, game.title),
    el("p", {}, game.blurb),
    el("p.credit", {}, game.credit),
    [...game.fields, LEVEL].map((field) => radios(field, chosen[field.name])),
  );
  return /** @type {HTMLFormElement} */ (form);
}

/** @param {HTMLFormElement} form */
export const chosenOptions = (form) => /** @type {Options} */ (Object.fromEntries(new FormData(form)));

/**
 * Such as "Hard · Digital rules".
 * @param {Game} game
 * @param {Options} options
 */
export const settingsText = (game, options) => [LEVEL.labels[options.level], game.caption(options)].filter(Boolean).join(" · ");

/**
 * @param {Field} field
 * @param {string} chosen
 */
function radios({ name, legend, labels, usual, notes }, chosen) {
  const first = Object.hasOwn(labels, chosen) ? chosen : usual;
  const buttons = Object.entries(labels).map(([value, label]) =>
    el("label", {}, el("input", { type: "radio", name, value, checked: value === first && "" }), label),
  );
  const field = el(".field", {}, el("fieldset", {}, el("legend", {}, legend), buttons), notes && el("p.note", {}, notes[first]));
  if (notes) field.onchange = ({ target }) => ($(".note", field).textContent = notes[/** @type {HTMLInputElement} */ (target).value]);
  return field;
}
