// The backend for a game against the computer: Python, in a worker of this tab.

import { settingsText } from "../forms.js";
import { Match } from "../match.js";
import { toast } from "../toast.js";
import { ask } from "./python.js";
import { writeSave } from "./saves.js";

/** @import { Backend, Game, Kit, Options, Update } from "../types.js" */

let warnedOfStorage = false;

/** @implements {Backend} */
export class LocalGame {
  #match;
  #closed = false;
  /** @type {Options} */
  #options = {};

  /**
   * @param {Game} game
   * @param {{leave: () => void, start: (options: Options) => void}} menu
   */
  constructor(game, { leave, start }) {
    this.game = game;
    this.leave = leave;
    this.again = () => start(this.#options);
    this.#match = new Match(game, this);
  }

  /**
   * @param {Kit["Action"]} action
   * @param {{version: number, forced: boolean}} about
   */
  play(action, { version, forced }) {
    return this.change(forced ? { do: "advance", forced } : { do: "submit", action, version });
  }

  undo() {
    return this.change({ do: "undo" });
  }

  hint() {
    return ask({ game: this.game.name, do: "hint" });
  }

  review() {
    return ask({ game: this.game.name, do: "review" });
  }

  close() {
    this.#closed = true;
    this.#match.close();
  }

  /**
   * Make a change and save it. The computers then think while it is being shown.
   * @param {object} request
   */
  async change(request) {
    /** @type {{update: Update, save: string, options: Options}} */
    const { update, save, options } = await ask({ game: this.game.name, ...request });
    if (this.#closed) return;
    this.#options = options;
    const stored = writeSave(this.game, save, { options, begun: update.snapshot.version > 0, over: update.ending !== null });
    if (!stored && !warnedOfStorage) toast("This browser is not keeping the game, so a reload will lose it.");
    warnedOfStorage ||= !stored;
    this.#match.setCaption(settingsText(this.game, options));
    this.#match.receive(update);
    if (!update.more) return;
    this.change({ do: "advance", forced: false }).catch((error) => toast(`Something broke: ${error.message}. Reload to go on.`));
  }
}
