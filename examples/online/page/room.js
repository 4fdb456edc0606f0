// One visit to a room: its seats until the game begins, and then the web example's match screen.

import { closeDialogs, confirm, openDialog } from "../../web/page/js/dialogs.js";
import { $, el } from "../../web/page/js/dom.js";
import { LEVEL, settingsText } from "../../web/page/js/forms.js";
import { GAMES } from "../../web/page/js/games.js";
import { Match } from "../../web/page/js/match.js";
import { toast } from "../../web/page/js/toast.js";
import { Connection } from "./connection.js";
import { noticeFor, showNotice } from "./notice.js";
import { listed, peopleOf, selfIn } from "./people.js";
import { hold, keepMove, keptMove, release, tokenFor } from "./seats.js";
import { guestName, showWaitingRoom } from "./waiting-room.js";

/** @import { Backend, Update as TableUpdate } from "../../web/page/js/types.js" */
/** @import { Move, Offer, Request, Room, Update } from "./protocol.js" */

const SLOW_MOVE_MS = 1000;
const LEVELS = Object.keys(LEVEL.labels);
/** The room has moved on, as after a double click, and its update shows how. */
const OVERTAKEN = ["stale", "not_now"];

export class Visit {
  /** @type {Match | null} */
  #match = null;
  /** The game and the seat that the match screen shows. */
  #showing = "";
  /** @type {Room | null} */
  #room = null;
  /** @type {TableUpdate | null} */
  #table = null;
  /** Resolves when every update so far has been played out on the board. @type {Promise<unknown>} */
  #shown = Promise.resolve();
  #online = true;
  #moveIsWaiting = false;
  /** Why the move that was waiting has not been made. It is shown until the person does something. */
  #lostMove = "";
  /** The computer's level at the last update of the table. */
  #level = "";
  /** The last question that was asked, and whether it still makes sense. @type {{dialog: HTMLDialogElement, applies: (room: Room) => boolean} | null} */
  #question = null;
  #id;
  #connection;

