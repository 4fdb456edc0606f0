// The seats that this browser holds. Whoever has a seat's token is that player, so every tab uses the same.

import { read, readObject, remove, write } from "../../web/page/js/storage.js";

/** @import { Move } from "./protocol.js" */
/** @typedef {{room: string, token: string, label: string}} HeldSeat */

const KEY = "online:seats";
const MOST = 100;

/** Newest first. @returns {HeldSeat[]} */
export function heldSeats() {
  try {
    return [...JSON.parse(read(KEY) ?? "[]")].filter((seat) => typeof seat.token === "string");
  } catch {
    return [];
  }
}

/** @param {string} room */
const others = (room) => heldSeats().filter((seat) => seat.room !== room);

/** @param {HeldSeat} seat */
export const hold = (seat) => write(KEY, JSON.stringify([seat, ...others(seat.room)].slice(0, MOST)));

/** @param {string} room */
export const release = (room) => write(KEY, JSON.stringify(others(room)));

/** @param {string} [room] Left out for a room that is yet to be made. */
export function tokenFor(room) {
  const made = () => [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!read("online:token")) write("online:token", made());
  return heldSeats().find((seat) => seat.room === room)?.token ?? read("online:token") ?? "";
}

/** The move that the server has yet to answer. @param {string} room @returns {Move | undefined} */
export const keptMove = (room) => readObject(`online:move:${room}`).move;

/** @param {string} room @param {Move | null} move */
export function keepMove(room, move) {
  if (move) write(`online:move:${room}`, JSON.stringify({ move }));
  else remove(`online:move:${room}`);
}
