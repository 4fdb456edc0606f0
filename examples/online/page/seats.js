// The seats that this browser holds. Whoever has a seat's token is that player.

import { read, write } from "../../web/page/js/storage.js";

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