  /** @param {string} id @param {(problem: string) => void} onEnd */
  constructor(id, onEnd) {
    this.#id = id;
    this.#connection = new Connection(id, tokenFor(id), {
      update: (update) => this.#receive(update),
      online: (online) => {
        this.#online = online;
        this.#showState();
        if (online) this.#tell({ type: "Ping" }); // Its update says how the clock stands.
      },
      ended: (reason, message) => {
        if (reason === "no_room") release(id);
        onEnd(message);
      },
    });
    $("#start").onclick = () => this.#take("Start");
    $("#stand").onclick = () => this.#take("Stand");
    $("#sit").onsubmit = (event) => {
      event.preventDefault();
      this.#sit(guestName.value);
    };
    const unanswered = keptMove(id);
    if (unanswered) this.#move(unanswered).catch(() => {}); // It was played, or the board shows why not.
  }

  close() {
    this.#connection.close();
    this.#match?.close();
    this.#room = this.#match = null;
    this.#online = true;
    closeDialogs();
    showNotice(null);
    document.body.classList.remove("offline");
    $("#room").hidden = true;
  }

  /** @param {Update} update */
  #receive({ room, table }) {
    const isFirst = !this.#room;
    if (this.#room && this.#room.match !== room.match) this.#lostMove = this.#level = "";
    this.#room = room;
    if (this.#question && !this.#question.applies(room)) this.#question.dialog.close();
    if (selfIn(room) && (isFirst || !this.#match)) this.#holdSeat();
    if (room.match === 0) showWaitingRoom(this.#id, room);
    if (table) this.#showTable(room, table);
    this.#match?.setClock(room.seconds_left);
    this.#showState();
  }

  /** @param {Room} room @param {TableUpdate} table */
  #showTable(room, table) {
    const { view, version, legal_actions: legal } = table.snapshot;
    const showing = `${room.match} ${view.seat}`;
    if (!this.#match || this.#showing !== showing) {
      $("#room").hidden = true;
      closeDialogs();
      this.#match?.close();
      this.#match = new Match(GAMES[room.game], this.#backend(room));
      this.#showing = showing;
    }
    const { level } = room.options;
    if (LEVELS.indexOf(level) < LEVELS.indexOf(this.#level)) {
      table.warning = `The computer could not work out a move, so it plays as ${LEVEL.labels[level]} for the rest of this game.`;
    }
    this.#level = level;
    this.#table = table;
    this.#shown = Promise.all([this.#shown, this.#match.receive(table)]);
    // The server holds the clock until the others' moves have been shown.
    const isHeld = room.turn_seconds > 0 && room.seconds_left === null && legal.length > 0;
    if (isHeld) this.#shown.then(() => this.#tell({ type: "Ready", match: room.match, expect: version }));
  }

  #showState() {
    const [room, match] = [this.#room, this.#match];
    document.body.classList.toggle("offline", !this.#online);
    $("#problem").textContent = "The server cannot be reached. Trying again…";
    $("#problem").hidden = this.#online;
    // In the waiting room, the notice is seen only in a dialog.
    if (!room || !match) return showNotice(this.#online ? null : { text: "No connection. Trying again…" });
    const audience = room.spectators > 0 && `${room.spectators} watching`;
    const level = room.seats.some((person) => !person || person.replaced) ? room.options.level : "";
    match.setCaption([settingsText(GAMES[room.game], { ...room.options, level }), audience].filter(Boolean).join(" · "));
    if (!this.#online) {
      match.setClock(null);
      showNotice({ text: `No connection. ${this.#moveIsWaiting ? "Your move is waiting, and will be sent when it is back." : "Trying again…"}` });
    } else if (this.#moveIsWaiting) {
      showNotice({ text: "Your move is waiting for the server…" });
    } else {
      const notice = noticeFor(room, Boolean(this.#table?.ending));
      const text = [this.#lostMove, notice?.text].filter(Boolean).join(" ");
      showNotice(text ? { ...notice, text } : null, room.offers, (offer) => this.#take(offer));
    }
  }

  /** What the match screen may ask for. @param {Room} room @returns {Backend} */
  #backend({ match }) {
    const visit = this;
    return {
      play: (action, { version, forced }) =>
        this.#move({ type: "Move", match, action, expect: version }).catch((error) => {
          // Another tab with this seat may have made a forced move first.
          if (!(forced && error.reason === "stale")) throw error;
        }),
      leave: () => void (location.hash = ""),
      resign: () => this.#connection.ask({ type: "Resign", match }),
      get again() {
        return visit.#room?.offers.includes("Rematch") ? () => visit.#take("Rematch") : undefined;
      },
      againLabel: "Rematch",
    };
  }

  /** A move is kept until it is answered, so that it outlives a reload. @param {Move} move */
  async #move(move) {
    const setWaiting = (/** @type {boolean} */ waiting) => {
      this.#moveIsWaiting = waiting;
      if (this.#room) this.#showState();
    };
    keepMove(this.#id, move);
    this.#lostMove = "";
    const timer = setTimeout(setWaiting, this.#online ? SLOW_MOVE_MS : 0, true);
    try {
      await this.#connection.ask(move);
    } catch (thrown) {
      const error = /** @type {Error & {reason: string}} */ (thrown);
      if (error.reason !== "too_late") throw error;
      this.#lostMove = error.message;
    } finally {
      keepMove(this.#id, null);
      clearTimeout(timer);
      setWaiting(false);
    }
  }

  /** @param {Offer} type */
  async #take(type) {
    if (!this.#room || type === "Move") return;
    const { match, mover, seats } = this.#room;
    this.#lostMove = "";
    if (type === "Sit") return this.#askName();
    if (type !== "Claim" && type !== "Replace") return this.#tell({ type, match });
    if (mover === null) return;
    if (type === "Claim") {
      const agreed = confirm(`${seats[mover]?.name} will lose this game. Go on?`, "Yes");
      const dialog = /** @type {HTMLDialogElement} */ ($("#confirm"));
      this.#question = { dialog, applies: (room) => room.offers.includes("Claim") && room.mover === mover };
      if (!(await agreed)) return;
    }
    this.#tell({ type, match, seat: mover });
  }

  #askName() {
    const name = el("input", { id: "late-name", value: guestName.value, maxlength: 16, autocomplete: "nickname", required: "" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      dialog.close();
      this.#sit(/** @type {HTMLInputElement} */ (name).value);
    };
    const cancel = el("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    const entry = el("label.entry", {}, el("span", {}, "Your name"), name);
    const form = el("form.body", { onsubmit }, entry, el(".buttons", {}, cancel, el("button.button.primary", {}, "Join")));
    const dialog = openDialog("joining", "Join the next game", form);
    this.#question = { dialog, applies: (room) => room.offers.includes("Sit") };
  }

  /** @param {string} name */
  #sit(name) {
    if (!this.#room) return;
    this.#holdSeat(); // First, in case the tab is closed before the answer comes.
    this.#tell({ type: "Sit", match: this.#room.match, name });
  }

  /** @param {Request} request */
  #tell(request) {
    this.#connection.ask(request).catch((error) => OVERTAKEN.includes(error.reason) || toast(error.message));
  }

  #holdSeat() {
    if (!this.#room) return;
    const label = `${GAMES[this.#room.game].title}: ${listed(peopleOf(this.#room))}`;
    hold({ room: this.#id, token: this.#connection.token, label });
  }
}
