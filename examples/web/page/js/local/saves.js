// One save for each game, with a summary that the menu can read before Python has started.

import { keys, read, readObject, remove, write } from "../storage.js";

/** @import { Game, Options } from "../types.js" */
/** @typedef {{options?: Options, begun?: boolean, over?: boolean}} Summary */

const UNREADABLE = "unreadable:";

/** @param {Game} game */
export const saveKey = (game) => `save:${game.name}`;

/** @param {Game} game */
export const readSave = (game) => read(saveKey(game));

/**
 * It is empty for a save of release 1.0.0, until that is opened.
 * @param {Game} game
 * @returns {Summary}
 */
export const readSummary = (game) => readObject(`summary:${game.name}`);

/**
 * Returns whether the save will survive a reload.
 * @param {Game} game
 * @param {string} save
 * @param {Summary} summary
 */
export function writeSave(game, save, summary) {
  const stored = write(saveKey(game), save);
  // A summary must never describe another save than the one beside it.
  if (stored) write(`summary:${game.name}`, JSON.stringify(summary));
  else remove(`summary:${game.name}`);
  return stored;
}

/** @param {Game} game */
export const canContinue = (game) => readSave(game) !== null && !readSummary(game).over;

/**
 * Move a save that cannot be read to where no new game overwrites it.
 * @param {Game} game
 * @param {string} cause
 */
export function setAside(game, cause) {
  const kept = JSON.stringify({ game: game.name, cause, text: readSave(game) });
  if (write(`${UNREADABLE}${Date.now()}`, kept)) remove(saveKey(game));
}

export function savesSetAside() {
  return keys()
    .filter((key) => key.startsWith(UNREADABLE))
    .map((key) => {
      const { game, cause, text } = readObject(key);
      return { game: String(game), cause: String(cause), text: String(text), discard: () => remove(key) };
    });
}
