// One game on the screen. It sends the person's moves to a backend, and shows the updates that come.

import { sound } from "./audio/effects.js";
import { confirm } from "./dialogs.js";
import { hurry, isInstant, pause } from "./motion.js";
import { matches } from "./pieces.js";
import { Playback, waitingFor } from "./playback.js";
import { setClock } from "./screen/clock.js";
import { afterGameButtons, showEnding } from "./screen/ending.js";
import { showHelp } from "./screen/help.js";
import { dropTypedKeys, pressTypedKeys, restoreFocus } from "./screen/keyboard.js";
import { enterGame, leaveGame, setBusy, setCaption, setTools } from "./screen/screen.js";
import { finishTip, offerTip } from "./screen/tips.js";
import { clearToast, toast } from "./toast.js";

/** @import { Backend, Findings, Game, Kit, Scene, Update } from "./types.js" */

export class Match {
  #backend;
  #playback;
  /** Whether the backend has yet to answer a request. */
  #asking = false;
  #closed = false;
  #ended = false;
  /** The version for which the page last moved by itself, so that a failure is not repeated. */
  #forcedAt = -1;
  /** @type {Kit["Action"] | null} */
  #hint = null;
  /** @type {Promise<Findings> | undefined} */
  #review;

  /**
   * @param {Game} game
   * @param {Backend} backend
   */
  constructor(game, backend) {
    this.game = game;
    this.#backend = backend;
    const board = game.newBoard();
    this.#playback = new Playback(board, { play: (action) => this.#play(action), refresh: () => this.#settle() });
    enterGame(game, board.root);
    this.#showTools();
  }

  /**
   * Take an update, at any time. They must come in order, unless one starts again from cursor 0.
   * @param {Update} update
   */
  async receive(update) {
    if (this.#closed) return;
    this.#hint = null;
    const emptied = this.#playback.add(update);
    this.#showTools();
    if (await emptied) this.#settle();
  }

  /** @param {string} text The line under the title. */
  setCaption(text) {
    if (!this.#closed) setCaption(text);
  }

  /** @param {number | null} seconds How long the seat to move has left. */
  setClock(seconds) {
    if (!this.#closed) setClock(seconds);
  }

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#playback.stop();
    leaveGame();
  }

  get #busy() {
    const { running, shown } = this.#playback;
    return running || this.#asking || !shown || Boolean(shown.more);
  }

  /** All that has come is shown. Draw the position, then move for the person or wait for them. */
  #settle() {
    const update = this.#playback.shown;
    if (this.#closed || this.#playback.running || this.#asking || !update) return;
    if (update.more && isInstant()) return;
    const { snapshot, refusals, details, ending, names } = update;
    const legal = snapshot.legal_actions;
    const status = ending?.text ?? (legal.length ? null : waitingFor(snapshot.view, names));
    const afterGame = ending && afterGameButtons(() => this.#showEnding(update), this.#backend);
    const scene = this.#playback.scene(update, { legal, refusals, details, status, afterGame, hint: this.#hint, passing: Boolean(update.more) });
    const forced = snapshot.version !== this.#forcedAt && this.game.forced?.(scene);
    if (!update.more) hurry(false);
    if (forced) {
      this.#forcedAt = snapshot.version;
      this.#playback.draw(update, { status: forced.text });
      this.#ask(async () => {
        if (forced.text) await pause(700);
        if (!this.#closed) await this.#backend.play(forced.action, { version: snapshot.version, forced: true });
      });
      return;
    }
    this.#playback.draw(update, scene);
    this.#showTools();
    if (update.more) return;
    if (legal.length || ending) offerTip(this.game, scene);
    restoreFocus();
    if (ending && !this.#ended) this.#showEnding(update, { fanfare: true });
    this.#ended = Boolean(ending);
    pressTypedKeys();
  }

  /** @param {Kit["Action"]} action */
  #play(action) {
    const update = this.#playback.shown;
    if (this.#busy || !update?.snapshot.legal_actions.length) return;
    const refusal = update.refusals.find((each) => matches(each.action, action));
    if (refusal) return refuse(refusal.text);
    clearToast();
    if (isInstant()) sound("place"); // No event will be shown or heard.
    finishTip();
    if (!isInstant()) offerTip(this.game, this.#playback.scene(update, {}));
    this.#ask(() => this.#backend.play(action, { version: update.snapshot.version, forced: false }));
  }

  /** @param {() => Promise<unknown> | undefined} request */
  async #ask(request) {
    this.#asking = true;
    this.#showTools();
    await this.#reportingFailure(request);
    this.#asking = false;
    this.#settle();
  }

  /** @param {() => Promise<unknown> | undefined} request */
  async #reportingFailure(request) {
    try {
      await request();
    } catch (thrown) {
      const error = /** @type {Error & {kind?: string}} */ (thrown);
      if (this.#closed) return;
      if (error.kind === "refused") return refuse(error.message);
      console.error(error);
      refuse(`Something broke: ${error.message}. Reload to go on.`);
    }
  }

  async #giveHint() {
    toast("Thinking…");
    const hint = await this.#backend.hint?.();
    if (!hint || this.#closed) return;
    sound("chime");
    toast(`Hint: ${hint.text}.`);
    this.#hint = hint.action;
  }

  async #resign() {
    if (await confirm("Resign this game?", "Resign")) await this.#reportingFailure(() => this.#backend.resign?.());
  }

  /** @param {Update} update */
  #showEnding(update, { fanfare = false } = {}) {
    const backend = this.#backend;
    const review = backend.review && (() => (this.#review ??= backend.review?.()));
    showEnding(update, { backend, review, fanfare });
  }

  #showTools() {
    const [backend, update, idle] = [this.#backend, this.#playback.shown, !this.#busy];
    const scene = update && this.#playback.scene(update, {});
    const seat = scene?.view.seat ?? null;
    const playing = seat !== null && !update?.ending && !scene?.left.includes(seat);
    const undo = () => {
      clearToast();
      this.#review = undefined;
      this.#ask(() => backend.undo?.());
    };
    setBusy(!idle);
    setTools({
      home: () => backend.leave(),
      hint: backend.hint && idle && playing && (() => this.#ask(() => this.#giveHint())),
      undo: backend.undo && idle && Boolean(update?.can_undo) && undo,
      resign: backend.resign && playing ? () => this.#resign() : undefined,
      rules: scene ? () => showHelp(this.game, scene.guide) : false,
    });
  }
}

/** @param {string} sentence */
function refuse(sentence) {
  dropTypedKeys();
  sound("refuse");
  toast(sentence);
}
