// The first screen: a form for each game that makes a room, and the way back to your own rooms.

import { $, el, fill } from "../../web/page/js/dom.js";
import { chosenOptions, gameForm, settingsText } from "../../web/page/js/forms.js";
import { GAMES } from "../../web/page/js/games.js";
import { read, write } from "../../web/page/js/storage.js";
import { toast } from "../../web/page/js/toast.js";
import { createRoom } from "./connection.js";
import { library } from "./library.js";
import { patiently } from "./patience.js";
import { heldSeats, hold, tokenFor } from "./seats.js";

/** @import { GameName, Settings } from "./protocol.js" */

const ROOMS_LISTED = 3;

/** @type {HTMLInputElement[]} */
const nameFields = [];

/** Every field for your name holds the same text, which is remembered. @param {Element} element */
export function nameField(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  nameFields.push(field);
  field.value = read("online:name") ?? "";
  field.oninput = () => {
    write("online:name", field.value);
    for (const other of nameFields) if (other !== field) other.value = field.value;
  };
  return field;
}

/** @param {Settings} settings */
export function settingsOf({ game, options, turn_seconds: seconds }) {
  const clock = seconds % 60 ? `${seconds} s` : `${seconds / 60} min`;
  return settingsText(GAMES[game], options) + (seconds ? ` · ${clock} a turn` : "");
}

export function buildLobby() {
  const fields = /** @type {HTMLTemplateElement} */ ($("#room-fields")).content;
  for (const game of /** @type {GameName[]} */ (Object.keys(GAMES))) {
    const form = gameForm(GAMES[game], {}, library);
    form.append(fields.cloneNode(true));
    nameField($("[name=name]", form));
    form.onsubmit = (event) => {
      event.preventDefault();
      makeRoom(game, form);
    };
    $("#lobby .games").append(form);
  }
}

/** @param {boolean} shown @param {string} [problem] */
export function showLobby(shown, problem = "") {
  $("#lobby").hidden = !shown;
  $("#problem").hidden = !problem;
  $("#problem").textContent = problem;
  const recent = heldSeats().slice(0, ROOMS_LISTED);
  fill($("#my-rooms"), recent.map(({ room, label }) => el("a.button", { href: `#${room}` }, `Back to ${label}`)));
}

/** @param {GameName} game @param {HTMLFormElement} form */
async function makeRoom(game, form) {
  const { name, clock, ...options } = chosenOptions(form);
  const button = /** @type {HTMLButtonElement} */ ($(".buttons button", form));
  button.disabled = true;
  try {
    const request = /** @type {const} */ ({ type: "Create", game, options, name, turn_seconds: Number(clock), token: tokenFor() });
    const { room, token } = await patiently((signal) => createRoom(request, signal));
    hold({ room, token, label: GAMES[game].title });
    location.hash = room;
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  } finally {
    button.disabled = false;
  }
}
