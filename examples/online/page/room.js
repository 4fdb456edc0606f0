// One visit to a room: its seats until the game begins, and then the web example's match screen.

import { confirm } from "../../web/page/js/dialogs.js";
import { $, counted, el, fill } from "../../web/page/js/dom.js";
import { GAMES } from "../../web/page/js/games.js";
import { Match } from "../../web/page/js/match.js";
import { toast } from "../../web/page/js/toast.js";
import { Connection } from "./connection.js";
import { nameField, settingsOf } from "./lobby.js";
import { heldSeats, hold, release } from "./seats.js";

/** @import { Person, Request, Room, Update } from "./protocol.js" */

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const link = /** @type {HTMLInputElement} */ ($("#link"));
const guestName = nameField($("#guest-name"));

/** @param {Person[]} people */
const listed = (people) => new Intl.ListFormat("en").format(people.map(({ name }) => name));

/** @param {Room} room */
const peopleOf = (room) => room.seats.filter((person) => person !== null);

/** @param {Person[]} people @param {string} one @param {string} many */
const saidOf = (people, one, many) => people.length > 0 && `${listed(people)} ${people.length > 1 ? many : one}`;

export class Visit {
  /** @type {Match | null} */
  #match = null;
  #matchNumber = 0;
  /** @type {Room | null} */
  #room = null;
  #id;
  #connection;

  /** @param {string} id @param {(problem: string) => void} onEnd */
  constructor(id, onEnd) {
    this.#id = id;
    const token = heldSeats().find(({ room }) => room === id)?.token ?? "";
    this.#connection = new Connection(id, token, {
      update: (update) => this.#show(update),
      dropped: () => this.#showDropped(),
      ended: (reason, message) => {
        if (reason === "no_room") release(id);
        onEnd(message);
      },
    });
    $("#copy").onclick = copyLink;
    $("#start").onclick = () => this.#tell({ type: "Start", match: 0 });
    $("#stand").onclick = async () => (await this.#tell({ type: "Stand", match: 0 })) && release(id);
    $("#sit").onsubmit = (event) => {
      event.preventDefault();
      this.#holdSeat(); // First, in case the tab is closed before the answer comes.
      this.#tell({ type: "Sit", match: 0, name: guestName.value });
    };
  }

  close() {
    this.#connection.close();
    this.#match?.close();
    $("#room").hidden = true;
  }

  /** Says whether the server did it, and shows why not. @param {Request} request */
  #tell(request) {
    return this.#connection.ask(request).then(
      () => true,
      (error) => (toast(error.message), false),
    );
  }

  #holdSeat() {
    if (!this.#room) return;
    const label = `${GAMES[this.#room.game].title}: ${listed(peopleOf(this.#room))}`;
    hold({ room: this.#id, token: this.#connection.token, label });
  }

  /** @param {Update} update */
  #show({ room, table }) {
    this.#room = room;
    $("#problem").hidden = true;
    if (room.seat !== null && !this.#match) this.#holdSeat();
    if (room.match === 0) return showSeats(room);
    if (!this.#match || this.#matchNumber !== room.match) {
      $("#room").hidden = true;
      this.#match?.close();
      this.#match = new Match(GAMES[room.game], this.#backend(room));
      this.#matchNumber = room.match;
    }
    if (table) this.#match.receive(table);
    this.#match.setCaption(captionOf(room));
    this.#match.setClock(room.seconds_left);
  }

  #showDropped() {
    this.#match?.setCaption("Reconnecting…");
    this.#match?.setClock(null);
    $("#problem").textContent = "The server cannot be reached. Trying again…";
    $("#problem").hidden = false;
  }

  /** What the match screen may ask for. @param {Room} room @returns {import("../../web/page/js/types.js").Backend} */
  #backend({ match, seat }) {
    return {
      play: (action, { version, forced }) =>
        this.#connection.ask({ type: "Move", match, action, expect: version }).catch((error) => {
          // Another tab with this seat may have made a forced move first.
          if (!(forced && error.reason === "stale")) throw error;
        }),
      leave: () => void (location.hash = ""),
      ...(seat !== null && {
        resign: () => this.#connection.ask({ type: "Resign", match }),
        again: () => this.#rematch(match),
        againLabel: "Rematch",
      }),
    };
  }

  /** @param {number} match */
  async #rematch(match) {
    const absent = this.#room ? peopleOf(this.#room).filter((person) => !person.here && !person.wants_rematch) : [];
    const question = `${saidOf(absent, "is", "are")} away. Let the computer play in their place?`;
    const without = absent.length > 0 && (await confirm(question, "Play without them"));
    this.#tell({ type: without ? "Start" : "Rematch", match });
  }
}

/** @param {Room} room */
function captionOf(room) {
  const people = peopleOf(room);
  const own = room.seat === null ? null : room.seats[room.seat];
  const news = [
    own?.wants_rematch
      ? `Waiting for ${listed(people.filter((person) => !person.wants_rematch))}`
      : saidOf(people.filter((person) => person.wants_rematch), "wants a rematch", "want a rematch"),
    saidOf(people.filter((person) => !person.here), "is away", "are away"),
  ].filter(Boolean);
  const audience = own ? room.spectators > 0 && `${room.spectators} watching` : "You are watching";
  // A phone has room for a few words, so news takes the place of the settings.
  return (news.length ? news : [audience, settingsOf(room)]).filter(Boolean).join(" · ");
}

/** @param {Room} room */
function showSeats(room) {
  const empty = room.seats.length - peopleOf(room).length;
  const arriving = $("#room").hidden;
  $("#room").hidden = false;
  $("#room-title").textContent = GAMES[room.game].title;
  $("#room-settings").textContent = settingsOf(room);
  link.value = location.href;
  $("#link-note").textContent = LOOPBACK.includes(location.hostname)
    ? "This link works only on this computer. Open it in a private window to be a second player."
    : "Anyone with this link can take an empty seat, or watch.";
  fill($("#seats"), room.seats.map((person, seat) => seatOf(person, seat, room)));
  $("#room-status").textContent = statusOf(room, empty);
  $("#sit").hidden = room.seat !== null || empty === 0;
  $("#stand").hidden = room.seat === null;
  $("#start").hidden = room.seat !== 0;
  $("#start").textContent = empty ? `Start with ${counted(empty, "computer")}` : "Start";
  if (arriving) ($("#sit").hidden ? $("#copy") : guestName).focus();
}

/** @param {Person | null} person @param {number} seat @param {Room} room */
function seatOf(person, seat, room) {
  if (!person) return el("li.free", {}, el("b", {}, "Free seat"), el("small", {}, "or a computer"));
  const notes = [seat === room.seat ? "You" : person.here ? "Here" : "Away", seat === 0 && "host"];
  return el(seat === room.seat ? "li.mine" : "li", {}, el("b", {}, person.name), el("small", {}, notes.filter(Boolean).join(", ")));
}

/** @param {Room} room @param {number} empty */
function statusOf(room, empty) {
  if (room.seat === null) return empty ? "Sit down to play, or stay to watch." : "Every seat is taken. Stay to watch.";
  if (room.seat === 0) return empty ? "Send the link to your friends, and start when they are here." : "Every seat is taken.";
  return `Waiting for ${room.seats[0]?.name} to start the game.`;
}

function copyLink() {
  link.select();
  // navigator.clipboard is missing on plain http, which is how a home network reaches the server.
  toast(document.execCommand("copy") ? "The link is copied." : "Copy the link from the box.");
}
