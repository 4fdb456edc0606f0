// Questions about rules, which the server puts to the library.

import { patiently } from "./patience.js";

/** @param {string} path @param {RequestInit} [how] */
async function ask(path, how) {
  const answer = await patiently((signal) =>
    fetch(path, { ...how, signal }).then(
      (response) => response.json().catch(() => ({ error: { message: `the server answered ${response.status}` } })),
      () => ({ error: { message: "the server cannot be reached" } }),
    ),
  );
  if (answer.error) throw new Error(answer.error.message);
  return answer;
}

/** @type {import("../../web/page/js/types.js").Library} */
export const library = (request) => ask("library", { method: "POST", body: JSON.stringify(request) });

/** @param {string} room @returns {Promise<import("../../web/page/js/types.js").Kit["Guide"]>} */
export const guideOf = (room) => ask(`cards/${encodeURIComponent(room)}`);
