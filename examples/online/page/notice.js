// The notice on the board: what the game is waiting for, and the ways on that the server offers.

import { keepInSight } from "../../web/page/js/dialogs.js";
import { $, el, fill } from "../../web/page/js/dom.js";
import "../../web/page/js/screen/screen.js";
import { listed, peopleOf, saidOf, selfIn } from "./people.js";

/** @import { Offer, Person, Room } from "./protocol.js" */
/** @typedef {{text: string, buttons?: Partial<Record<Offer, string | false>>}} Notice */

/** @type {Record<string, string>} */
const LEAVINGS = { timeout: "You ran out of time", absent: "You were away for too long", resigned: "You resigned" };

const words = el("p", { role: "status" });
const buttons = el(".buttons");
const box = el("section", { id: "notice", hidden: "" }, words, buttons);

keepInSight(box, () => $("#game aside"));

/** @param {Notice | null} notice @param {Offer[]} offers @param {(offer: Offer) => void} take */
export function showNotice(notice, offers = [], take = () => {}) {
  const labels = offers.flatMap((offer) => (notice?.buttons?.[offer] ? { offer, label: notice.buttons[offer] } : []));
  box.hidden = !notice;
  // What has not changed stays, so that it keeps the focus and is not read out again.
  if (words.textContent !== (notice?.text ?? "")) words.textContent = notice?.text ?? "";
  if (buttons.textContent !== labels.map(({ label }) => label).join("")) {
    fill(buttons, labels.map(({ offer, label }, index) => el(index || ["Withdraw", "Stand"].includes(offer) ? "button.button" : "button.button.primary", { "data-offer": offer }, label)));
  }
  buttons.onclick = ({ target }) => {
    const { offer } = /** @type {HTMLElement} */ (target).dataset;
    if (offer) take(/** @type {Offer} */ (offer));
  };
}

/** The most pressing thing to say. @param {Room} room @param {boolean} ended @returns {Notice | null} */
export function noticeFor(room, ended) {
  const me = selfIn(room);
  if (!me) {
    const why = room.offers.includes("Sit") ? "This game began without you" : "Every seat is taken";
    return { text: `${why}, so you are watching.`, buttons: { Sit: "Join the next game" } };
  }
  if (room.offers.includes("TakeBack") && !me.wants_rematch) {
    return { text: "The computer has been playing for you.", buttons: { TakeBack: "Take my seat back" } };
  }
  const rematch = room.over && aboutRematch(room, me, ended);
  const [absence, watching] = [aboutAbsence(room), aboutWatching(room, me, ended)];
  return rematch || (room.offers.includes("Replace") ? absence : (watching ?? absence));
}

/** @param {Room} room @param {Person} me @param {boolean} ended @returns {Notice | null} */
function aboutRematch(room, me, ended) {
  const seated = peopleOf(room).filter((person) => person.here);
  if (room.seat === null && seated.length) return null;
  const others = (seated.length ? seated : room.queue).filter((person) => person.here && !person.you);
  if (!me.wants_rematch) {
    const text = saidOf(others.filter((person) => person.wants_rematch), "wants a rematch.", "want a rematch.");
    if (room.seat === null) return { text: text || "The players have gone.", buttons: { Rematch: "New game" } };
    if (ended) return text ? { text } : null;
    const why = me.out ? `${LEAVINGS[me.out]}, and only` : "Only";
    return { text: text || `${why} computers are still playing.`, buttons: { Rematch: "New game" } };
  }
  const undecided = others.filter((person) => !person.wants_rematch);
  if (undecided.length) return { text: `Waiting for ${listed(undecided)} to agree.`, buttons: { Withdraw: "Cancel" } };
  const away = peopleOf(room).filter((person) => !person.here && !person.replaced);
  const standIns = room.queue.filter((person) => person.here).length > room.seats.length - peopleOf(room).length;
  const text = `${saidOf(away, "is", "are")} away. ${standIns ? "Play without them?" : "Let the computer play in their place?"}`;
  return { text, buttons: { Start: "Play without them", Withdraw: "Cancel" } };
}

/** @param {Room} room @returns {Notice | null} */
function aboutAbsence(room) {
  const away = peopleOf(room).filter((person) => !person.here && !person.replaced && !person.out);
  const mover = away.find((person) => room.mover !== null && person === room.seats[room.mover]);
  if (room.over || !away.length) return null;
  if (!mover) return { text: `${saidOf(away, "is", "are")} away.` };
  if (!room.offers.includes("Replace")) return { text: `${mover.name} is away. The game waits a little while for them.` };
  const staying = room.seats.filter((person) => !person?.out).length - 1;
  return { text: `${mover.name} has not come back.`, buttons: { Replace: "Let the computer play", Claim: staying > 1 ? "Put them out" : "Claim the game" } };
}

/** @param {Room} room @param {Person} me @param {boolean} ended @returns {Notice | null} */
function aboutWatching(room, me, ended) {
  if (room.seat === null) {
    const free = room.seats.filter((person) => !person?.here).length > room.queue.filter((person) => person.here).indexOf(me);
    return { text: free ? "You will have a seat in the next game." : "You are waiting for a seat.", buttons: { Stand: "Just watch" } };
  }
  if (!me.out || room.seats.length === 2) return null;
  return { text: LEAVINGS[me.out] + (ended ? "." : ", so you are out of this game. You are now watching.") };
}
