// Finding and naming the people of a room.

/** @import { Person, Room } from "./protocol.js" */

/** Those who have a seat. @param {Room} room */
export const peopleOf = (room) => room.seats.filter((person) => person !== null);

/** @param {Room} room */
export const selfIn = (room) => [...peopleOf(room), ...room.queue].find((person) => person.you);

/** @param {Person[]} people */
export const listed = (people) => new Intl.ListFormat("en").format(people.map(({ name }) => name));

/** Empty if there is nobody to say it of. @param {Person[]} people @param {string} one @param {string} many */
export const saidOf = (people, one, many) => (people.length ? `${listed(people)} ${people.length > 1 ? many : one}` : "");
