// The choice of rules: a preset, an expansion, or a file of the person's own. The library reads the file.

import { $, el, fill } from "./dom.js";
import { showCards } from "./gallery.js";

/** @import { Game, Library, Options, Topic } from "./types.js" */

/** Far more than the library takes. It only keeps a film from being read into memory. */
const MOST_BYTES = 1 << 20;

// A file that misses the form must not take the page's place.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => /** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files") && event.preventDefault());
}

/** @param {File} file */
async function base64(file) {
  if (file.size > MOST_BYTES) throw new Error("it is too large to be a rules file");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * The fields `rules`, `title` and, for a person's own rules, `file`.
 * @param {Game} game
 * @param {HTMLFormElement} form
 * @param {Options} chosen
 * @param {Library} [library]
 */
export function rulesPicker(game, form, chosen, library) {
  /** @type {Map<string, Topic & {file?: string}>} */
  const offers = new Map();
  const choices = el("fieldset.rule-sets", {}, el("legend", {}, "Rules"));
  const [note, values, news] = [el("p.note"), el("span"), el("p.news", { role: "alert" })];
  const radio = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ ($(`[value="${name}"]`, choices));
  /** Only the answer to the latest question counts. */
  let asked = 0;
  /** No game may start under the old rules while new ones are on their way. @param {boolean} reading */
  const holdForm = (reading) => radio(Object.keys(game.presets)[0]).setCustomValidity(reading ? "The rules file is still being read." : "");

  /** @type {(name: string, offer: Topic & {file?: string}) => void} */
  function add(name, offer) {
    if (!offers.has(name)) choices.append(el("label", {}, el("input", { type: "radio", name: "rules", value: name, onchange: () => choose(name) }), el("span")));
    offers.set(name, offer);
    $(`[value="${name}"] + span`, choices).textContent = offer.title;
    if (radio(name).checked) note.textContent = offer.text;
  }

  /** @param {string} name */
  function choose(name) {
    const { title = "", text = "", file = undefined } = offers.get(name) ?? {};
    asked++;
    holdForm(false);
    radio(name).checked = true;
    note.textContent = text;
    fill(news);
    fill(values, Object.entries({ title, file }).map(([name, value]) => value && el("input", { type: "hidden", name, value })));
  }

  /** @param {Options} options */
  function adopt({ rules, title, file }) {
    if (rules === "file") add(rules, { title, file, text: "Your own rules." });
    else if (!offers.has(rules)) add(rules, { title, text: "" });
    choose(rules);
  }

  /** Show the cards of the rules that `options` stand for. @type {(options: () => Promise<Options>, failure: string, isNew?: boolean) => Promise<void>} */
  async function look(options, failure, isNew = false) {
    const question = ++asked;
    fill(news, "Reading the rules…");
    holdForm(isNew);
    try {
      const answer = await library?.({ game: game.name, do: "guide", options: await options() });
      if (question !== asked) return;
      fill(news);
      if (isNew) adopt(answer.options);
      if (isNew) for (const { name } of game.fields) $(`[name=${name}][value="${answer.options[name]}"]`, form)?.click();
      if (form.offsetParent && !$("dialog[open]")) showCards(game, answer.guide, answer.options.title);
    } catch (error) {
      if (question !== asked) return;
      holdForm(false);
      fill(news, el("span.bad", {}, `${failure}: ${/** @type {Error} */ (error).message}`)).scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {File | undefined} file */
  const open = (file) => file && look(async () => ({ rules: "file", title: file.name, file: await base64(file) }), `${file.name} cannot be used`, true);

  for (const [name, offer] of Object.entries(game.presets)) add(name, offer);
  const remembered = chosen.rules ?? chosen.defence;
  if (offers.has(remembered) || (library && chosen.title && /^\w+$/.test(remembered))) adopt({ ...chosen, rules: remembered });
  else choose(Object.keys(game.presets)[0]);
  if (!library) return el(".field", {}, choices, note, values);

  library({ game: game.name, do: "expansions" }).then(
    (found) => Object.entries(found).forEach(([name, offer]) => add(name, offer)),
    () => {}, // The page says elsewhere that the library cannot be reached.
  );
  const picker = /** @type {HTMLInputElement} */ (el("input", { type: "file", hidden: "" }));
  picker.onchange = () => {
    open(picker.files?.[0]);
    picker.value = ""; // so that the same file can be chosen again once it is mended
  };
  form.ondragover = () => form.classList.add("receiving");
  form.ondragleave = () => form.classList.remove("receiving");
  form.ondrop = ({ dataTransfer }) => (form.classList.remove("receiving"), void open(dataTransfer?.files[0]));
  const current = async () => /** @type {Options} */ (Object.fromEntries(new FormData(form)));
  const buttons = el(
    ".links",
    {},
    el("button.link.see-cards", { type: "button", onclick: () => look(current, "The cards cannot be shown") }, "See the cards"),
    el("button.link.open-file", { type: "button", title: "Or drop one here", onclick: () => picker.click() }, "Open a rules file…"),
  );
  return el(".field", {}, choices, note, values, buttons, picker, news);
}
