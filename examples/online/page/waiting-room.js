// A room before its first game: the link, the seats, and who may start.

import { $, counted, el, fill } from "../../web/page/js/dom.js";
import { showCards } from "../../web/page/js/gallery.js";
import { GAMES } from "../../web/page/js/games.js";
import { toast } from "../../web/page/js/toast.js";
import { guideOf } from "./library.js";
import { nameField, settingsOf } from "./lobby.js";
import { listed, peopleOf, saidOf, selfIn } from "./people.js";

/** @import { Person, Room } from "./protocol.js" */

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const link = /** @type {HTMLInputElement} */ ($("#link"));
export const guestName = nameField($("#guest-name"));

$("#copy").onclick = () => {
  link.select();
  // navigator.clipboard is missing on plain http, which is how a home network reaches the server.
  toast(document.execCommand("copy") ? "The link is copied." : "Copy the link from the box.");
};

/** @param {string} id @param {Room} room */
export function showWaitingRoom(id, room) {
  const away = peopleOf(room).filter((person) => !person.here);
  const empty = room.seats.length - peopleOf(room).length;
  const arriving = $("#room").hidden;
  $("#room").hidden = false;
  $("#room-title").textContent = GAMES[room.game].title;
  $("#room-settings").textContent = settingsOf(room);
  link.value = location.href;
  $("#link-note").textContent = LOOPBACK.includes(location.hostname)
    ? "This link works only on this computer. Open it in a private window to be a second player."
    : "Anyone with this link can take an empty seat, or watch.";
  fill($("#seats"), room.seats.map((person) => seatOf(person, "")), room.queue.map((person) => seatOf(person, "waiting for a seat")));
  $("#room-status").textContent = statusOf(room, empty, away);
  $("#sit").hidden = !room.offers.includes("Sit");
  $("#stand").hidden = !room.offers.includes("Stand");
  $("#start").hidden = !room.offers.includes("Start");
  $("#start").textContent = away.length ? "Start without them" : empty ? `Start with ${counted(empty, "computer")}` : "Start";
  $("#room-cards").onclick = () => look(id, room);
  if (!arriving) return;
  ($("#sit").hidden ? $("#copy") : guestName).focus();
  const { rules, defence } = room.options;
  if (!selfIn(room) && !Object.hasOwn(GAMES[room.game].presets, rules ?? defence)) look(id, room);
}

/** @param {string} id @param {Room} room */
async function look(id, room) {
  try {
    const guide = await guideOf(id);
    if (!$("#room").hidden && !$("dialog[open]")) showCards(GAMES[room.game], guide, room.options.title);
  } catch (error) {
    toast(`The cards cannot be shown: ${/** @type {Error} */ (error).message}.`);
  }
}

/** @param {Person | null} person @param {string} note */
function seatOf(person, note) {
  if (!person) return el("li.free", {}, el("b", {}, "Free seat"), el("small", {}, "or a computer"));
  const notes = [person.you ? "You" : person.here ? "Here" : "Away", person.host ? "host" : note];
  return el(person.you ? "li.mine" : "li", {}, el("b", {}, person.name), el("small", {}, notes.filter(Boolean).join(", ")));
}

/** @param {Room} room @param {number} empty @param {Person[]} away */
function statusOf(room, empty, away) {
  const me = selfIn(room);
  const absence = `${saidOf(away, "is", "are")} away.`;
  if (!me && empty) return "Sit down to play, or stay to watch.";
  if (!me) return room.offers.includes("Sit") ? `${absence} Sit down, and you play if the game starts without them.` : "Every seat is taken. Stay to watch.";
  if (!me.host) return `Waiting for ${listed(peopleOf(room).filter((person) => person.host)) || "the host"} to start the game.`;
  if (away.length) return room.queue.length ? absence : `${absence} If you start now, the computer plays for them until they are back.`;
  return empty ? "Send the link to your friends, and start when they are here." : "Every seat is taken.";
}
