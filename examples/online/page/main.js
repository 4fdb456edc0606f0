// Chooses the screen. The address's fragment names the room, so the address is the link to share.

import { buildLobby, showLobby } from "./lobby.js";
import { Visit } from "./room.js";

/** @type {Visit | null} */
let visit = null;

/** @param {string} [problem] Why the room had to be left. */
function followAddress(problem) {
  if (problem) history.replaceState(null, "", location.pathname);
  const room = location.hash.slice(1);
  visit?.close();
  showLobby(!room, problem);
  visit = room ? new Visit(room, followAddress) : null;
}

buildLobby();
addEventListener("hashchange", () => followAddress());
followAddress();
