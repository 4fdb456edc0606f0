// One game on the screen: it sends moves to Python, and shows what comes back.

import { sound } from "./audio/effects.js";
import { $, el, fill } from "./dom.js";
import { SHARED_KEYS, restoreFocus } from "./keyboard.js";
import { showLog } from "./log.js";
import { ask } from "./python.js";
import { saveKey, write } from "./storage.js";
import { clearToast, toast } from "./toast.js";

let warnedOfStorage = false;

export class Match {
  #board;
  #snapshot = null;
  #busy = true;
  #closed = false;

  constructor(game) {
    this.game = game;
    this.#board = new game.Board((action) => this.submit(action));
    this.#setBusy(true);
  }

  /** Start or resume. Rejects if Python cannot. */
  async open(request) {
    const snapshot = await this.#change(request);
    if (this.#closed) return;
    fill($("#board"), this.#board.root);
    this.#render(snapshot);
    this.#run(() => this.#show(snapshot));
  }

  close() {
    this.#closed = true;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    for (const part of ["#board", "#log", "#effects"]) fill($(part));
    clearToast();
  }

  submit(fields) {
    const { game, format } = this.#snapshot.view;
    this.#move({ do: "submit", action: { game, format, ...fields } });
  }

  undo() {
    this.#move({ do: "undo" });
  }

  hint() {
    if (this.#busy) return;
    this.#run(async () => {
      toast("Thinking…");
      const hint = await ask({ game: this.game.name, do: "hint" });
      if (this.#closed) return;
      sound("chime");
      toast(`Hint: ${hint.text}.`);
      this.#board.render({ ...this.#snapshot, hint });
      $("#board [data-hinted]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
      restoreFocus($("#board [data-hinted]"));
    });
  }

  showHelp() {
    if (!this.#snapshot) return;
    const rows = (pairs, tag) => pairs.flatMap(([term, text]) => [el("dt", {}, el(tag, {}, term)), el("dd", {}, text)]);
    fill($("#help dl"), rows(this.#snapshot.help, "b"), rows([...this.game.keys, ...SHARED_KEYS], "kbd"));
    $("#help").showModal();
  }

  #move(request) {
    if (this.#busy) return;
    clearToast();
    this.#run(async () => this.#show(await this.#change(request)));
  }

  async #run(task) {
    this.#setBusy(true);
    try {
      await task();
    } catch (error) {
      if (this.#closed) return;
      sound("refuse");
      toast(error.kind === "refused" ? `${error.message}.` : `Something broke: ${error.message}. Reload to go on.`);
      if (error.kind !== "refused") console.error(error);
    }
    if (this.#closed) return;
    this.#setBusy(false);
    restoreFocus();
  }

  /** Every change is saved as soon as it is made, before it is animated. */
  async #change(request) {
    const snapshot = await ask({ game: this.game.name, ...request });
    if (!this.#closed && !write(saveKey(this.game.name), snapshot.save) && !warnedOfStorage) {
      warnedOfStorage = true;
      toast("This browser is not keeping the game, so a reload will lose it.");
    }
    return snapshot;
  }

  /** Show a move, and the computers' moves after it. Each is worked out while the last is shown. */
  async #show(snapshot) {
    while (snapshot && !this.#closed) {
      const next = snapshot.computer_to_move ? this.#change({ do: "advance" }) : null;
      [snapshot] = await Promise.all([next, this.#animate(snapshot)]);
    }
    if (!this.#closed && this.#snapshot.outcome) this.#showEnding();
  }

  async #animate(snapshot) {
    for (const event of snapshot.events) {
      await this.game.animations[event.type]?.(event, this.#board, snapshot);
      if (this.#closed) return;
    }
    $("#narrator").textContent = snapshot.events.map((event) => event.text).join(" ");
    this.#render(snapshot);
  }

  #render(snapshot) {
    this.#snapshot = snapshot;
    this.#board.render(snapshot);
    $("#undo").setAttribute("aria-disabled", !snapshot.can_undo);
    showLog(snapshot.log);
  }

  #showEnding() {
    const { view, outcome } = this.#snapshot;
    const won = view.result.winners.includes(view.seat);
    $("#verdict").textContent = !won ? "Defeat" : view.result.winners.length > 1 ? "A tie" : "Victory";
    $("#outcome").textContent = outcome;
    $("#ending").classList.toggle("lost", !won);
    $("#ending").showModal();
    sound(won ? "victory" : "defeat");
  }

  #setBusy(busy) {
    this.#busy = busy;
    $("#board").setAttribute("aria-busy", busy);
  }
}
