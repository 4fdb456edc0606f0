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
  /** The name of the file that is on offer. */
  let fileName = "";
  const [usual] = Object.keys(game.presets);
  /** No game may start under the old rules while new ones are on their way. @param {boolean} reading */
  const holdForm = (reading) => radio(usual).setCustomValidity(reading ? "The rules file is still being read." : "");

  /** @type {(name: string, offer: Topic & {file?: string}) => void} */
  function add(name, offer) {
    if (!offers.has(name)) choices.append(el("label", {}, el("input", { type: "radio", name: "rules", value: name, onchange: () => choose(name) }), el("span")));
    offers.set(name, offer);
    $(`[value="${name}"] + span`, choices).textContent = offer.title;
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

  /** @type {(options: Options, name: string) => void} */
  function adopt({ title, file }, name) {
    fileName = name;
    add("file", { title, file, text: "Your own rules." });
    choose("file");
  }

  /** An older copy must not pass for a file that could not be used. @param {File} file */
  function forget(file) {
    if (file.name !== fileName) return;
    if (radio("file").checked) choose(usual);
    radio("file").parentElement?.remove();
    offers.delete("file");
    fileName = "";
  }

  /** Show the cards of a file that has just been opened, or else of the rules that are chosen. @param {File} [file] */
  async function look(file) {
    const question = ++asked;
    const fields = /** @type {Options} */ (Object.fromEntries(new FormData(form)));
    fill(news, "Reading the rules…");
    holdForm(Boolean(file));
    try {
      const options = file ? { rules: "file", title: file.name, file: await base64(file) } : fields;
      const answer = await library?.({ game: game.name, do: "guide", options, fields: file && { ...fields, file: "" } });
      if (question !== asked) return;
      fill(news);
      if (file) {
        if (answer.options.rules === "file") {
          adopt(answer.options, file.name);
        } else {
          forget(file);
          choose(answer.options.rules); // It is the same as a preset.
        }
        for (const { name } of game.fields) $(`[name=${name}][value="${answer.options[name]}"]`, form)?.click();
      }
      if (form.offsetParent && !$("dialog[open]")) showCards(game, answer.guide, answer.options.title);
    } catch (error) {
      if (question !== asked) return;
      holdForm(false);
      if (file) forget(file);
      const failure = file ? `${file.name} cannot be used` : "The cards cannot be shown";
      const instead = file && `\nA new game will use ${$(":checked + span", choices).textContent}.`;
      fill(news, el("span.bad", {}, `${failure}: ${/** @type {Error} */ (error).message}`), instead).scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {File | undefined} file */
  const open = (file) => file && look(file);

  for (const [name, offer] of Object.entries({ ...game.presets, ...game.expansions })) add(name, offer);
  const remembered = chosen.rules ?? chosen.defence;
  if (remembered === "file" && library && chosen.title) adopt(chosen, chosen.title);
  else choose(offers.has(remembered) ? remembered : usual);
  if (!library) return el(".field", {}, choices, note, values);

  const picker = /** @type {HTMLInputElement} */ (el("input", { type: "file", hidden: "" }));
  picker.onchange = () => {
    open(picker.files?.[0]);
    picker.value = ""; // so that the same file can be chosen again once it is mended
  };
  form.ondragover = () => form.classList.add("receiving");
  form.ondragleave = () => form.classList.remove("receiving");
  form.ondrop = ({ dataTransfer }) => (form.classList.remove("receiving"), void open(dataTransfer?.files[0]));
  const buttons = el(
    ".links",
    {},
    el("button.link.see-cards", { type: "button", onclick: () => look() }, "See the cards"),
    el("button.link.open-file", { type: "button", title: "Or drop one here", onclick: () => picker.click() }, "Open a rules file…"),
  );
  return el(".field", {}, choices, note, values, buttons, picker, news);
}
