// Shows updates on a board, one event at a time and in the order in which they came.

import { hurry, isInstant } from "./motion.js";
import { dropTypedKeys } from "./screen/keyboard.js";
import { showLog } from "./screen/log.js";
import { Story } from "./story.js";
import { toast } from "./toast.js";

/** @import { Board, Kit, Scene, Update } from "./types.js" */

/** A page that is this many events behind stops animating until it has caught up. */
const LONGEST_BACKLOG = 80;

export class Playback {
  #board;
  #play;
  #refresh;
  #story = new Story();
  /** @type {Update[]} */
  #queue = [];
  /** @type {Pick<Scene, "rules" | "guide"> | null} */
  #setting = null;
  #stopped = false;
  /** Whether the board shows the latest event. An animation needs that to start from. */
  #isDrawn = false;
  /** The last update that was shown to its end. @type {Update | null} */
  shown = null;

  /**
   * @param {Board} board
   * @param {Pick<Scene, "play" | "refresh">} controls
   */
  constructor(board, { play, refresh }) {
    this.#board = board;
    this.#play = play;
    this.#refresh = refresh;
  }

  get running() {
    return this.#queue.length > 0;
  }

  /**
   * Queue an update. If nothing was queued, it resolves to true once the queue is empty again.
   * @param {Update} update
   */
  async add(update) {
    if (this.#queue.push(update) > 1) return false;
    for (; this.running && !this.#stopped; this.#queue.shift()) {
      if (this.#queue.flatMap(({ snapshot }) => [...snapshot.frames]).length > LONGEST_BACKLOG) hurry(true);
      await this.#show(this.#queue[0]);
    }
    return !this.#stopped;
  }

  stop() {
    this.#stopped = true;
  }

  /**
   * Draw a moment in which no move can be made, but for what `extra` adds.
   * @param {Update} update
   * @param {Partial<Scene>} extra
   */
  draw(update, extra) {
    const scene = this.scene(update, extra);
    if (this.#stopped) return;
    this.#board.draw(scene);
    this.#isDrawn = true;
    showLog(this.#story.lines);
  }

  /**
   * @param {Update} update
   * @param {Partial<Scene>} extra
   * @returns {Scene}
   */
  scene({ snapshot, names }, extra) {
    if (!this.#setting) throw new Error("The first update must start from cursor 0");
    return {
      ...this.#setting,
      view: snapshot.view,
      names,
      left: snapshot.resignations.map(({ seat }) => seat),
      events: this.#story.events,
      legal: [],
      refusals: [],
      details: null,
      hint: null,
      passing: true,
      status: "",
      afterGame: null,
      play: this.#play,
      refresh: this.#refresh,
      ...extra,
    };
  }

  /** @param {Update} update */
  async #show(update) {
    const { since, snapshot, past, lines, rules, guide } = update;
    const followsOn = this.shown !== null && since === this.#story.cursor;
    if (this.shown && followsOn && !this.#isDrawn && !isInstant()) this.draw(this.shown, {});
    if (rules && guide) {
      this.#setting = { rules, guide };
      this.#story = new Story(guide.opening);
    }
    if (!followsOn || past.length) {
      this.#isDrawn = false;
      dropTypedKeys();
    }
    this.#story.addRemarks(update.remarks);
    if (update.warning) {
      toast(update.warning);
      this.#story.note(update.warning);
    }
    past.forEach((event, index) => this.#story.add(event, lines[index]));
    let animating = followsOn;
    let status = "";
    for (const [index, { event, view }] of snapshot.frames.entries()) {
      animating &&= !isInstant();
      if (event.type === "TurnStarted") dropTypedKeys();
      // Most frames of a huge move come without a view.
      if (!animating || !view || event.type === "Rewind") {
        this.#story.add(event, lines[index]);
        this.#isDrawn = false;
        continue;
      }
      let landed = false;
      const land = () => {
        if (landed) return;
        landed = true;
        this.#story.add(event, lines[index]);
        status = lines[index] ?? (status || waitingFor(view, update.names));
        this.draw(update, { view, status });
      };
      await this.#board.animate(event, land).catch(console.error); // A broken effect stops no game.
      if (this.#stopped) return;
      land();
    }
    this.shown = update;
  }
}

/**
 * @param {Kit["View"]} view
 * @param {string[]} names
 */
export function waitingFor({ seat, to_move }, names) {
  if (to_move === null) return "";
  return to_move === seat ? "Your turn." : `${names[to_move]} is playing…`;
}
