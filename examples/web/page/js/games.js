// The games that the page can show, by the library's names for them.

import debtcycle from "./debt/game.js";
import duelcreatures from "./duel/game.js";

/** @type {Record<string, import("./types.js").Game>} */
export const GAMES = { debtcycle, duelcreatures };
